cimport cython

from .._meta.layout cimport Layout, dense
from .._meta.views cimport same_elements
from .access cimport stored_node
from .evaluate cimport prepare, run
from .graph cimport Node, leaf
from .readers cimport release, touches
from .record cimport record, replace_value
from .rules.patches cimport is_patch, try_patch
from .rules.stencils cimport is_most_of
from .state cimport State
from .storage cimport Storage, View
from .trace cimport Trace

cdef State state

@cython.locals(layout=Layout)
cpdef assign(View target, source)
@cython.locals(storage=Storage, layout=Layout, whole=Node, part=Node)
cdef bint _patch(View target, source) except -1
@cython.locals(storage=Storage, layout=Layout, whole=Layout, node=Node)
cpdef update(View target, operation, tuple args)
cdef bint _is_all_of(Layout part, Layout whole) except -1
cdef bint _must_stay(Storage storage) except -1
@cython.locals(storage=Storage, layout=Layout, whole=Node, part=Node, trace=Trace)
cdef _write(View target, Node root)
