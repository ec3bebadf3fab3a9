cimport cython

from .._array.wrapping cimport adopted
from .._meta.primitives cimport address_of, base_of, element_count, is_numeric

cdef Py_ssize_t _LARGE, _SHORT, _DEEPEST, _ONE
cdef object _HostArray, Loan

cpdef original_of(host)
cpdef received(value, bint is_unshared, int depth)
@cython.locals(has_changed=bint, is_unshared=bint)
cdef bint _receive_items(items, Py_ssize_t unshared_count, int depth) except -1
cdef Py_ssize_t _references(items, key) except -1
