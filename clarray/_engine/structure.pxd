cimport cython

from .state cimport State

cdef State state


@cython.final
cdef class Structure:
    cdef readonly tuple steps
    cdef readonly list sources
    cdef readonly dict watches
    cdef readonly long cost, widest_value, loaded_bytes
    cdef readonly bint has_costly_step, has_complex, has_generic_kernels
    cdef public long heat


cpdef Structure structure_of(tuple steps)
