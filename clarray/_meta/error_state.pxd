cdef object _current
cdef tuple _last_seen

cpdef frozenset trapped_errors()
