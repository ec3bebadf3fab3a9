cimport cython

from .layout cimport Layout, broadcast_strides, strided
from .primitives cimport slice_range

@cython.locals(
    shape=list, strides=list, axis=Py_ssize_t, rest=Py_ssize_t, spare=Py_ssize_t, ellipses=int,
    start=Py_ssize_t, step=Py_ssize_t, extent=Py_ssize_t, stride=Py_ssize_t, offset=Py_ssize_t,
)
cpdef tuple index_layout(Layout layout, tuple key)
@cython.locals(axis=Py_ssize_t)
cpdef element_offset(Layout layout, tuple key)
cpdef checked_index(index, extent, axis)
cpdef bint same_elements(Layout first, Layout second) except -1
cpdef bint may_overlap(Layout first, first_offset, Layout second, second_offset) except -1
@cython.locals(axis=Py_ssize_t)
cdef _span_within(Layout layout, period)
