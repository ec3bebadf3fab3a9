cimport cython

from ..._meta.layout cimport Layout, Long, collapse
from ..rules.tiers cimport can_go_on_while_building
from ..structure cimport Structure
from ..thresholds cimport Thresholds
from ..trace cimport Trace
from .common cimport Plan, Variant, access_of, ceil_div, ceil_power_of_two, classify, describe
from .common cimport need_wide_index, pad_rank, product, strides_of, widest_vector

cdef Thresholds thresholds
cdef int _ALIGNED, _WARP, _LONG_ROW

@cython.locals(plan=Plan, nodes=list)
cpdef run_fused(backend, Trace trace, dict outputs)


@cython.final
cdef class _Planner:
    cdef object backend
    cdef Structure structure
    cdef tuple stored, layouts
    cdef list extents, strides
    cdef Long size
    cdef unsigned long long aligned
    cdef double work
    cdef bint is_small, wide_index

    cpdef list move_transposed_axis(self)
    @cython.locals(
        widest=Long, width=Long, lane_step=Long, vector_axis=Py_ssize_t, columns=Long, units=Long,
        group=Long, ragged=bint, variant=Variant,
    )
    cpdef Plan gpu(self)
    @cython.locals(k=Py_ssize_t)
    cdef bint _are_outputs_aligned(self, tuple accesses) except -1
    cdef Variant _variant(self, tuple accesses, tuple vectors, tuple schedule)
    cdef tuple _unaligned_lanes(self)
    cdef Plan _in_blocks(self, Variant variant, block_rows, block_columns, group, work)
