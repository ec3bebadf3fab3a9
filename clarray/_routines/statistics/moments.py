"""Means, variance and standard deviation: in one kernel, or else in NumPy's steps and dtypes."""

import functools
import math
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from ..._algorithms.reducing import (
    loop_dtype,
    plain_reducer,
    reduced,
    run_reducer,
    takes_one_kernel,
)
from ..._array.classes import Array
from ..._array.complex_parts import squared_magnitude
from ..._array.convert import as_array, as_arrays, deliver, device_dtype
from ..._array.elementwise import as_mask
from ..._array.make import array_or_scalar, cast, constant, copy_of, laid_out
from ..._array.precision import held
from ..._array.standard import NO_VALUE
from ..._array.ufuncs import ufuncs
from ..._engine.thresholds import thresholds
from ..._meta.dtypes import FLOAT16, FLOAT32, FLOAT64, INT64, DType
from ..._meta.layout import Layout, Shape, dense, dense_like
from ..._meta.reducers import Reducer
from ..._runtime.profiling import warn
from ..common.axes import axes_of, with_axes_kept
from ..logic import truth
from ..manipulation.shapes import broadcast_to, reshape, transpose
from ..math import sums

__all__ = ["average", "mean", "std", "var"]


def _count(a: Array, axes: Shape, where: Any) -> Any:
    if where is True:
        return numpy.int64(math.prod(a.shape[axis] for axis in axes))
    mask = broadcast_to(as_mask(where, a._storage.backend), a.shape)
    return reduced(ufuncs.add, mask, axes, INT64)


def _average(
    a: Array, axes: Shape, dtype: DType | None, where: Any, count: Any, out: Any = None
) -> Array:
    """`out` is not written, but its dtype takes part in choosing that of the sum."""
    dtype = loop_dtype(ufuncs.add, a.dtype, dtype, getattr(out, "dtype", None))
    total = reduced(ufuncs.add, a, axes, dtype, where=where)
    if dtype == FLOAT32 and not isinstance(count, Array) and count.is_integer() and count <= 2**24:
        count = int(count)  # the same quotient as through float64, in one step
    return per_count(total, count)


def per_count(total: Array, count: Any) -> Array:
    """The quotient in the dtype of `total`, through float64 on a device that has it."""
    if not total._storage.backend.has_float64 and total.dtype.kind in "fc":
        count = cast(count, FLOAT32) if isinstance(count, Array) else numpy.float32(count)
    quotient = cast(ufuncs.divide._array(total, count), total.dtype)
    return laid_out(quotient, dense_like(total._layout, total.dtype))


@functools.lru_cache(maxsize=1024)
def _averager(layout: Layout, axes: Shape, has_float64: bool) -> Reducer | None:
    """The reducer whose result is the mean, if there is one."""
    dtype = FLOAT64 if layout.dtype.kind in "biu" and has_float64 else layout.dtype
    reducer = plain_reducer(ufuncs.add, dtype, has_float64)
    if reducer is None or not reducer.can_divide:
        return None
    return reducer._replace(divisor=math.prod(layout.shape[axis] for axis in axes))


def _variance_in_one_pass(a: Array, axes: Shape, ddof: Any) -> Array | None:
    """None where NumPy's two passes serve. A small array takes those: they need no new build."""
    has_float64 = a._storage.backend.has_float64
    if a._layout.size <= thresholds.small or not has_float64 or ddof.__class__ is not int:
        return None
    averager = _averager(a._layout, axes, has_float64)
    if averager is None or not 0 <= ddof < averager.divisor or not takes_one_kernel(a, axes):
        return None
    reducer = Reducer("_moments", FLOAT64, averager.result, divisor=averager.divisor - ddof)
    return run_reducer(a, axes, reducer)


def _sum_dtype(a: Array, dtype: Any) -> DType | None:
    if dtype is not None:
        return device_dtype(dtype)
    return FLOAT64 if a.dtype.kind in "biu" else None


