"""Arrays with a margin."""

import numbers
from collections.abc import Callable, Iterator
from typing import Any

import numpy

from ..._array.classes import Array
from ..._array.convert import as_array, copy_into
from ..._array.elementwise import choose
from ..._array.make import allocate, constant, gathered
from ..._array.reshaping import along
from ..._array.ufuncs import ufuncs
from ..._array.wrapping import is_foreign
from ..._meta.layout import dense, fortran_order
from ..common.axes import positions, section
from ..creation.ranges import linspace
from ..math import extrema
from ..statistics.moments import mean
from ..statistics.quantiles import median
from .rearranging import flip
from .shapes import moveaxis, transpose

__all__ = ["pad"]

Pair = tuple[Any, Any]

_OPTIONS = {
    "constant": "constant_values",
    "linear_ramp": "end_values",
    **dict.fromkeys(["maximum", "minimum", "mean", "median"], "stat_length"),
    **dict.fromkeys(["reflect", "symmetric"], "reflect_type"),
    **dict.fromkeys(["edge", "wrap", "empty"], ""),
}
_STATISTICS: dict[str, Callable[..., Any]] = {
    "maximum": extrema.max,
    "minimum": extrema.min,
    "mean": mean,
    "median": median,
}


def pad(array: Any, pad_width: Any, mode: Any = "constant", **kwargs: Any) -> Any:
    a = as_array(numpy.asarray(array) if is_foreign(array) else array)
    widths = _widths(pad_width, a.ndim)
    if callable(mode):
        return _padded_by(mode, a, widths, kwargs)
    if mode not in _OPTIONS:
        raise ValueError(f"mode '{mode}' is not supported")
    if unknown := set(kwargs) - {_OPTIONS[mode]}:
        raise ValueError(f"unsupported keyword arguments for mode '{mode}': {unknown}")
    option = kwargs.get(_OPTIONS[mode], None if mode in _STATISTICS else 0)

    if not a.size and mode not in ("constant", "empty"):
        for axis, extent in enumerate(a.shape):
            if not extent and any(widths[axis]):
                raise ValueError(
                    f"can't extend empty axis {axis} using modes other than 'constant' or 'empty'"
                )
        mode = "empty"
    if mode in ("edge", "wrap", "reflect", "symmetric") and option != "odd" and a.ndim:
        return _repeated(a, widths, mode)

    result = _framed(a, widths)
    if mode == "empty":
        return result
    if mode in _STATISTICS:
        settings = [(None, None)] * a.ndim if option is None else _lengths(option, a.ndim)
    else:
        settings = _pairs(option if mode in ("constant", "linear_ramp") else 0, a.ndim)
    for axis, strip in enumerate(_strips(result, widths)):
        if mode == "constant":
            _set_margins(strip, axis, widths[axis], settings[axis])
        elif mode in ("reflect", "symmetric"):
            _reflect_oddly(moveaxis(strip, axis, 0), *widths[axis], mode)
        else:
            _fill_margins(strip, axis, widths[axis], mode, settings[axis])
    return result


def _pairs(given: Any, ndim: int) -> list[Pair]:
    """For each axis, the values for its start and its end."""
    if type(given) is int:
        return [(numpy.asarray(given)[()],) * 2] * ndim
    return [(x, y) for x, y in numpy.broadcast_to(numpy.asarray(given), (ndim, 2))]


def _lengths(given: Any, ndim: int) -> list[Pair]:
    lengths = numpy.rint(given).astype(int)
    if (lengths < 0).any():
        raise ValueError("index can't contain negative values")
    return [(int(x), int(y)) for x, y in _pairs(lengths, ndim)]


def _widths(given: Any, ndim: int) -> list[Pair]:
    if type(given) is int and given >= 0:
        return [(given, given)] * ndim
    if isinstance(given, dict):
        by_axis, given = given, [(0, 0)] * ndim
        for axis, width in by_axis.items():
            given[axis] = (width, width) if isinstance(width, numbers.Integral) else width
    widths = numpy.asarray(given)
    if widths.dtype.kind != "i":
        raise TypeError("`pad_width` must be of integral type.")
    return _lengths(widths, ndim)


def _repeated(a: Array, widths: list[Pair], mode: str) -> Array:
    """The modes whose margins are elements of `a`: one pending gather."""
    if a.flags.fnc:
        return transpose(_repeated(transpose(a), widths[::-1], mode))
    offsets = [
        _sources(a, axis, *widths[axis], mode) * stride
        for axis, stride in enumerate(a._layout.strides)
    ]
    return gathered(a, sum(offsets[1:], offsets[0]))


