"""Minimum, maximum, median and rank filters.

What SciPy makes of a NaN in a box, or at a middle rank, depends on the order in which it meets the
values. So the kernels watch for one, and such input is then SciPy's.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from ...._algorithms.ndimage.order_statistics import (
    extremes,
    extremes_with_heights,
    ranked,
    steps_of_ranking,
)
from ...._algorithms.ndimage.padding import Boundary, Witness
from ...._array.classes import Array
from ...._array.make import cast
from ...._meta.dtypes import BOOL, FLOAT64, DType
from ...._meta.layout import Shape
from ..inputs import require
from .arguments import (
    Output,
    axes_of,
    boxes_along,
    copied,
    extended,
    image,
    mode_named,
    per_axis,
    real_number,
    require_gain,
    small,
    window_over,
)

# What SciPy takes for each result: along a line, and for each value of a window that it selects in.
_RUNNING_EXTREME_NS, _RUNNING_RANK_NS, _SELECTION_NS = 12, 80, 12


def _as_output(values: Array, dtype: DType) -> Array:
    """SciPy's values pass through float64."""
    if values.dtype == dtype and (dtype.itemsize < 8 or not values._storage.backend.has_float64):
        return values
    require(dtype != BOOL)
    return cast(cast(values, FLOAT64), dtype)


def _watch_for_nan(x: Array, cval: float) -> Witness | None:
    require(not math.isnan(cval))
    return Witness(x._storage.backend, of_infinity=False) if x.dtype.kind == "f" else None


def _cast_boundary(x: Array, mode: str, cval: float, witness: Witness | None = None) -> Boundary:
    """For a footprint, SciPy casts the constant to the input's dtype."""
    fill = numpy.array(cval).astype("u1" if x.dtype == BOOL else x.dtype)[()]
    require(x.dtype != BOOL or fill <= 1)
    return Boundary(mode_named(mode), fill, witness)


def _box_extremes(
    x: Array, boxes: list[tuple[Any, ...]], output: Any, cval: Any, is_minimum: bool
) -> Any:
    target, fill = Output(output, x.dtype, x.shape), real_number(cval)
    witness = _watch_for_nan(x, fill)
    result = x if boxes else copied(x, target.dtype)
    for axis, size, mode, origin in boxes:
        require_gain(x, size * x.itemsize / 8, _RUNNING_EXTREME_NS)
        window = window_over(x.ndim, (axis,), (size,), [origin], numpy.arange(size))
        source, boundary = extended(result, mode, fill, witness)
        result = _as_output(extremes(source, window, boundary, is_minimum), target.dtype)
    require(not (witness and witness.has_seen()))
    return target.filled(result)


def extreme_filter(
    is_minimum: bool,
    input: Any,
    size: Any,
    footprint: Any,
    structure: Any,
    output: Any,
    mode: Any,
    cval: Any,
    origin: Any,
    axes: Any,
) -> Any:
    """A `structure` is subtracted for the minimum, and added for the maximum."""
    x = image(input)
    axes = axes_of(axes, x)
    require(size is None or footprint is None)
    if structure is not None:
        structure = small(structure, FLOAT64)
        footprint = numpy.ones(structure.shape, bool) if footprint is None else footprint
    if footprint is not None:
        footprint = small(footprint, bool)
        require(footprint.any())
    if footprint is None or (structure is None and footprint.all()):
        boxes = boxes_along(axes, size if footprint is None else footprint.shape, mode, origin)
        return _box_extremes(x, boxes, output, cval, is_minimum)

    target, taps = Output(output, x.dtype, x.shape), numpy.flatnonzero(footprint)
    window = window_over(x.ndim, axes, footprint.shape, per_axis(origin, len(axes)), taps)
    boundary = _cast_boundary(x, mode, real_number(cval))
    if structure is None:
        return target.filled(_as_output(extremes(x, window, boundary, is_minimum), target.dtype))
    require(structure.shape == footprint.shape and BOOL not in (x.dtype, target.dtype))
    heights = structure.ravel()[taps] * (-1 if is_minimum else 1)
    result = extremes_with_heights(x, window, heights, boundary, is_minimum, target.dtype)
    return target.filled(result)


