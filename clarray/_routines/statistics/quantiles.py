"""Medians and quantiles, in NumPy's steps and dtypes."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from ..._algorithms.gather import taken_along
from ..._algorithms.offsets import device_or_host
from ..._algorithms.ordering import row_order, sorted_rows
from ..._algorithms.scan import scanned
from ..._algorithms.sort import can_select, search_rows, select_in_rows
from ..._array.classes import Array
from ..._array.convert import as_array, as_arrays, check_out, deliver, device_dtype
from ..._array.elementwise import choose
from ..._array.gateway import call_numpy
from ..._array.make import cast, contiguous, copy_of, laid_out
from ..._array.standard import NO_VALUE
from ..._array.transfers import asnumpy
from ..._array.ufuncs import ufuncs
from ..._array.wrapping import is_foreign
from ..._meta.dtypes import FLOAT64, INT64, DType
from ..._meta.layout import Shape, dense, dense_like
from ..._meta.numpy_version import IS_OLD_NUMPY
from ..._meta.signals import Foreign, HostData
from ..._meta.views import permute_layout, reshape_layout
from ..._runtime.profiling import warn
from ..common.axes import with_axes_kept
from ..logic import truth
from ..manipulation.shapes import broadcast_to, reshape, transpose
from ..nan_functions import nanmean
from ..sorting import searching
from .moments import aligned_weights, mean

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

_is_nan = ufuncs.isnan._array
# From this length on NumPy's `nanmedian` works row by row, and gives C order.
_NUMPYS_LONG_ROW = 600


class _Method(NamedTuple):
    """The fractional position of the quantile `q` among `n` sorted values, and how to blend.

    `blend` turns the position's fraction into the weight of the upper neighbour. Without it the
    position is a whole number. The NumPy functions in these rules see `q` and `n` only, and work on
    the device where `n` is there because it differs from row to row.
    """

    position: Callable[[Any, Any], Any]
    blend: Callable[[Any], Any] | None = None


def _continuous(alpha: float, beta: float) -> _Method:
    """A method with Hyndman and Fan's plotting positions."""
    return _Method(lambda n, q: n * q + (alpha + q * (1 - alpha - beta)) - 1, lambda part: part)


def _closest_even(position: Any) -> Any:
    """Up to a whole number; ties, which are whole already, go to an even rank counted from one."""
    below = numpy.floor(position)
    return below + ((position != below) | (below % 2 == 0))


_METHODS = {
    "inverted_cdf": _Method(lambda n, q: numpy.ceil(n * q - 1)),
    "averaged_inverted_cdf": _Method(lambda n, q: n * q - 1, lambda part: 0.5 + 0.5 * (part != 0)),
    "closest_observation": _Method(lambda n, q: _closest_even(n * q - 1 - 0.5)),
    "interpolated_inverted_cdf": _continuous(0, 1),
    "hazen": _continuous(0.5, 0.5),
    "weibull": _continuous(0, 0),
    "linear": _Method(lambda n, q: (n - 1) * q, lambda part: part),
    "median_unbiased": _continuous(1 / 3, 1 / 3),
    "normal_unbiased": _continuous(3 / 8, 3 / 8),
    "lower": _Method(lambda n, q: numpy.floor((n - 1) * q)),
    "higher": _Method(lambda n, q: numpy.ceil((n - 1) * q)),
    "midpoint": _Method(lambda n, q: (n - 1) * q * 1.0, lambda part: 0.5 * (part != 0)),
    "nearest": _Method(lambda n, q: numpy.rint((n - 1) * q)),
}


def _axes(a: Array, axis: Any) -> Shape:
    return tuple(range(a.ndim)) if axis is None else normalize_axis_tuple(axis, a.ndim)


def _as_rows(a: Array, axes: Shape) -> Array:
    """A matrix with one row for each result."""
    kept = [axis for axis in range(a.ndim) if axis not in axes]
    shape = [math.prod(a.shape[axis] for axis in part) for part in (kept, axes)]
    return reshape(transpose(a, kept + sorted(axes)), shape)


def _rows_order(a: Array, axes: Shape) -> Shape:
    """The memory order of `a` in NumPy's hands, once its `axes` have become one last axis."""
    kept = [axis for axis in range(a.ndim) if axis not in axes]
    shape = (*[a.shape[axis] for axis in kept], math.prod(a.shape[axis] for axis in axes))
    layout = reshape_layout(permute_layout(a._layout, (*kept, *axes)), shape)
    return (dense(a.dtype, shape) if layout is None else dense_like(layout, a.dtype)).axis_order()


def _shaped(
    result: Array, leading: Shape, a: Array, axes: Shape, keepdims: Any, order: Shape | None = None
) -> Array:
    kept = tuple(extent for axis, extent in enumerate(a.shape) if axis not in axes)
    places = tuple(len(leading) + axis for axis in sorted(axes))
    result = laid_out(reshape(result, leading + kept), dense(result.dtype, leading + kept, order))
    return with_axes_kept(result, places, keepdims)


