"""Linear filters. As in SciPy, each pass along an axis is rounded to the result's dtype."""

import operator
from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy
import scipy.ndimage
from numpy.lib.array_utils import normalize_axis_index

from ...._algorithms.ndimage.padding import Witness
from ...._algorithms.ndimage.sums import Weights, footprint_taps, line_taps, weighted_sums
from ...._algorithms.ndimage.windows import Window
from ...._array.classes import Array
from ...._array.make import cast
from ...._array.ufuncs import ufuncs
from ...._meta.dtypes import FLOAT64, DType
from ..inputs import require
from .arguments import (
    ANY_KIND,
    Output,
    axes_of,
    boxes_along,
    by_parts,
    copied,
    extended,
    image,
    mirrored,
    per_axis,
    plain,
    require_gain,
    small,
    window_over,
)

# What SciPy's running sum takes for each result.
_RUNNING_SUM_NS = 6


class _Pass(NamedTuple):
    window: Window
    weights: Weights
    mode: str


def _line(x: Array, axis: int, weights: Any, mode: str, origin: Any = 0) -> _Pass:
    weights = small(weights, FLOAT64)
    require(weights.ndim == 1 and weights.size)
    axis = normalize_axis_index(axis, x.ndim)
    return _Pass(*_planned_line(x.ndim, axis, weights.tobytes(), operator.index(origin)), mode)


@lru_cache(128)
def _planned_line(rank: int, axis: int, weights: bytes, origin: int) -> tuple[Window, Weights]:
    taps, ordered = line_taps(numpy.frombuffer(weights))
    return window_over(rank, (axis,), taps.shape, [origin], taps), ordered


def _passed(
    passes: Iterable[_Pass], x: Array, dtype: DType, cval: float, witness: Witness | None = None
) -> Array:
    result = x
    for window, weights, mode in passes:
        source, boundary = extended(result, mode, cval, witness)
        result = weighted_sums(source, window, weights, boundary, dtype)
    return copied(x, dtype) if result is x else result


def _filtered(
    function: Callable[[Array, DType, float], Array], x: Array, output: Any, cval: Any
) -> Any:
    target = Output(output, x.dtype, x.shape)
    require(target.dtype.kind != "b")  # SciPy leaves whole sums in the bytes of such a result
    return target.filled(by_parts(function, x, target.dtype, cval))


def _in_passes(passes: list[_Pass], x: Array, output: Any, cval: Any) -> Any:
    return _filtered(lambda *arguments: _passed(passes, *arguments), x, output, cval)


def correlate1d(
    input: Any,
    weights: Any,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: int = 0,
) -> Any:
    x = image(input, ANY_KIND)
    return _in_passes([_line(x, axis, weights, mode, origin)], x, output, cval)


def convolve1d(
    input: Any,
    weights: Any,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: int = 0,
) -> Any:
    flipped = small(weights)[::-1]
    return correlate1d(input, flipped, axis, output, mode, cval, *mirrored([origin], flipped.shape))


