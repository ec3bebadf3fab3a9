"""Piecewise linear interpolation."""

from typing import Any

from ..._array.classes import Array
from ..._array.complex_parts import complex_of, parts_of
from ..._array.convert import as_arrays, check_cast
from ..._array.elementwise import choose
from ..._array.make import array_or_scalar, cast, contiguous, gathered
from ..._array.precision import held
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import COMPLEX128, FLOAT64
from ..manipulation.joining import concatenate
from ..manipulation.shapes import atleast_1d, reshape
from ..sorting.searching import searchsorted
from ..sorting.sorts import argsort
from .differences import diff

__all__ = ["interp"]


def interp(
    x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: Any = None
) -> Any:
    x, xp, fp = as_arrays(x, xp, fp)
    if period is not None and period == 0:
        raise ValueError("period must be a non-zero value")
    if xp.ndim != 1 or fp.ndim != 1:
        raise ValueError("Data points must be 1-D sequences")
    if xp.size != fp.size:
        raise ValueError("fp and xp are not of the same length.")
    if not xp.size and x.size:
        raise ValueError("array of sample points is empty")
    for coordinates in (x, xp):
        check_cast(coordinates.dtype, FLOAT64, "safe")
    dtype = held(fp._storage.backend, COMPLEX128 if fp.dtype.kind == "c" else FLOAT64)
    if not x.size:
        return cast(x.copy(), dtype)
    points, xp, fp = cast(atleast_1d(x), FLOAT64), contiguous(xp, FLOAT64), contiguous(fp, dtype)
    if period is not None:
        points, (xp, fp) = points % abs(period), _one_period(xp, fp, abs(period))
        left = right = None

    # The knot at the start of each point's interval, or the nearest one.
    knots = ufuncs.maximum(searchsorted(xp, points, "right") - 1, 0)
    if dtype.kind == "f":
        values = _on_lines(points, knots, xp, fp)
    else:
        real, imag = (_on_lines(points, knots, xp, part) for part in parts_of(fp))
        values = complex_of(real, imag, dtype)
    values = choose(points < xp[:1], fp[:1] if left is None else left, values, dtype)
    values = choose(points > xp[-1:], fp[-1:] if right is None else right, values, dtype)
    return values if x.ndim else array_or_scalar(reshape(values, ()))


def _one_period(xp: Array, fp: Array, period: Any) -> tuple[Array, Array]:
    """The knots within a period, in order, and one more from each neighbouring period."""
    order = argsort(xp % period)
    xp, fp = gathered(xp, order) % period, gathered(fp, order)
    return (
        concatenate([xp[-1:] - period, xp, xp[:1] + period]),
        concatenate([fp[-1:], fp, fp[:1]]),
    )


def _on_lines(points: Array, knots: Array, xp: Array, fp: Array) -> Array:
    start = gathered(fp, knots)
    if fp.size == 1:
        return start
    following = ufuncs.minimum(knots + 1, xp.size - 1)
    slope, end = gathered(diff(fp) / diff(xp), following - 1), gathered(fp, following)
    place = gathered(xp, knots)
    values = slope * (points - place) + start
    # An infinite end makes that NaN, where going from the other end may not.
    from_end = slope * (points - gathered(xp, following)) + end
    from_end = choose((from_end != from_end) & (start == end) & (points == points), start, from_end)
    return choose(points == place, start, choose(values == values, values, from_end))