def _counts(rows: Array, skip_nan: bool) -> Any:
    """How many values of each row take part, as a matrix of one row; on the host if all do.

    A row that has only NaN to offer counts as one of them.
    """
    if not skip_nan or rows.dtype.kind not in "fc":
        return numpy.array([[rows.shape[1]]])
    counts = searching.count_nonzero(~_is_nan(rows), 1)
    if not truth.all(counts):
        warn("All-NaN slice encountered")
    return ufuncs.maximum(counts[None], 1)


def _ranked(rows: Array, ranks: Any) -> Array:
    """`result[k, row]` is what sorting the row would put at `ranks[k, row]`.

    A single column of ranks serves all rows.
    """
    ranks = as_array(ranks, INT64, rows._storage.backend)
    if can_select(rows, len(ranks)):
        return transpose(select_in_rows(rows, transpose(ranks)))
    return taken_along(transpose(sorted_rows(rows)), ranks, 0)


def _spoiled_by_nan(result: Array, largest: Array) -> Array:
    return choose(_is_nan(largest), largest, result) if largest.dtype.kind in "fc" else result


def _median(a: Any, axis: Any, out: Any, keepdims: Any, skip_nan: bool) -> Any:
    a = as_array(a)
    axes = _axes(a, axis)
    rows = _as_rows(a, axes)
    if not rows.size:
        return deliver(_shaped(mean(rows, 1), (), a, axes, keepdims), out)
    counts = _counts(rows, skip_nan)
    values = _ranked(rows, numpy.concatenate([(counts - 1) // 2, counts // 2, counts - 1]))
    if isinstance(counts, Array):
        result: Array = choose(counts[0] % 2, values[0], mean(values[:2], 0))
    else:
        result = _spoiled_by_nan(mean(values[: 2 - rows.shape[1] % 2], 0), values[2])
    order = tuple(axis for axis in _rows_order(a, axes) if axis < a.ndim - len(axes))
    is_by_rows = skip_nan and rows.shape[1] >= _NUMPYS_LONG_ROW
    return deliver(_shaped(result, (), a, axes, keepdims, None if is_by_rows else order), out)


# `overwrite_input` is a permission, of which these functions have no need.
def median(
    a: Any, axis: Any = None, out: Any = None, overwrite_input: bool = False, keepdims: Any = False
) -> Any:
    return _median(a, axis, out, keepdims, skip_nan=False)


def nanmedian(
    a: Any,
    axis: Any = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: Any = NO_VALUE,
) -> Any:
    return _median(a, axis, out, keepdims, skip_nan=True)


def _places(method: _Method, q: numpy.ndarray, source: DType, is_weak: bool, counts: Any) -> Any:
    """The ranks that the quantiles need, then that of the largest value, for rows of `counts`.

    If two values of dtype `source` are blended, there follow the share of the upper, that of the
    lower, and whether the upper is nearer. All are on the host if `counts` is.
    """
    n = counts.astype(q.dtype)
    position = method.position(n, q)
    below = numpy.floor(position)

    def rank(whole: Any) -> Any:
        inside = numpy.minimum(numpy.maximum(whole, 0).astype(INT64), counts - 1)
        return numpy.where(position >= n - 1, counts - 1, inside)

    if method.blend is None:
        return (numpy.concatenate([rank(below), counts - 1]),)
    ranks = numpy.concatenate([rank(below), rank(below + 1), counts - 1])
    share = method.blend(position - below).astype(position.dtype)
    dtype = numpy.result_type(source, 1.0 if is_weak else share.dtype)
    return ranks, share.astype(dtype), (1 - share).astype(dtype), share >= 0.5


def _unweighted(rows: Array, q: numpy.ndarray, name: str, is_weak: bool, skip_nan: bool) -> Array:
    """`result[k, row]` for a column `q`. If it `is_weak`, it has no say in the dtype."""
    method = _METHODS["lower" if name == "linear" and q.dtype.kind == "i" else name]
    counts = _counts(rows, skip_nan)
    find = functools.partial(_places, method, q, rows.dtype, is_weak)
    if isinstance(counts, Array) and not rows._storage.backend.has_float64:
        # Positions in float32 would pick other elements.
        ranks, *blend = call_numpy("nanquantile", find, (counts,), {}, HostData)
    else:
        ranks, *blend = find(counts)
    if not blend:
        values = _ranked(rows, ranks)
        return _spoiled_by_nan(copy_of(values[:-1], order="C"), values[-1])
    values, (up, down, is_upper_nearer) = contiguous(_ranked(rows, ranks)), blend
    lower, upper = values[: len(q)], values[len(q) : -1]
    gap = upper - lower
    # From the nearer end, so that the result is monotonic and exact at both ends.
    result = choose(is_upper_nearer, upper - gap * down, lower + gap * up)
    return _spoiled_by_nan(result, values[-1])


def _weighted(rows: Array, weights: Array, q: numpy.ndarray, skip_nan: bool) -> Array:
    order = row_order(rows)
    rows, weights = taken_along(rows, order, 1), taken_along(weights, order, 1)
    if skip_nan:
        _counts(rows, skip_nan)  # for its warning
        # A row without numbers keeps some weight, and so gives NaN.
        weights = choose(_is_nan(rows), _is_nan(rows[:, :1]), weights)
    # A parallel sum is not monotonic in its last bits. This is, and never steps at a zero weight.
    totals = choose(weights, scanned(ufuncs.add, weights, 1, FLOAT64), -math.inf)
    totals = scanned(ufuncs.maximum, totals, 1, FLOAT64)
    if not truth.all(ufuncs.isfinite(totals[:, -1])):
        raise ValueError("Weights included NaN, inf or were all zero.")
    dtype = q.dtype if q.dtype.kind == "f" else FLOAT64
    wanted = broadcast_to(as_array(q.T, dtype, rows._storage.backend), (rows.shape[0], q.shape[0]))
    positions = search_rows(cast(totals / totals[:, -1:], dtype), wanted, after_equals=False)
    result = contiguous(transpose(taken_along(rows, positions, 1)))
    return result if skip_nan else _spoiled_by_nan(result, rows[:, -1])


def _fractions(q: Any, whole: int) -> numpy.ndarray:
    """`q` parts of `whole`, on the host, where they are checked."""
    q = asnumpy(device_or_host(q))
    q = q if whole == 1 else numpy.asarray(q / whole)
    if not ((q >= 0) & (q <= 1)).all():
        name = "Quantiles" if whole == 1 else "Percentiles"
        raise ValueError(f"{name} must be in the range [0, {whole}]")
    if q.ndim > 2:
        raise ValueError("q must be a scalar or 1d")
    return q.astype(INT64 if q.dtype.kind in "biu" else device_dtype(q.dtype))


def _define(whole: int, skip_nan: bool) -> Callable[..., Any]:
    def function(
        a: Any,
        q: Any,
        axis: Any = None,
        out: Any = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: Any = False,
        *,
        weights: Any = None,
    ) -> Any:
        a, *given = as_arrays(a, *([] if weights is None else [weights]))
        if a.dtype.kind == "c":
            raise TypeError("a must be an array of real numbers")
        if is_foreign(q):
            raise Foreign
        fractions, axes = _fractions(q, whole), _axes(a, axis)
        is_narrow = (a.dtype.kind == "f" and a.dtype != FLOAT64) or fractions.dtype != FLOAT64
        if IS_OLD_NUMPY and is_narrow:
            raise HostData  # it finds positions, and blends, in other dtypes
        if out is not None:
            check_out(out)
        if given:
            weights = _checked_weights(given[0], a, None if axis is None else axes, method)
        if method not in _METHODS:
            raise ValueError(f"{method!r} is not a valid method. Use one of: {list(_METHODS)}")
        if skip_nan and not a.size:
            return nanmean(a, axis, out=out, keepdims=keepdims)

        rows, column = _as_rows(a, axes), fractions.reshape(-1, 1)
        if not rows.shape[1]:
            raise IndexError("index -1 is out of bounds for axis 0 with size 0")
        has_gaps = skip_nan and a.dtype.kind == "f"
        if given:
            result = _weighted(rows, _as_rows(weights, axes), column, has_gaps)
        else:
            result = _unweighted(rows, column, method, type(q) in (int, float), has_gaps)
        order, rank = None, fractions.ndim + a.ndim - len(axes)
        if skip_nan and not given:  # NumPy works row by row
            order = (*range(fractions.ndim, rank), *range(fractions.ndim))
        elif skip_nan and fractions.ndim == 1:
            order = _rows_order(a, axes)
        result = _shaped(result, fractions.shape, a, axes, keepdims, order)
        if out is not None and not result.ndim:
            result = broadcast_to(result, out.shape)  # as NumPy's last ufunc does
        return deliver(result, out, "unsafe" if skip_nan or given else "same_kind")

    return function


def _checked_weights(weights: Array, a: Array, axes: Shape | None, method: str) -> Array:
    if method != "inverted_cdf":
        raise ValueError(f"Only method 'inverted_cdf' supports weights. Got: {method}.")
    weights = aligned_weights(weights, a, axes)
    if truth.any(weights < 0):
        raise ValueError("Weights must be non-negative.")
    return broadcast_to(weights, a.shape)


quantile = _define(1, skip_nan=False)
percentile = _define(100, skip_nan=False)
nanquantile = _define(1, skip_nan=True)
nanpercentile = _define(100, skip_nan=True)
