from ..._array.calls cimport host_is_open
from ..._array.work cimport count_of
from ..._array.wrapping cimport adopted
from ..._meta.settings cimport Settings

cdef Settings settings
cdef frozenset _NUMBERS

cdef bint _are_numbers(tuple values) except -1
cdef bint _is_small_draw(tuple args, dict kwargs, Py_ssize_t size_at) except -1
