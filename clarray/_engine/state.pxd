cimport cython


@cython.final
cdef class State:
    cdef public list pending, selections, on_devices
    cdef public long long serial, search_debt, hasty_selections, pruning_length
    cdef public dict promises, structures
    cdef public object shared
