cimport cython

from ..._meta.layout cimport Layout, broadcast_strides
from ..._meta.settings cimport Settings
from ..graph cimport Node
from ..readers cimport touches
from ..thresholds cimport Thresholds

cdef Settings settings
cdef Thresholds thresholds
cdef dict LOAD

@cython.locals(node=Node)
cpdef bint is_patch(Layout layout, source) except -1
@cython.locals(layout=Layout, node=Node)
cpdef bint try_patch(backend, Node target, source) except -1
cdef tuple _place_of(Node node)
