"""Running totals along an axis.

A long line on a GPU is cut into spans: their totals are reduced and scanned first, and each span
then starts from the total before it. That reads the input twice, but no group waits for another,
and the order of operations depends on the shapes alone.
"""

import math

from .._array.classes import Array, ndarray
from .._array.convert import copy_into
from .._array.make import allocate, cast, contiguous, stored, view_of
from .._array.precision import held
from .._array.reshaping import along, memory_order, permuted
from .._array.ufuncs import DeviceUfunc
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import MAX_GROUPS, ceil_div, ceil_power_of_two, floor_power_of_two
from .._meta.dtypes import DType
from .._meta.layout import dense, strided
from .._meta.operations import typed
from .._meta.reducers import neutral_element
from .._runtime.limits import replanned
from .reducing import reduced

# A GPU's work-item takes a line of up to this many elements alone.
_SHORT_ROW, _SHORT_COLUMN = 32, 128
# A group takes a row of up to this many tiles alone.
_FEW_TILES = 8
_CPU_STRIP = 1024


def scanned(
    function: DeviceUfunc, a: Array, axis: int, dtype: DType, include_initial: bool = False
) -> ndarray:
    """The running totals in `dtype` along a non-negative `axis`, in the memory order of `a`."""
    dtype = held(a._storage.backend, dtype)
    shape = tuple(n + 1 if include_initial and k == axis else n for k, n in enumerate(a.shape))
    result = totals = allocate(a._storage.backend, dtype, shape, memory_order(a))
    if include_initial:
        copy_into(result[along(axis, slice(1))], function.identity)
        totals = result[along(axis, slice(1, None))]
    if not a.size:
        return result
    # The kernels widen integers as they load them.
    widens = a.dtype.kind in "biu" and dtype.kind in "iu"
    lines = as_lines(a, axis, a.dtype if widens else dtype)
    _scan(function, lines, totals, shape[axis] * lines.shape[2])
    return result


def as_lines(a: Array, axis: int, dtype: DType) -> Array:
    """`a` as a contiguous (outer, length, inner), with its axes in `memory_order`."""
    if not a._layout.c_contiguous:
        order = memory_order(a)
        a, axis = permuted(a, order), order.index(axis)
    shape = math.prod(a.shape[:axis]), a.shape[axis], math.prod(a.shape[axis + 1 :])
    return view_of(stored(contiguous(a, dtype)), dense(dtype, shape))


def _scan(function: DeviceUfunc, lines: Array, out: Array, out_pitch: int) -> None:
    """Scan the middle axis of the contiguous `lines` into `out`, with `out_pitch` for the first."""
    backend = lines._storage.backend
    outer, length, inner = lines.shape
    can_split = backend.gpu_schedules and neutral_element(function.__name__, out.dtype) is not None
    if can_split and inner == 1 and length > _SHORT_ROW:
        _scan_rows(function, lines, out, out_pitch)
    elif backend.gpu_schedules or inner == 1 or outer > MAX_GROUPS:
        _scan_lines(function, lines, out, out_pitch, can_split)
    else:
        groups = ceil_div(inner, _CPU_STRIP), outer
        _kernels("strips", function, lines, out).launch(
            "scan_strips", groups, (1, 1), lines, Written(out), length, inner, _CPU_STRIP, out_pitch
        )


def _kernels(
    name: str, function: DeviceUfunc, lines: Array, out: Array, **sizes: int
) -> KernelFile:
    combine = typed(function.__name__, (out.dtype, out.dtype), out.dtype)
    return KernelFile(
        out._storage.backend,
        f"scan/{name}.cl",
        T=lines.dtype,
        A=out.dtype,
        combine=combine,
        **sizes,
    )


@replanned
def _scan_rows(function: DeviceUfunc, lines: Array, out: Array, out_pitch: int) -> None:
    backend = lines._storage.backend
    rows, length, _ = lines.shape
    widest = backend.group_size
    # In local memory a work-item has its items, an eighth more for padding, and two totals.
    room = (backend.local_bytes // (widest * out.itemsize) - 2) * 8 // 9
    items = min(8 if out.itemsize <= 8 else 4, floor_power_of_two(room))
    group = min(widest, max(32, ceil_power_of_two(ceil_div(length, items))))
    tiles = ceil_div(length, group * items)
    span = length
    if tiles > _FEW_TILES and rows < 2 * backend.compute_units:
        span = ceil_div(rows * tiles, 32 * backend.compute_units) * group * items
    spans = ceil_div(length, span)
    arrays = lines, Written(out), _carries(function, lines, span, out.dtype)
    kernels = _kernels("rows", function, lines, out, GROUP=widest, ITEMS=items)
    kernels.launch("scan_rows", rows * spans, group, *arrays, length, span, spans, out_pitch)


@replanned
def _scan_lines(
    function: DeviceUfunc, lines: Array, out: Array, out_pitch: int, can_split: bool
) -> None:
    backend = lines._storage.backend
    outer, length, inner = lines.shape
    span = length
    if can_split and length > _SHORT_COLUMN and outer * inner < 256 * backend.compute_units:
        span = max(_SHORT_COLUMN // 2, ceil_div(lines.size, 2048 * backend.compute_units))
    spans = ceil_div(length, span)
    # A CPU gives each group to one core.
    group = backend.group_size if backend.gpu_schedules or length < 256 else 1
    groups = ceil_div(outer * spans * inner, group)
    arrays = lines, Written(out), _carries(function, lines, span, out.dtype)
    kernels = _kernels("lines", function, lines, out, BATCH=8 if backend.gpu_schedules else 1)
    walk = span if spans > 1 else min(length, backend.longest_walk)
    for start in range(0, span, walk):
        sizes = *lines.shape, start, walk, spans, out_pitch
        kernels.launch("scan_lines", groups, group, *arrays, *sizes)


def _carries(function: DeviceUfunc, lines: Array, span: int, dtype: DType) -> Array:
    """The total before each span but the first. Where there is one span, nothing reads it."""
    earlier = ceil_div(lines.shape[1], span) - 1
    if not earlier:
        return lines
    totals = span_totals(function, lines, span, earlier, dtype)
    carries = allocate(lines._storage.backend, dtype, totals.shape)
    _scan(function, totals, carries, earlier * lines.shape[2])
    return carries


def span_totals(function: DeviceUfunc, lines: Array, span: int, count: int, dtype: DType) -> Array:
    """The totals of the first `count` spans along the middle axis of three, in C order."""
    (outer, _, inner), (pitch, step, across) = lines.shape, lines._layout.strides
    layout = strided(lines.dtype, (outer, count, span, inner), (pitch, span * step, step, across))
    return contiguous(reduced(function, cast(view_of(lines, layout), dtype), (2,), dtype))
