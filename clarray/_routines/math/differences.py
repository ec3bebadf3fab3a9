"""Differences between neighbours, and the derivatives and integrals made from them."""

import math
import operator
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, as_arrays, copy_into
from ..._array.elementwise import as_operands, choose, common_dtype
from ..._array.make import cast, copy_of
from ..._array.standard import NO_VALUE
from ..._meta.dtypes import BOOL, FLOAT64
from ..common.axes import line_shape, section
from ..creation.filled import empty_like
from ..manipulation.joining import concatenate
from ..manipulation.shapes import broadcast_to, ravel, reshape
from .sums import cumsum, sum

__all__ = ["diff", "ediff1d", "gradient", "trapezoid", "unwrap"]


def diff(
    a: Any, n: int = 1, axis: int = -1, prepend: Any = NO_VALUE, append: Any = NO_VALUE
) -> Any:
    if n == 0:
        return a
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n!r}")
    # The Array API's default for the two ends is None.
    before, after = ([] if end is NO_VALUE or end is None else [end] for end in (prepend, append))
    pieces = as_arrays(*before, a, *after)
    a = pieces[len(before)]
    if not a.ndim:
        raise ValueError("diff requires input that is at least one dimensional")
    axis = normalize_axis_index(axis, a.ndim)
    if len(pieces) > 1:
        slab = (*a.shape[:axis], 1, *a.shape[axis + 1 :])
        a = concatenate([x if x.ndim else broadcast_to(x, slab) for x in pieces], axis)
    change = operator.ne if a.dtype == BOOL else operator.sub
    for _ in range(n):
        a = change(section(a, axis, 1, None), section(a, axis, None, -1))
    return a


def ediff1d(ary: Any, to_end: Any = None, to_begin: Any = None) -> ndarray:
    values = ravel(as_array(ary))
    ends = []
    for name, end in (("to_begin", to_begin), ("to_end", to_end)):
        end = values[:0] if end is None else ravel(as_array(end, backend=values._storage.backend))
        if not numpy.can_cast(end.dtype, values.dtype, "same_kind"):
            raise TypeError(
                f"dtype of `{name}` must be compatible with input `ary` under the `same_kind` rule."
            )
        ends.append(end)
    steps = values[1:] - values[:-1]
    if not any(end.size for end in ends):
        return steps
    return concatenate([ends[0], steps, ends[1]], dtype=values.dtype)


def gradient(f: Any, *varargs: Any, axis: Any = None, edge_order: int = 1) -> Any:
    f = as_array(f)
    axes = tuple(range(f.ndim)) if axis is None else normalize_axis_tuple(axis, f.ndim)
    if not varargs or (len(varargs) == 1 and not numpy.ndim(varargs[0])):
        varargs = (varargs or (1.0,)) * len(axes)
    if len(varargs) != len(axes):
        raise TypeError("invalid number of arguments")
    spacings = [_spacing(given, f, k) for given, k in zip(varargs, axes, strict=True)]
    if edge_order > 2:
        raise ValueError("'edge_order' greater than 2 not supported")
    if any(f.shape[k] <= edge_order for k in axes):
        raise ValueError(
            "Shape of array too small to calculate a numerical gradient, "
            "at least (edge_order + 1) elements are required."
        )
    f = cast(f, FLOAT64) if f.dtype.kind in "iu" else f
    slopes = [_slope(f, k, step, edge_order) for k, step in zip(axes, spacings, strict=True)]
    return slopes[0] if len(slopes) == 1 else tuple(slopes)


def _spacing(given: Any, f: Array, axis: int) -> Any:
    """One step for the whole axis, or an array of the steps that broadcasts against `f`."""
    _, (_, given) = as_operands([f, given])
    if not numpy.ndim(given):
        return given
    if given.ndim != 1:
        raise ValueError("distances must be either scalars or 1d")
    if len(given) != f.shape[axis]:
        raise ValueError("when 1d, distances must match the length of the corresponding dimension")
    steps = diff(cast(given, FLOAT64) if given.dtype.kind in "iu" else given)
    # The simpler formula for even steps does not read the centre, which may be NaN.
    if (steps == steps[:1]).all():
        return steps[0]
    return reshape(steps, line_shape(steps.size, axis, f.ndim))


def _slope(f: Array, axis: int, step: Any, edge_order: int) -> Array:
    def samples(start: int | None, stop: int | None) -> Array:
        return section(f, axis, start, stop)

    def steps(start: int | None, stop: int | None) -> Any:
        return section(step, axis, start, stop) if numpy.ndim(step) else step

    def edge(near: list[Array], first: Any, second: Any) -> Array:
        """The slope at `near[0]`, going inwards by the signed steps `first` and `second`."""
        if edge_order == 1:
            return (near[1] - near[0]) / first
        if not numpy.ndim(step):
            return -1.5 / first * near[0] + 2.0 / first * near[1] - 0.5 / first * near[2]
        both = first + second
        return (
            -(first + both) / (first * both) * near[0]
            + both / (first * second) * near[1]
            - first / (second * both) * near[2]
        )

    slope = empty_like(f)
    if numpy.ndim(step):
        left, right = steps(None, -1), steps(1, None)
        inner = (
            -right / (left * (left + right)) * samples(None, -2)
            + (right - left) / (left * right) * samples(1, -1)
            + left / (right * (left + right)) * samples(2, None)
        )
    else:
        inner = (samples(2, None) - samples(None, -2)) / (2.0 * step)
    copy_into(section(slope, axis, 1, -1), inner)
    head = [samples(0, 1), samples(1, 2), samples(2, 3)]
    tail = [samples(-1, None), samples(-2, -1), samples(-3, -2)]
    copy_into(section(slope, axis, 0, 1), edge(head, steps(0, 1), steps(1, 2)))
    backwards = [-1.0 * steps(-1, None), -1.0 * steps(-2, -1)]
    copy_into(section(slope, axis, -1, None), edge(tail, *backwards))
    return slope


def trapezoid(y: Any, x: Any = None, dx: Any = 1.0, axis: int = -1) -> Any:
    y = as_array(y)
    _, (_, widths) = as_operands([y, dx if x is None else x])
    own_axis = normalize_axis_index(axis, y.ndim)
    if x is not None and numpy.ndim(widths) == 1:
        widths = reshape(diff(widths), line_shape(-1, own_axis, y.ndim))
    elif x is not None:
        widths = diff(widths, axis=axis)
    return sum(
        widths * (section(y, own_axis, 1, None) + section(y, own_axis, None, -1)) / 2.0, axis
    )


def unwrap(p: Any, discont: Any = None, axis: int = -1, *, period: Any = math.tau) -> ndarray:
    p = as_array(p)
    _, (_, period) = as_operands([p, period])
    jumps = diff(p, axis=axis)
    axis = normalize_axis_index(axis, p.ndim)
    dtype = common_dtype(jumps, period)
    half = period // 2 if dtype.kind in "iu" else period / 2
    shortest = (jumps + half) % period - half
    if dtype.kind not in "iu" or period % 2 == 0:
        # A jump of just half a period is as short either way, and keeps its direction.
        shortest = choose((shortest == -half) & (jumps > 0), half, shortest)
    is_small = abs(jumps) < (period / 2 if discont is None else discont)
    corrections = cumsum(choose(is_small, 0, shortest - jumps), axis)
    result = copy_of(p, dtype)
    copy_into(section(result, axis, 1, None), section(p, axis, 1, None) + corrections)
    return result