def _sources(a: Array, axis: int, before: int, after: int, mode: str) -> Array:
    """For each place on a padded axis, the index of the element that it repeats."""
    n = a.shape[axis]
    index = positions(a._storage.backend, before + n + after, axis, a.ndim, -before)
    if not before and not after:
        return index
    if mode == "edge" or n == 1:
        return ufuncs.minimum(ufuncs.maximum(index, 0), n - 1)
    period = {"wrap": n, "reflect": 2 * n - 2, "symmetric": 2 * n}[mode]
    if max(before, after) >= n:
        index = index % period
    else:  # the same, without the cost of a division
        index = choose(index < 0, index + period, index)
        if mode == "wrap":
            index = choose(index < n, index, index - n)
    if mode == "wrap":
        return index
    return ufuncs.minimum(index, period - (mode == "symmetric") - index)


def _framed(a: Array, widths: list[Pair], zeroed: bool = False) -> Array:
    """A larger array with `a` in it."""
    shape = tuple(before + n + after for n, (before, after) in zip(a.shape, widths, strict=True))
    backend, order = a._storage.backend, fortran_order(a.ndim) if a.flags.fnc else None
    if zeroed:
        result = constant(backend, dense(a.dtype, shape, order), 0)
    else:
        result = allocate(backend, a.dtype, shape, order)
    copy_into(result[(*_inside(result, widths), ...)], a)
    return result


def _inside(padded: Array, widths: list[Pair]) -> list[slice]:
    return [slice(low, n - high) for n, (low, high) in zip(padded.shape, widths, strict=True)]


def _strips(padded: Array, widths: list[Pair]) -> Iterator[Array]:
    """For each axis, the part that is complete once the margins up to that axis are filled."""
    inside = _inside(padded, widths)
    return (padded[(..., *inside[axis + 1 :])] for axis in range(padded.ndim))


def _set_margins(strip: Array, axis: int, widths: Pair, values: Pair) -> None:
    if widths[0]:
        copy_into(section(strip, axis, 0, widths[0]), values[0])
    if widths[1]:
        copy_into(section(strip, axis, -widths[1], None), values[1])


def _fill_margins(strip: Array, axis: int, widths: Pair, mode: str, settings: Pair) -> None:
    before, end = widths[0], strip.shape[axis] - widths[1]
    data = section(strip, axis, before, end)
    # Seen from behind, the end of an axis is like its start.
    sides = (
        (section(strip, axis, 0, before), data),
        (flip(section(strip, axis, end, None), axis), flip(data, axis)),
    )
    for (margin, data), setting in zip(sides, settings, strict=True):
        if mode in ("maximum", "minimum") and setting == 0:
            raise ValueError("stat_length of 0 yields no value for padding")
        width = margin.shape[axis]
        if not width:
            continue
        if mode == "linear_ramp":
            edge = data[(*along(axis, 0), ...)]
            value = linspace(setting, edge, width, endpoint=False, dtype=data.dtype, axis=axis)
        else:
            value = _STATISTICS[mode](section(data, axis, 0, setting), axis, keepdims=True)
            if data.dtype.kind in "iu" and value.dtype.kind == "f":
                value = ufuncs.rint(value)
        copy_into(margin, value)


def _reflect_oddly(strip: Array, before: int, after: int, mode: str) -> None:
    """Mirror the first axis through its end points, a whole number of copies at a time."""
    n, skipped = strip.shape[0] - before - after, int(mode == "reflect")
    for side, width in ((strip, before), (strip[::-1], after)):
        if n == 1:
            copy_into(side[:width], side[width : width + 1])
            continue
        known = n
        while width:
            count = min(width, known - skipped)
            mirrored = side[width + skipped :][:count][::-1]
            copy_into(side[width - count : width], 2 * side[width : width + 1] - mirrored)
            width, known = width - count, known + count


def _padded_by(function: Callable[..., Any], a: Array, widths: list[Pair], options: Any) -> Array:
    result = _framed(a, widths, zeroed=True)
    for axis in range(a.ndim):
        lines = moveaxis(result, axis, -1)
        for index in numpy.ndindex(lines.shape[:-1]):
            function(lines[(*index, ...)], widths[axis], axis, options)
    return result