def correlate(
    input: Any,
    weights: Any,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    x, weights = image(input, ANY_KIND), small(weights, FLOAT64)
    axes = axes_of(axes, x)
    taps, ordered = footprint_taps(weights)
    window = window_over(x.ndim, axes, weights.shape, per_axis(origin, len(axes)), taps)
    return _in_passes([_Pass(window, ordered, mode)], x, output, cval)


def convolve(
    input: Any,
    weights: Any,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    x, flipped = image(input, ANY_KIND), numpy.flip(small(weights))
    axes = axes_of(axes, x)
    origins = per_axis(origin, len(axes))
    if len(axes) < x.ndim:  # each origin goes with its own axis
        origins = [origins[axes.index(axis)] for axis in sorted(axes)]
    origins = mirrored(origins, flipped.shape)
    return correlate(x, flipped, output, mode, cval, origins, axes=sorted(axes))


@lru_cache(64, typed=True)
def _gaussian(sigma: Any, order: int, truncate: float, radius: int | None) -> numpy.ndarray:
    """SciPy's own weights, to the bit: its response to an impulse."""
    reach = int(truncate * float(sigma) + 0.5) if radius is None else operator.index(radius)
    impulse = numpy.zeros(2 * reach + 1)
    impulse[reach] = 1
    return scipy.ndimage.gaussian_filter1d(impulse, sigma, 0, order, mode="constant", radius=reach)


def _gaussian_line(x: Array, axis: int, mode: str, *design: Any) -> _Pass:
    sigma, order, truncate, radius = map(plain, design)
    return _line(x, axis, _gaussian(sigma, order, truncate, radius)[::-1], mode)


def _gaussian_passes(
    x: Array,
    sigma: Any,
    order: Any,
    mode: Any,
    truncate: float = 4.0,
    *,
    radius: Any = None,
    axes: Any = None,
) -> list[_Pass]:
    axes = axes_of(axes, x)
    given = [per_axis(value, len(axes)) for value in (mode, sigma, order, radius)]
    return [
        _gaussian_line(x, axis, mode, sigma, order, truncate, radius)
        for axis, mode, sigma, order, radius in zip(axes, *given, strict=True)
        if sigma > 1e-15
    ]


def gaussian_filter1d(
    input: Any,
    sigma: Any,
    axis: int = -1,
    order: int = 0,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | None = None,
) -> Any:
    x = image(input, ANY_KIND)
    line = _gaussian_line(x, axis, mode, sigma, order, truncate, radius)
    return _in_passes([line], x, output, cval)


def gaussian_filter(
    input: Any,
    sigma: Any,
    order: Any = 0,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    truncate: float = 4.0,
    *,
    radius: Any = None,
    axes: Any = None,
) -> Any:
    x = image(input, ANY_KIND)
    passes = _gaussian_passes(x, sigma, order, mode, truncate, radius=radius, axes=axes)
    return _in_passes(passes, x, output, cval)


def _edges(input: Any, axis: int, output: Any, mode: Any, cval: Any, smoothing: list[int]) -> Any:
    x = image(input, ANY_KIND)
    axis, modes = normalize_axis_index(axis, x.ndim), per_axis(mode, x.ndim)
    across = [_line(x, k, smoothing, modes[k]) for k in range(x.ndim) if k != axis]
    return _in_passes([_line(x, axis, [-1, 0, 1], modes[axis]), *across], x, output, cval)


def prewitt(
    input: Any, axis: int = -1, output: Any = None, mode: Any = "reflect", cval: Any = 0.0
) -> Any:
    return _edges(input, axis, output, mode, cval, [1, 1, 1])


def sobel(
    input: Any, axis: int = -1, output: Any = None, mode: Any = "reflect", cval: Any = 0.0
) -> Any:
    return _edges(input, axis, output, mode, cval, [1, 2, 1])


def _summed(derivatives: list[list[_Pass]], x: Array, output: Any, cval: Any) -> Any:
    require(derivatives)

    def total(*arguments: Any) -> Array:
        return reduce(ufuncs.add, (_passed(passes, *arguments) for passes in derivatives))

    return _filtered(total, x, _apart_from(x, output), cval)


def _apart_from(x: Array, output: Any) -> Any:
    """In place, SciPy takes the later derivatives of what the first has left."""
    require(not (isinstance(output, Array) and output._storage is x._storage))
    return output


def laplace(
    input: Any, output: Any = None, mode: Any = "reflect", cval: Any = 0.0, *, axes: Any = None
) -> Any:
    x = image(input, ANY_KIND)
    axes = axes_of(axes, x)
    modes = zip(axes, per_axis(mode, len(axes)), strict=True)
    return _summed([[_line(x, axis, [1, -2, 1], mode)] for axis, mode in modes], x, output, cval)


def _derivatives(
    x: Array, sigma: Any, order: int, mode: Any, axes: tuple[int, ...], options: dict[str, Any]
) -> list[list[_Pass]]:
    require("axes" not in options)
    return [
        _gaussian_passes(x, sigma, [order * (k == axis) for k in range(x.ndim)], mode, **options)
        for axis, mode in zip(axes, per_axis(mode, len(axes)), strict=True)
    ]


def gaussian_laplace(
    input: Any,
    sigma: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    *,
    axes: Any = None,
    **kwargs: Any,
) -> Any:
    x = image(input, ANY_KIND)
    axes = axes_of(axes, x)
    sigmas = per_axis(sigma, len(axes))
    if len(axes) < x.ndim:
        sigmas = [sigmas[axes.index(k)] if k in axes else 0 for k in range(x.ndim)]
    return _summed(_derivatives(x, sigmas, 2, mode, axes, kwargs), x, output, cval)


def gaussian_gradient_magnitude(
    input: Any,
    sigma: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    *,
    axes: Any = None,
    **kwargs: Any,
) -> Any:
    x = image(input)
    derivatives = _derivatives(x, sigma, 1, mode, axes_of(axes, x), kwargs)
    require(derivatives)

    def magnitude(x: Array, dtype: DType, cval: float) -> Array:
        squares = (ufuncs.square(_passed(passes, x, dtype, cval)) for passes in derivatives)
        return cast(ufuncs.sqrt(reduce(ufuncs.add, squares)), dtype)

    return _filtered(magnitude, x, _apart_from(x, output), cval)


def _averaged(x: Array, boxes: list[tuple[Any, ...]], output: Any, cval: Any) -> Any:
    """Each box is an axis, a size, a mode and an origin."""
    passes = []
    for axis, size, mode, origin in boxes:
        require_gain(x, size, _RUNNING_SUM_NS)
        window = window_over(x.ndim, (axis,), (size,), [origin], numpy.arange(size))
        weights = Weights(numpy.ones(size), size, divisor=size, is_line=True)
        passes.append(_Pass(window, weights, mode))

    def means(x: Array, dtype: DType, cval: float) -> Array:
        # SciPy keeps a running sum, whose rounding errors would show in a truncated result, and
        # which carries a value that is not finite to the end of its line.
        require(dtype.kind == "f" or (x.dtype.kind != "f" and cval.is_integer()))
        require(numpy.isfinite(cval))
        witness = Witness(x._storage.backend, of_infinity=True) if x.dtype.kind == "f" else None
        result = _passed(passes, x, dtype, cval, witness)
        require(not (witness and witness.has_seen()))
        return result

    return _filtered(means, x, output, cval)


def uniform_filter1d(
    input: Any,
    size: int,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: int = 0,
) -> Any:
    x = image(input, ANY_KIND)
    box = normalize_axis_index(axis, x.ndim), operator.index(size), mode, origin
    return _averaged(x, [box], output, cval)


def uniform_filter(
    input: Any,
    size: Any = 3,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    x = image(input, ANY_KIND)
    return _averaged(x, boxes_along(axes_of(axes, x), size, mode, origin), output, cval)
