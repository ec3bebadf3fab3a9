cimport cython

from ..._meta.layout cimport Layout, broadcast_strides
from ..graph cimport Node
from ..structure cimport Structure

cdef dict _field_names
cdef long _MISALIGNED
cdef object _ZERO, _BROADCAST, _ALIGNED, _CONTIGUOUS, _STRIDED

@cython.locals(node=Node, layouts=list, itemsize=long, aligned=cython.ulonglong, bit=cython.ulonglong)
cpdef describe(list nodes)
@cython.locals(layout=Layout)
cpdef list strides_of(tuple layouts, Py_ssize_t ndim)
@cython.locals(layout=Layout)
cpdef bint need_wide_index(tuple layouts, size) except -1


@cython.final
cdef class Plan:
    cdef object _kernel, _global_size, _group_size, _fields

    @cython.locals(node=Node, arguments=list, parameters=list)
    cpdef run(self, backend, list operands, list scalars, tuple results)


cpdef ceil_div(count, size)
cpdef ceil_power_of_two(count)
cpdef floor_power_of_two(count)
@cython.locals(k=Py_ssize_t, layout=Layout, widest_item=long, width=long)
cpdef long widest_vector(Structure structure, tuple layouts, bint on_gpu) except -1
@cython.locals(k=Py_ssize_t, operands=list, moves=list, strides=list, is_aligned=bint)
cpdef tuple classify(list outer, list inner, aligned, width)
cpdef tuple axis_names(str letter, Py_ssize_t count)
@cython.locals(position=Py_ssize_t, k=Py_ssize_t, along=list, names=tuple)
cpdef add_strides(dict values, tuple axes, list strides)
@cython.locals(position=Py_ssize_t, names=tuple)
cpdef add_extents(dict values, tuple axes, list extents)
cpdef pad_rank(list extents, list strides, Py_ssize_t rank, Py_ssize_t operands)
