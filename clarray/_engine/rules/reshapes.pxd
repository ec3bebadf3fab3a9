cimport cython

from ..._meta.layout cimport Layout
from ..graph cimport Node
from ..storage cimport View, device_storage, device_view
from ..thresholds cimport Thresholds

cdef Thresholds thresholds

@cython.locals(node=Node, layout=Layout)
cpdef pending_copy(View view)
