cimport cython

from .layout cimport Layout, Long, broadcast_strides, strided
from .primitives cimport slice_range

cdef Py_ssize_t _MAX_PARTS

@cython.locals(
    axis=Py_ssize_t, start=Py_ssize_t, step=Py_ssize_t, length=Py_ssize_t, extent=Py_ssize_t,
    stride=Py_ssize_t, offset=Py_ssize_t, number=Long, parts=dict,
)
cpdef tuple index_layout(Layout layout, tuple key)
@cython.locals(
    shape=list, strides=list, axis=Py_ssize_t, rest=Py_ssize_t, spare=Py_ssize_t, ellipses=int,
    start=Py_ssize_t, step=Py_ssize_t, extent=Py_ssize_t, stride=Py_ssize_t, offset=Py_ssize_t,
)
cdef tuple _indexed(Layout layout, tuple key)
@cython.locals(axis=Py_ssize_t)
cpdef element_offset(Layout layout, tuple key)
@cython.locals(position=Long)
cpdef Long checked_index(index, extent, Py_ssize_t axis) except -1
cpdef bint same_elements(Layout first, Layout second) except -1
@cython.locals(distance=Long, stride=Long, period=Long, start=Long)
cpdef bint may_overlap(Layout first, Long first_offset, Layout second, Long second_offset) except -1
@cython.locals(axis=Py_ssize_t, span=Long, extent=Long, stride=Long)
cdef Long _span_within(Layout layout, Long period) except -1
