cimport cython

from .._engine.storage cimport Storage, View, host_storage, host_view
from .._meta.primitives cimport address_of, base_of, dtype_of, is_numeric
from .._meta.settings cimport Settings

cdef Settings settings
cdef object _HostArray, _ndarray
cdef dict _CLASSES
cdef set _PLAIN
cdef int _MAX_DEPTH


cdef class StandIn:
    cdef public object _original


cpdef bint is_host_array(value) except -1
@cython.locals(array=View, given=list, items=list, position=Py_ssize_t)
cpdef unwrapped(value, list found, int depth)
cpdef tuple unwrapped_tuple(tuple given, list found, int depth)
cpdef bint is_opaque(item) except -1
cpdef new_array(host, device)
cpdef new_scalar(value, device)
cpdef new_view(View array, host)
cpdef adopted(result, list found, device, bint is_private)
cpdef adopted_from(result, View array)
@cython.locals(array=View)
cdef _adopted_view(result, list found, device, bint is_private)
cdef bint _may_overlap(view, memory) except -1
@cython.locals(array=View)
cdef _adopted_array(result, list found, device, bint is_private)
cdef bint _is_aligned(result, dtype, View source) except -1
@cython.locals(storage=Storage)
cpdef lend(View array)
