cimport cython

from .._meta.primitives cimport bit_length
from .buffer cimport Buffer

cdef long long _SMALLEST, _GROWTH, _FEW

@cython.locals(step=cython.longlong)
cpdef long long size_class(long long nbytes) except -1


cdef class Pool:
    cdef public long long capacity, largest_buffer, idle_bytes, held_bytes
    cdef public bint has_grown, is_crowded
    cdef public str refusal
    cdef public object shared, _idle, _returned
    cdef long long _reviewed_bytes, _latest_growth, _idle_limit
    cdef dict __dict__

    @cython.locals(buffer=Buffer, size=cython.longlong, in_use=cython.longlong, place=Py_ssize_t)
    cpdef allocate(self, long long nbytes)
    cpdef _collect(self)