def _extreme_along(is_minimum: bool) -> Callable[..., Any]:
    def along(
        input: Any,
        size: int,
        axis: int = -1,
        output: Any = None,
        mode: str = "reflect",
        cval: Any = 0.0,
        origin: int = 0,
    ) -> Any:
        x = image(input)
        box = normalize_axis_index(axis, x.ndim), operator.index(size), mode, origin
        return _box_extremes(x, [box], output, cval, is_minimum)

    return along


def _extreme_within(is_minimum: bool) -> Callable[..., Any]:
    def within(
        input: Any,
        size: Any = None,
        footprint: Any = None,
        output: Any = None,
        mode: Any = "reflect",
        cval: Any = 0.0,
        origin: Any = 0,
        *,
        axes: Any = None,
    ) -> Any:
        options = output, mode, cval, origin, axes
        return extreme_filter(is_minimum, input, size, footprint, None, *options)

    return within


minimum_filter1d, maximum_filter1d = _extreme_along(True), _extreme_along(False)
minimum_filter, maximum_filter = _extreme_within(True), _extreme_within(False)


def _rank_filter(
    rank_among: Callable[[int], int],
    input: Any,
    size: Any,
    footprint: Any,
    output: Any,
    mode: Any,
    cval: Any,
    origin: Any,
    axes: Any,
) -> Any:
    x = image(input)
    axes = axes_of(axes, x)
    require((size is None) != (footprint is None) and isinstance(mode, str))
    if footprint is None:
        footprint = numpy.ones(per_axis(size, len(axes)), bool)
    footprint = small(footprint, bool)
    taps = numpy.flatnonzero(footprint)
    window = window_over(x.ndim, axes, footprint.shape, per_axis(origin, len(axes)), taps)
    rank = range(taps.size)[rank_among(taps.size)]
    if rank in (0, taps.size - 1):
        whole, origins = footprint.reshape(window.shape), _origins(window.shape, window.margins[0])
        return extreme_filter(rank == 0, x, None, whole, None, output, mode, cval, origins, None)

    target, fill = Output(output, x.dtype, x.shape), real_number(cval)
    witness = _watch_for_nan(x, fill)
    boundary = _cast_boundary(x, mode, fill, witness)
    scipy_ns = _RUNNING_RANK_NS if x.ndim == 1 else _SELECTION_NS * taps.size
    require_gain(x, steps_of_ranking(x, taps.size), scipy_ns)
    if x.ndim == 1:
        # SciPy has another method for a line, which knows no holes, and casts in its own way.
        require(footprint.all() and taps.size <= x.size and target.dtype == x.dtype != "u8")
        require(boundary.fill == fill or x.dtype.kind == "f")
    result = ranked(x, window, boundary, rank)
    require(not (witness and witness.has_seen()))
    return target.filled(result if x.ndim == 1 else _as_output(result, target.dtype))


def _origins(shape: Shape, before: Shape) -> list[int]:
    return [margin - extent // 2 for extent, margin in zip(shape, before, strict=True)]


def rank_filter(
    input: Any,
    rank: int,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    options = size, footprint, output, mode, cval, origin, axes
    return _rank_filter(lambda count: operator.index(rank), input, *options)


def median_filter(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    options = size, footprint, output, mode, cval, origin, axes
    return _rank_filter(lambda count: count // 2, input, *options)


def percentile_filter(
    input: Any,
    percentile: float,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    share = small(percentile)[()]
    require(-100 <= share <= 100)
    share = share + 100.0 if share < 0 else share
    options = size, footprint, output, mode, cval, origin, axes
    return _rank_filter(lambda n: min(int(float(n) * share / 100.0), n - 1), input, *options)
