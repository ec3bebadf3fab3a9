cimport cython

from ..._meta.layout cimport Layout, Long, collapse, reduced_layout
from ..._meta.primitives cimport bit_length
from ..graph cimport Node, leaf
from ..structure cimport Structure
from ..thresholds cimport Thresholds
from ..trace cimport Trace
from .common cimport Plan, Variant, ceil_div, ceil_power_of_two, classify, describe
from .common cimport floor_power_of_two, need_wide_index, pad_rank, product, strides_of
from .common cimport widest_vector

cdef Thresholds thresholds
cdef Long _GPU_ITEMS_PER_UNIT, _GPU_UNITS_PER_ITEM, _GPU_TOTAL_BYTES, _GPU_NEIGHBOURS

cpdef Passes plan_reduction(backend, Trace trace, dict outputs, reducer, shape, axes, order, generic)


@cython.final
cdef class Passes:
    cdef readonly Layout result
    cdef Plan _first
    cdef object _second, _partial_bytes

    cpdef Node run(self, backend, list operands, list scalars, result)


@cython.final
cdef class _Share:
    cdef str schedule
    cdef Long targets_per_group, team, splits, batch


@cython.final
cdef class _Totals:
    cdef readonly object single
    cdef Long nbytes
    cdef bint is_ordered, finds_moments


@cython.final
cdef class _Planner:
    cdef readonly object backend, reducer
    cdef readonly _Totals totals
    cdef readonly Layout result
    cdef readonly Long group
    cdef readonly bint last_merges
    cdef Structure structure
    cdef tuple roots, stored, layouts
    cdef list kept, reduced, strides
    cdef Long size, columns, width, pieces, targets, units
    cdef unsigned long long aligned
    cdef double work
    cdef bint on_gpu, generic, is_small, along_rows

    @cython.locals(width=Long, room=Long)
    cdef Py_ssize_t _width(self) except -1
    @cython.locals(share=_Share, variant=Variant, step=Long, units_per_split=Long, splits=Long)
    cpdef tuple plan(self)
    @cython.locals(padded=Long)
    cpdef partial_bytes(self, Long splits)
    @cython.locals(
        group=Long, units=Long, batch=Long, effort=Long, pieces=Long, items=Long, wanted=Long,
        team=Long, most_splits=Long,
    )
    cdef _Share _share_on_gpu(self)
    cdef Py_ssize_t _batch_on_gpu(self) except -1
    cdef _Share _share_on_cpu(self)
    @cython.locals(width=Long, ragged=bint, wide_index=bint, is_alone=bint)
    cdef Variant _variant(self, _Share share, bint is_split)
