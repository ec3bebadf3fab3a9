cpdef new_instance(kind)
cpdef Py_ssize_t element_count(host) noexcept
cpdef int rank_of(host) noexcept
cpdef Py_ssize_t extent_of(host, int axis) noexcept
cpdef bint have_same_shape(first, second) noexcept
cpdef base_of(host)
cpdef dtype_of(host)
cpdef bint is_numeric(host) noexcept
cpdef Py_ssize_t address_of(host) noexcept
cpdef (Py_ssize_t, Py_ssize_t, Py_ssize_t) slice_range(cut, Py_ssize_t extent) except *
cpdef int bit_length(unsigned long long number) noexcept
cpdef bytes pack_long(long long number)
cpdef bytes pack_indices(list values, bint are_wide)
cpdef weak_reference(target)
