cimport cython

from .arguments cimport handed, lending_call
from .callees cimport class_of, is_always_direct, is_applying, is_direct_member, is_lending, origin_of_globals
from .results cimport received

cdef object _HostArray, _Method, _partial, _references, ndarray, LIBRARY, Mirror
cdef dict under_way
cdef Py_ssize_t _SHORT, _UNSHARED


@cython.final
cdef class HandOffs:
    pass


@cython.final
cdef class Guard:
    cdef tuple _path
    cdef object _direct_class, _direct_module


cdef bint _is_bindable(tuple args) except -1
cdef bint _may_hold_arrays(items) except -1
cdef _for_caller(value)