def mean(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    *,
    where: Any = True,
) -> Any:
    a, where = as_array(a), True if where is NO_VALUE else where
    axes = axes_of(axis, a._layout.ndim)
    if dtype is None and out is None and where is True and takes_one_kernel(a, axes):
        averager = _averager(a._layout, axes, a._storage.backend.has_float64)
        if averager is not None:
            return deliver(with_axes_kept(run_reducer(a, axes, averager), axes, keepdims))
    count = _count(a, axes, where)
    if where is True and not count:
        warn("Mean of empty slice")
    if dtype is None and a.dtype == FLOAT16:
        result = cast(_average(a, axes, FLOAT32, where, count), FLOAT16)
    else:
        result = _average(a, axes, _sum_dtype(a, dtype), where, count, out)
    return deliver(with_axes_kept(result, axes, keepdims), out)


def ddof_or_correction(ddof: Any, correction: Any) -> Any:
    """NumPy's name and the standard's for one argument."""
    if correction is NO_VALUE:
        return ddof
    if ddof != 0:
        raise ValueError("ddof and correction can't be provided simultaneously.")
    return correction


def _variance(
    a: Any, axis: Any, dtype: Any, ddof: Any, keepdims: Any, where: Any, mean: Any, correction: Any
) -> Array:
    ddof = ddof_or_correction(ddof, correction)
    a, where = as_array(a), True if where is NO_VALUE else where
    axes, has_mean = axes_of(axis, a.ndim), mean is not NO_VALUE and mean is not None
    is_plain = dtype is None and where is True and not has_mean
    if is_plain and (result := _variance_in_one_pass(a, axes, ddof)) is not None:
        return with_axes_kept(result, axes, keepdims)
    dtype = _sum_dtype(a, dtype)
    count = _count(a, axes, where)
    if where is True and ddof >= count:
        warn("Degrees of freedom <= 0 for slice")
    if not has_mean:
        mean = with_axes_kept(_average(a, axes, dtype, where, count), axes)
    # Two passes, as in NumPy: the sum of squares less the squared sum would cancel.
    squares = squared_magnitude(ufuncs.subtract._array(a, mean))
    result = _average(squares, axes, dtype, where, ufuncs.maximum(count - ddof, 0))
    return with_axes_kept(result, axes, keepdims)


def var(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: Any = False,
    *,
    where: Any = True,
    mean: Any = NO_VALUE,
    correction: Any = NO_VALUE,
) -> Any:
    return deliver(_variance(a, axis, dtype, ddof, keepdims, where, mean, correction), out)


def std(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: Any = False,
    *,
    where: Any = True,
    mean: Any = NO_VALUE,
    correction: Any = NO_VALUE,
) -> Any:
    variance = _variance(a, axis, dtype, ddof, keepdims, where, mean, correction)
    return deliver(cast(ufuncs.sqrt._array(variance), variance.dtype), out)


def average(
    a: Any, axis: Any = None, weights: Any = None, returned: bool = False, *, keepdims: Any = False
) -> Any:
    a = as_array(a) if weights is None else as_arrays(a, weights)[0]
    axes = None if axis is None else normalize_axis_tuple(axis, a.ndim, "axis")
    if weights is None:
        result = mean(a, axes, keepdims=keepdims)
        total = constant(a._storage.backend, dense(result.dtype, ()), a.size / (result.size or 1))
    else:
        weights = aligned_weights(as_array(weights, backend=a._storage.backend), a, axes)
        dtype = numpy.result_type(a.dtype, weights.dtype, *[FLOAT64] * (a.dtype.kind in "biu"))
        dtype = held(a._storage.backend, dtype)
        total = sums.sum(weights, axes, dtype, keepdims=keepdims)
        if not truth.all(total):
            raise ZeroDivisionError("Weights sum to zero, can't be normalized")
        products = ufuncs.multiply._array(cast(a, dtype), weights)
        result = sums.sum(products, axes, keepdims=keepdims) / total
    if not returned:
        return result
    return result, array_or_scalar(copy_of(broadcast_to(total, result.shape), order="C"))


def aligned_weights(weights: Array, a: Array, axes: Shape | None) -> Array:
    """Weights that are given for `axes` only, with their axes placed as in `a`."""
    if weights.shape == a.shape:
        return weights
    if axes is None:
        raise TypeError("Axis must be specified when shapes of a and weights differ.")
    if weights.shape != tuple(a.shape[axis] for axis in axes):
        raise ValueError(
            "Shape of weights must be consistent with shape of a along specified axis."
        )
    in_order = transpose(weights, [axes.index(axis) for axis in sorted(axes)])
    return reshape(in_order, [n if axis in axes else 1 for axis, n in enumerate(a.shape)])
