cimport cython

from .._engine.storage cimport View
from .calls cimport Routine

cdef dict CLASSES

cdef bint _is_number(value) except -1


cdef class ufunc(Routine):
    cdef public object _find_kernels
    cdef public Py_ssize_t _inputs
    cdef public bint _takes_numbers
    cdef dict _methods

    @cython.locals(array=View)
    cdef apply(self, tuple args, dict kwargs)
    cdef Routine method(self, str name)
