cimport cython

from .state cimport State
from .thresholds cimport Thresholds

cdef Thresholds thresholds
cdef State state


@cython.final
cdef class Structure:
    cdef readonly tuple steps
    cdef readonly list sources
    cdef readonly dict watches
    cdef readonly long cost, widest_value, loaded_bytes
    cdef readonly bint has_costly_step, has_complex, has_generic_kernels
    cdef readonly double work_per_element
    cdef public long heat
    cdef public bint is_built_early


cpdef Structure structure_of(tuple steps)
