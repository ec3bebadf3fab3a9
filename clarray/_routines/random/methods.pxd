from ..._meta.settings cimport Settings

cdef Settings settings
cdef frozenset _NUMBERS

cdef bint _are_numbers(tuple values) except -1
