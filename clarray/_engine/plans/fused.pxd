cimport cython

from ..._meta.layout cimport Layout, collapse
from ..structure cimport Structure
from ..trace cimport Trace
from .common cimport Plan, add_extents, add_strides, axis_names, ceil_div, ceil_power_of_two
from .common cimport classify, describe, need_wide_index, pad_rank, strides_of, widest_vector

@cython.locals(plan=Plan, nodes=list)
cpdef run_fused(backend, Trace trace, dict outputs)


@cython.final
cdef class _Planner:
    cdef object backend, size, aligned, build
    cdef Structure structure
    cdef tuple stored, layouts
    cdef list extents, strides
    cdef bint is_small, wide_index

    cpdef list move_transposed_axis(self)
    @cython.locals(operands=tuple, outer=list, axes=tuple, values=dict)
    cpdef Plan gpu(self)
    cdef tuple _unaligned_lanes(self)
