cimport cython


@cython.final
cdef class Settings:
    cdef public str _placement, fallback
    cdef public bint forces_device, forces_host, narrows_float64, host_scalars, fusion
    cdef public bint running_script
    cdef public int debug
    cdef public object memory_limit, tier
