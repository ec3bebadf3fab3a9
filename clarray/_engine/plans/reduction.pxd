cimport cython

from ..._meta.layout cimport Layout, collapse, reduced_layout
from ..graph cimport Node, leaf
from ..structure cimport Structure
from ..trace cimport Trace
from .common cimport Plan, add_extents, add_strides, axis_names, ceil_div, ceil_power_of_two
from .common cimport classify, describe, floor_power_of_two, need_wide_index, pad_rank
from .common cimport strides_of, widest_vector

cpdef Passes plan_reduction(backend, Trace trace, dict outputs, reducer, shape, axes, order, generic)


@cython.final
cdef class Passes:
    cdef readonly Layout result
    cdef Plan _first
    cdef object _second, _partial_bytes

    cpdef Node run(self, backend, list operands, list scalars, result)


@cython.final
cdef class _Share:
    cdef object schedule, targets_per_group, team, splits, batch


@cython.final
cdef class _Planner:
    cdef readonly object backend, reducer, total, total_bytes, group, size, aligned
    cdef readonly object columns, width, pieces, targets, units
    cdef readonly Layout result
    cdef readonly bint last_merges
    cdef Structure structure
    cdef tuple roots, stored, layouts
    cdef list kept, reduced, inner_strides, outer_strides
    cdef bint on_gpu, generic, is_small, is_ordered, finds_moments, along_rows

    cdef _width(self)
    @cython.locals(share=_Share, axes=tuple)
    cpdef tuple plan(self)
    cdef _Share _share_on_gpu(self)
    cdef _batch_on_gpu(self)
    cdef _Share _share_on_cpu(self)
    cdef _kernel(self, _Share share, bint is_split)
