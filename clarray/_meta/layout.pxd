cimport cython

ctypedef long long Long


@cython.final
cdef class Layout:
    cdef readonly object dtype
    cdef readonly tuple shape, strides, moves
    cdef readonly Long size, itemsize, nbytes, lowest, highest
    cdef readonly Py_ssize_t ndim
    cdef readonly bint c_contiguous, f_contiguous, descends
    cdef dict parts

    @cython.locals(
        axis=Py_ssize_t, k=Py_ssize_t, size=Long, lowest=Long, highest=Long, slowest=Long,
        extent=Long, stride=Long, span=Long, descends=bint,
    )
    cdef _fill(self, dtype, tuple shape, tuple strides)
    @cython.locals(order=list, axis=Py_ssize_t, place=Py_ssize_t, stride=Long, other=Long)
    cpdef tuple axis_order(self)
    cpdef bint is_dense(self) except -1


cdef dict _layouts
cdef Py_ssize_t _MAX_LAYOUTS

@cython.locals(nbytes=double)
cdef _check_shape(dtype, tuple shape)
@cython.locals(position=Py_ssize_t, axis=Py_ssize_t, expected=Long, extent=Long, stride=Long)
cdef bint _is_packed(tuple shape, tuple strides, bint is_last_fastest) except -1
@cython.locals(known=Layout)
cdef Layout _interned(tuple key, Layout layout)
@cython.locals(layout=Layout)
cpdef Layout strided(dtype, tuple shape, tuple strides)
@cython.locals(position=Py_ssize_t, axis=Py_ssize_t, strides=list, step=Long, extent=Long)
cpdef Layout dense(dtype, tuple shape, tuple order=*)
@cython.locals(axis=Py_ssize_t, count=Long, extent=Long)
cpdef Long distinct_bytes(Layout layout) except -1
cpdef index_dtype(largest)
cpdef Layout dense_like(Layout model, dtype, order=*)
@cython.locals(result=list, axis=Py_ssize_t, rank=Py_ssize_t, are_alike=bint)
cpdef tuple broadcast_shapes(shapes)
cpdef tuple broadcast_strides(Layout layout, Py_ssize_t ndim)
@cython.locals(x=Layout, ndim=Py_ssize_t, are_c=bint, are_fortran=bint, descend=bint)
cpdef Layout result_layout(dtype, tuple shape, operands, order=*)
@cython.locals(kept=list)
cpdef Layout reduced_layout(dtype, tuple shape, axes, order)
@cython.locals(axis=Py_ssize_t, place=Py_ssize_t, position=Py_ssize_t, other=Py_ssize_t)
cpdef tuple common_order(strides)
cpdef tuple iteration_order(Layout layout)
@cython.locals(extents=list, steps=list, along=list, axis=Py_ssize_t, extent=Long)
cpdef tuple collapse(shape, strides, axes)
@cython.locals(k=Py_ssize_t, outer=Long, inner=Long)
cdef bint _walk_as_one(list slow, list fast, Long extent) except -1
cpdef Layout layout_of(host)
