"""The edges of a histogram's bins. Those that follow from a range are worked out on the host."""

import math
from collections.abc import Callable
from typing import Any

import numpy

from ..._algorithms.compaction import selected
from ..._algorithms.histogram import tally
from ..._algorithms.offsets import device_or_host
from ..._array.classes import Array
from ..._array.convert import as_array
from ..._array.transfers import asnumpy
from ..._runtime.profiling import warn
from ..common.operands import host_value
from ..math import extrema, sums
from .moments import mean, std
from .quantiles import percentile

Limits = tuple[Any, Any]


def _extremes(a: Array) -> Limits:
    low, high = extrema.min(a), extrema.max(a)
    return host_value(low), host_value(high)


def outer_edges(a: Array, limits: Any) -> Limits:
    """The first and the last edge, as host scalars, from a `range=` argument or else the data."""
    if limits is None:
        low, high = _extremes(a) if a.size else (0, 1)
    else:
        low, high = map(host_value, limits)
        if low > high:
            raise ValueError("max must be larger than min in range parameter.")
    if not (numpy.isfinite(low) and numpy.isfinite(high)):
        origin = "autodetected" if limits is None else "supplied"
        raise ValueError(f"{origin} range of [{low}, {high}] is not finite")
    return (low - 0.5, high + 0.5) if low == high else (low, high)


def _equal_bins(a: Array, count: Any, limits: Limits) -> Array:
    edges = numpy.histogram_bin_edges(numpy.empty(0, a.dtype), host_value(count), limits)
    return as_array(edges, backend=a._storage.backend)


def rank_of(bins: Any) -> int:
    return bins.ndim if isinstance(bins, Array) else numpy.ndim(bins)


def as_given(bins: Any, edges: Array) -> Array | numpy.ndarray:
    """The `edges` made of `bins`, on the host if those were, where a check needs no wait."""
    return device_or_host(bins) if isinstance(bins, (list, tuple, numpy.ndarray)) else edges


def given_edges(a: Array, bins: Any, name: str) -> Array:
    edges = as_array(bins, backend=a._storage.backend)
    if edges.ndim != 1:
        raise ValueError(f"`{name}` must be 1d, when an array")
    checked = as_given(bins, edges)
    if (checked[:-1] > checked[1:]).any():
        raise ValueError(f"`{name}` must increase monotonically, when an array")
    return edges


def edges_for(a: Array, bins: Any, limits: Any, is_weighted: bool) -> Array:
    """What the arguments of `histogram` mean for the samples `a`."""
    if not isinstance(bins, str):
        if rank_of(bins):
            return given_edges(a, bins, "bins")
        return _equal_bins(a, bins, outer_edges(a, limits))
    if bins not in _WIDTHS:
        raise ValueError(f"{bins!r} is not a valid estimator for `bins`")
    if is_weighted:
        raise TypeError(
            "Automated estimation of the number of bins is not supported for weighted data"
        )
    low, high = outer_edges(a, limits)
    inside = a if limits is None else selected(a, (a >= low) & (a <= high))
    width = _WIDTHS[bins](inside, _distance(*_extremes(inside)), (low, high)) if inside.size else 0
    if width and a.dtype.kind in "iu":
        width = max(width, 1)
    return _equal_bins(a, math.ceil(_distance(low, high) / width) if width else 1, (low, high))


def _distance(low: Any, high: Any) -> Any:
    dtype = numpy.result_type(low, high)
    if dtype.kind in "iu":
        return numpy.float64(int(high) - int(low))
    return numpy.subtract(high, low, dtype=dtype)


# Estimators of a bin's width, from the samples, the distance between their extremes, and the range.
# They round as NumPy's do, since the last bit can decide the number of bins.


def _square_root(a: Array, spread: Any, limits: Limits) -> Any:
    return spread / numpy.sqrt(a.size)


def _sturges(a: Array, spread: Any, limits: Limits) -> Any:
    return spread / (numpy.log2(a.size) + 1)


def _rice(a: Array, spread: Any, limits: Limits) -> Any:
    return spread / (2 * a.size ** (1 / 3))


def _scott(a: Array, spread: Any, limits: Limits) -> Any:
    return (24 * math.sqrt(math.pi) / a.size) ** (1 / 3) * host_value(std(a))


def _freedman_diaconis(a: Array, spread: Any, limits: Limits) -> Any:
    lower, upper = asnumpy(percentile(a, [25, 75]))
    return 2 * (upper - lower) * a.size ** (-1 / 3)


def _auto(*facts: Any) -> Any:
    return min(max(_freedman_diaconis(*facts), _square_root(*facts) / 2), _sturges(*facts))


def _doane(a: Array, spread: Any, limits: Limits) -> Any:
    n, deviation = a.size, host_value(std(a))
    if n <= 2 or not deviation > 0:
        return 0
    skewness = host_value(mean(((a - mean(a)) / deviation) ** 3))
    error = numpy.sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))
    return spread / (1 + numpy.log2(n) + numpy.log2(1 + abs(skewness) / error))


def _stone(a: Array, spread: Any, limits: Limits) -> Any:
    """The width with the least cross-validated squared error."""
    if not spread:
        return 0
    n, most = a.size, max(100, math.isqrt(a.size))

    def risk(count: int) -> Any:
        shares = tally(a, count, _equal_bins(a, count, limits)) / n
        return (2 - (n + 1) * host_value(sums.sum(shares * shares))) / (spread / count)

    best = min(range(1, most + 1), key=risk)
    if best == most:
        warn("The number of bins estimated may be suboptimal.")
    return spread / best


_WIDTHS: dict[str, Callable[[Array, Any, Limits], Any]] = {
    "auto": _auto,
    "doane": _doane,
    "fd": _freedman_diaconis,
    "rice": _rice,
    "scott": _scott,
    "sqrt": _square_root,
    "stone": _stone,
    "sturges": _sturges,
}
