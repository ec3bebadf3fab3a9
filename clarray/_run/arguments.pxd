cimport cython

from .._array.wrapping cimport StandIn, lend
from .._engine.storage cimport View
from .callees cimport class_of, origin_of_globals
from .containers cimport entries_of, items_of, put
from .offers cimport answer_of_device

cdef int _SHORT, _DEEPEST
cdef list _profiles
cdef object _HostArray, ArrayType, Extension


@cython.final
cdef class Handing:
    cdef dict loans, originals
    cdef list containers
    cdef Py_ssize_t count

    cdef convert(self, value, int depth)
    @cython.locals(count=Py_ssize_t)
    cdef _container(self, value, int depth)
    @cython.locals(items=list, position=Py_ssize_t)
    cdef _tuple(self, value, int depth)


cdef bint _holds_array(value, int depth) except -1
cdef _counterpart(value)
cpdef handed(value)
@cython.locals(handing=Handing)
cpdef lending_call(callee, tuple args, dict kwargs)
