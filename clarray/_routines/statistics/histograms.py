"""Histograms, `bincount` and `digitize`."""

import math
import operator
from typing import Any

import numpy

from ..._algorithms.histogram import bin_numbers, tally
from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, as_arrays, check_cast
from ..._array.elementwise import choose
from ..._array.make import cast
from ..._meta.dtypes import BOOL, FLOAT64, INT64, UINT8, UINT64
from ..._meta.signals import NoDevicePath
from ..._runtime.profiling import warn
from ..common.axes import check_vector
from ..manipulation.shapes import atleast_2d, ravel, reshape, transpose
from ..math import extrema, sums
from ..math.differences import diff
from ..sorting.searching import searchsorted
from .bin_edges import as_given, edges_for, given_edges, outer_edges, rank_of

__all__ = ["bincount", "digitize", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]


def _with_weights(a: Any, weights: Any) -> tuple[Array, Array | None]:
    if weights is None:
        return as_array(a), None
    a, weights = as_arrays(a, weights)
    return a, weights


def _float_weights(weights: Array | None, size: int) -> Array | None:
    if weights is None:
        return None
    check_vector(weights)
    check_cast(weights.dtype, FLOAT64, "safe")
    if weights.size != size:
        raise ValueError("The weights and list don't have the same length.")
    return cast(weights, FLOAT64)


def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Any:
    is_sequence = isinstance(x, (list, tuple))
    x, weights = _with_weights(x, weights)
    check_vector(x)
    if is_sequence and x.dtype.kind == "f":
        if x.size:
            warn("Non-integer input passed to bincount.", DeprecationWarning)
        x = cast(x, INT64)
    check_cast(x.dtype, INT64, "same_kind")
    length = operator.index(minlength)
    if length < 0:
        raise ValueError("'minlength' must not be negative")
    if not x.size:
        return tally(x, length)
    # Unsigned, a negative number is the largest, so one pass finds both.
    largest = int(extrema.max(cast(x, UINT64) if x.dtype.kind == "i" else x))
    if largest >= 2**63:
        raise ValueError("'list' argument must have no negative elements")
    return tally(x, max(length, largest + 1), weights=_float_weights(weights, x.size))


def _samples(a: Any, weights: Any) -> tuple[Array, Array | None]:
    a, weights = _with_weights(a, weights)
    if a.dtype.kind == "c":
        raise NoDevicePath
    if a.dtype == BOOL:
        warn("Converting input from bool to uint8 for compatibility.")
        a = cast(a, UINT8)
    if weights is not None and weights.shape != a.shape:
        raise ValueError("weights should have the same shape as a.")
    return ravel(a), None if weights is None else ravel(weights)


def histogram_bin_edges(a: Any, bins: Any = 10, range: Any = None, weights: Any = None) -> Any:
    return edges_for(_samples(a, weights)[0], bins, range, weights is not None)


def histogram(
    a: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Any, Any]:
    a, weights = _samples(a, weights)
    edges = edges_for(a, bins, range, weights is not None)
    totals = tally(a, max(0, edges.size - 1), edges, weights)
    if density:
        totals = totals / cast(diff(edges), FLOAT64) / sums.sum(totals)
    return totals, edges


def _axis_edges(column: Array, bins: Any, limits: Any, name: str) -> Array:
    if rank_of(bins):
        return given_edges(column, bins, name)
    if bins < 1:
        raise ValueError(f"`{name}` must be positive, when an integer")
    low, high = outer_edges(column, limits)
    try:
        count = operator.index(bins)
    except TypeError:
        raise TypeError(f"`{name}` must be an integer, when a scalar") from None
    return as_array(numpy.linspace(low, high, count + 1), backend=column._storage.backend)


def _is_sized(bins: Any) -> bool:
    return hasattr(bins, "__len__") and getattr(bins, "ndim", 1) > 0


def _cells(columns: list[Array], edges: list[Array]) -> Array:
    """Each sample's cell in C order, or a negative number if it lies outside."""
    cell: Any = 0
    for column, marks in zip(columns, edges, strict=True):
        index = bin_numbers(column, marks)
        cell = choose(index < 0, -1, cell * (marks.size - 1) + index)
    return cell


def histogramdd(
    sample: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Any, list[Any]]:
    is_table = getattr(sample, "ndim", None) == 2
    sample, weights = _with_weights(sample, weights)
    if sample.ndim > 2:
        raise ValueError("sample must have at most two dimensions")
    columns = list(transpose(sample) if is_table else atleast_2d(sample))
    bins = bins if _is_sized(bins) else [bins] * len(columns)
    if len(bins) != len(columns):
        raise ValueError("The dimension of bins must be equal to the dimension of the sample x.")
    ranges = [None] * len(columns) if range is None else range
    if len(ranges) != len(columns):
        raise ValueError("range argument must have one entry per dimension")

    edges = [_axis_edges(x, bins[k], ranges[k], f"bins[{k}]") for k, x in enumerate(columns)]
    shape = [marks.size - 1 for marks in edges]
    weights = _float_weights(weights, columns[0].size)
    totals = tally(_cells(columns, edges), math.prod(shape), weights=weights)
    totals = reshape(cast(totals, FLOAT64), shape)
    if density:
        whole = sums.sum(totals)
        for axis, marks in enumerate(edges):
            totals = totals / reshape(diff(marks), [shape[axis]] + [1] * (len(shape) - 1 - axis))
        totals = totals / whole
    return totals, edges


def histogram2d(
    x: Any, y: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[ndarray, ndarray, ndarray]:
    if len(x) != len(y):
        raise ValueError("x and y must have the same length.")
    if _is_sized(bins) and len(bins) not in (1, 2):
        bins = [bins, bins]
    totals, edges = histogramdd(as_arrays(x, y), bins, range, density, weights)
    return totals, edges[0], edges[1]


def digitize(x: Any, bins: Any, right: bool = False) -> Any:
    x, edges = as_arrays(x, bins)
    if x.dtype.kind == "c":
        raise TypeError("x may not be complex")
    check_vector(edges)
    check_cast(edges.dtype, FLOAT64, "safe")
    side = "left" if right else "right"
    checked = as_given(bins, edges)
    if not (checked[:-1] > checked[1:]).any():
        return searchsorted(edges, x, side)
    if (checked[:-1] < checked[1:]).any():
        raise ValueError("bins must be monotonically increasing or decreasing")
    return edges.size - searchsorted(edges[::-1], x, side)
