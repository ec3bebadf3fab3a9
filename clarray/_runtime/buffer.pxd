cimport cython


@cython.final
cdef class Buffer:
    cdef public object handle, farewell
    cdef readonly size_t address
    cdef readonly long long nbytes
    cdef public bint is_shared
