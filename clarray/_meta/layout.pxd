cimport cython


@cython.final
cdef class Layout:
    cdef readonly object dtype, size, itemsize, nbytes, lowest, highest
    cdef readonly tuple shape, strides, moves
    cdef readonly Py_ssize_t ndim
    cdef readonly bint c_contiguous, f_contiguous

    @cython.locals(order=list, axis=Py_ssize_t, place=Py_ssize_t)
    cpdef tuple axis_order(self)


cdef dict _layouts
cdef Py_ssize_t _MAX_LAYOUTS

@cython.locals(position=Py_ssize_t, axis=Py_ssize_t)
cdef bint _is_packed(tuple shape, tuple strides, bint is_last_fastest) except -1
cdef Layout _interned(tuple key, Layout layout)
cpdef Layout strided(dtype, tuple shape, tuple strides)
@cython.locals(position=Py_ssize_t, axis=Py_ssize_t, strides=list)
cpdef Layout dense(dtype, tuple shape, tuple order=*)
@cython.locals(axis=Py_ssize_t)
cpdef distinct_bytes(Layout layout)
cpdef Layout dense_like(Layout model, dtype, order=*)
@cython.locals(result=list, axis=Py_ssize_t)
cpdef tuple broadcast_shapes(shapes)
cpdef tuple broadcast_strides(Layout layout, Py_ssize_t ndim)
@cython.locals(x=Layout, ndim=Py_ssize_t, are_c=bint, are_fortran=bint)
cpdef Layout result_layout(dtype, tuple shape, operands, order=*)
cpdef Layout reduced_layout(dtype, tuple shape, axes, order)
@cython.locals(axis=Py_ssize_t, place=Py_ssize_t, position=Py_ssize_t, other=Py_ssize_t)
cpdef tuple common_order(strides)
@cython.locals(extents=list, steps=list, along=list)
cpdef tuple collapse(shape, strides, axes)
@cython.locals(k=Py_ssize_t)
cdef bint _walk_as_one(list slow, list fast, extent) except -1
cpdef Layout layout_of(host)
