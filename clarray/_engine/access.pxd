cimport cython

from .._meta.layout cimport Layout
from .graph cimport Node, view_node
from .readers cimport release
from .state cimport State
from .storage cimport Storage, View

cdef State state

@cython.locals(node=Node, layout=Layout)
cpdef Node node_of(View view)
@cython.locals(node=Node, storage=Storage)
cpdef Node stored_node(View view)
cpdef readable(View view)
@cython.locals(node=Node)
cpdef writable(View view)
