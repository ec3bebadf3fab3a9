"""The device paths of `choice`, `permutation` and `shuffle`. They raise as `distributions` do.

In NumPy's stream, NumPy draws only the indices, and a device array's values stay where they are.
"""

import math
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, backend_for, copy_into
from ..._array.make import cast, copy_of, stored
from ..._array.wrapping import is_foreign
from ..._meta.dtypes import FLOAT64, UINT64
from ..._meta.layout import Shape, as_shape
from ..._meta.signals import HostData
from ..indexing.taking import take
from ..manipulation.shapes import reshape
from ..math import extrema, sums
from ..math.sums import cumsum
from ..sorting.searching import searchsorted
from ..sorting.sorts import argsort
from . import distributions
from .distributions import Stream, by_numpy

# To take a few distinct values from many, NumPy's time follows the few and a sort's the many.
_SPARSE_SAMPLE = 1024


def _population(stream: Stream, a: Any, axis: Any) -> tuple[Array | None, int]:
    """The array to take from, or None for the integers from 0, and how many there are."""
    if not isinstance(a, Array) or not a.ndim:
        stream.require_parallel()
    if isinstance(a, (int, numpy.integer, Array)) and not getattr(a, "ndim", 0):
        if numpy.result_type(getattr(a, "dtype", int)).kind not in "iu" or not 0 < a < 2**63:
            raise HostData
        return None, int(a)
    a = as_array(numpy.asarray(a) if is_foreign(a) else a)
    if not a.ndim or not a.size:
        raise HostData
    return a, a.shape[normalize_axis_index(axis, a.ndim)]


def _random_order(stream: Stream, count: int) -> Array:
    if not stream.parallel:
        return by_numpy(stream.host, "permutation", count)
    return argsort(distributions.integers(stream, 2**64, size=count, dtype=UINT64))


def permutation(stream: Stream, x: Any, axis: Any = 0) -> Array:
    values, count = _population(stream, x, axis)
    with backend_for(values).device:
        order = _random_order(stream, count)
    return order if values is None else take(values, order, axis, mode="clip")


def shuffle(stream: Stream, x: Any, axis: Any = 0) -> None:
    if type(x) is not ndarray or not x.ndim or not x._writeable:
        raise HostData
    copy_into(x, permutation(stream, x, axis))


def choice(
    stream: Stream,
    a: Any,
    size: Any = None,
    replace: Any = True,
    p: Any = None,
    axis: Any = 0,
    shuffle: Any = True,
) -> Array:
    shape = None if size is None else as_shape(size)
    if shape == () or (shape is None and not isinstance(a, Array)):
        raise HostData
    with backend_for(a, p).device:
        values, count = _population(stream, a, axis)
        try:
            indices = _chosen(stream, count, shape, replace, p)
        except HostData:
            if values is None:
                raise
            options = {} if shuffle else {"shuffle": False}
            indices = by_numpy(stream.host, "choice", count, size, replace, p, **options)
    return indices if values is None else take(values, indices, axis, mode="clip")


def _chosen(stream: Stream, count: int, shape: Shape | None, replace: Any, p: Any) -> Array:
    """Indices below `count`, in random order."""
    stream.require_parallel()
    if not shape or not (wanted := math.prod(shape)):
        raise HostData
    if p is None and replace:
        return distributions.integers(stream, count, size=shape)
    if p is None:
        if not wanted <= count <= wanted * _SPARSE_SAMPLE:
            raise HostData
        order = _random_order(stream, count)
    elif replace:
        totals = cumsum(_probabilities(p, count, 1))
        return searchsorted(totals / take(totals, -1), distributions.random(stream, shape), "right")
    else:
        # The first to finish, in a race of exponential times whose rates are the probabilities.
        p = _probabilities(p, count, wanted)
        order = argsort(distributions.standard_exponential(stream, count) / p)
    return reshape(copy_of(order[:wanted]), shape)


def _probabilities(p: Any, count: int, least_positive: int) -> Array:
    p = as_array(numpy.asarray(p) if is_foreign(p) else p)
    if p.shape != (count,) or p.dtype.kind == "c" or not p._storage.backend.has_float64:
        raise HostData
    tolerance = math.sqrt(numpy.finfo(p.dtype if p.dtype.kind == "f" else FLOAT64).eps)
    p = stored(cast(p, FLOAT64))
    total, least, positive = sums.sum(p), extrema.min(p), sums.sum(p > 0)
    if not abs(float(total) - 1) <= tolerance or float(least) < 0:
        raise HostData
    if int(positive) < least_positive:
        raise HostData
    return abs(p)  # -0.0 would win the race
