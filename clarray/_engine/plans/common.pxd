cimport cython

from ..._meta.layout cimport Layout, Long, broadcast_strides, index_dtype
from ..._meta.primitives cimport bit_length, pack_indices, pack_long
from ..graph cimport Node
from ..structure cimport Structure

cdef int _MISALIGNED, _BROADCAST, _ALIGNED, _CONTIGUOUS, _STRIDED
cdef int _NAMED, _STRIDE, _EXTENT, _MAGIC, _SHIFT
cdef bytes _ZERO

@cython.locals(node=Node, layouts=list, aligned=cython.ulonglong, bit=cython.ulonglong)
cpdef tuple describe(list nodes)
@cython.locals(layout=Layout)
cpdef list strides_of(tuple layouts, Py_ssize_t ndim)
@cython.locals(layout=Layout)
cpdef bint need_wide_index(tuple layouts, Long size) except -1


@cython.final
cdef class Variant:
    cdef readonly object program, kernel
    cdef bint _wide_index
    cdef list _fields

    @cython.locals(values=list, kind=int, extent=Long, shift=Long, excess=Long)
    cpdef bytes packed(self, dict named, list strides, list extents)


@cython.final
cdef class Plan:
    cdef object _kernel, _global_size, _group_size, _fields

    @cython.locals(node=Node, arguments=list, parameters=list)
    cpdef run(self, backend, list operands, list scalars, tuple results)


cpdef Long ceil_div(Long count, Long size) except? -1
@cython.locals(power=Long)
cpdef Long ceil_power_of_two(Long count) except -1
cpdef Long floor_power_of_two(Long count) except -1
@cython.locals(k=Py_ssize_t, layout=Layout, widest_item=Long, width=Long, sources=list)
cpdef Long widest_vector(Structure structure, tuple layouts, bint on_gpu) except -1
@cython.locals(
    k=Py_ssize_t, axis=Py_ssize_t, inner=list, codes=list, moves=cython.ulonglong, stride=Long,
    access=int, is_aligned=bint,
)
cpdef tuple classify(list strides, unsigned long long aligned, Long width)
cpdef int access_of(unsigned long long code) except -1
@cython.locals(count=Long, extent=Long)
cpdef Long product(extents) except -1
cpdef pad_rank(list extents, list strides, Py_ssize_t rank, Py_ssize_t operands)
