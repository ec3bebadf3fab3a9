"""Functions that pass over NaN, or replace it. Their quantiles are in `statistics.quantiles`."""

import math
from typing import Any

import numpy

from .._algorithms.reducing import loop_dtype, reduced
from .._array import complex_parts
from .._array.classes import Array, ndarray
from .._array.complex_parts import complex_of, parts_of
from .._array.convert import as_array, check_cast, check_out, copy_into, deliver, device_dtype
from .._array.elementwise import as_mask, as_operands, choose, common_dtype
from .._array.make import array_or_scalar, cast, copy_of, laid_out
from .._array.standard import NO_VALUE
from .._array.ufuncs import DeviceUfunc, ufuncs
from .._array.wrapping import is_host_array
from .._meta.dtypes import INT64
from .._meta.layout import Shape, dense_like
from .._meta.signals import Foreign
from .._runtime.profiling import warn
from .common.axes import axes_of, with_axes_kept
from .common.operands import as_value, leave_host_scalars_to_numpy
from .logic import truth
from .manipulation.shapes import broadcast_to
from .math import sums
from .math.sums import cumprod, cumsum
from .sorting import searching
from .statistics import moments
from .ufunc_methods import reduce

__all__ = [
    "nan_to_num", "nanargmax", "nanargmin", "nancumprod", "nancumsum", "nanmax", "nanmean",
    "nanmin", "nanprod", "nanstd", "nansum", "nanvar",
]  # fmt: skip

_is_nan = ufuncs.isnan._array


def _can_hold_nan(a: Array) -> bool:
    return a.dtype.kind in "fc"


def _without_nan(a: Any, replacement: float) -> Array:
    a = as_array(a)
    if not _can_hold_nan(a):
        return a
    return laid_out(choose(_is_nan(a), replacement, a, a.dtype), dense_like(a._layout, a.dtype))


def nansum(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    return sums.sum(_without_nan(a, 0), axis, dtype, out, keepdims, initial, where)


def nanprod(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    return sums.prod(_without_nan(a, 1), axis, dtype, out, keepdims, initial, where)


def nancumsum(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> Any:
    return cumsum(_without_nan(a, 0), axis, dtype, out)


def nancumprod(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> Any:
    return cumprod(_without_nan(a, 1), axis, dtype, out)


def _extreme(function: DeviceUfunc, a: Any, axis: Any, out: Any, *options: Any) -> Any:
    a = as_array(a)
    result = reduce.reduce(function, a, axis, None, out, *options)
    if _can_hold_nan(a) and truth.any(_is_nan(result)):
        warn("All-NaN slice encountered")
    return result


def nanmax(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    return _extreme(ufuncs.fmax, a, axis, out, keepdims, initial, where)


def nanmin(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    return _extreme(ufuncs.fmin, a, axis, out, keepdims, initial, where)


def _candidates(a: Any, axis: int | None, loser: float) -> Array:
    """`a` with `loser` for NaN, once every slice is known to hold a number."""
    a = as_array(a)
    if _can_hold_nan(a) and a.size and truth.any(truth.all(_is_nan(a), axis)):
        raise ValueError("All-NaN slice encountered")
    return _without_nan(a, loser)


def nanargmax(a: Any, axis: int | None = None, out: Any = None, *, keepdims: Any = False) -> Any:
    return searching.argmax(_candidates(a, axis, -math.inf), axis, out, keepdims=keepdims)


def nanargmin(a: Any, axis: int | None = None, out: Any = None, *, keepdims: Any = False) -> Any:
    return searching.argmin(_candidates(a, axis, math.inf), axis, out, keepdims=keepdims)


class _Numbers:
    """The elements of `a` that count: those that `where` selects and that are not NaN."""

    def __init__(self, a: Array, axis: Any, dtype: Any, out: Any, where: Any) -> None:
        if out is not None:
            check_out(out)
        self._dtype = None if dtype is None else device_dtype(dtype)
        for name, wanted in (("dtype", self._dtype), ("out", getattr(out, "dtype", None))):
            if wanted is not None and wanted.kind not in "fc":
                raise TypeError(f"If a is inexact, then {name} must be inexact")
        self._a = a
        self._where = None
        if where is not True and where is not NO_VALUE:
            self._where = broadcast_to(as_mask(where, a._storage.backend), a.shape)
        self.axes: Shape = axes_of(axis, a.ndim)
        self.count = reduced(ufuncs.add, self._mask(), self.axes, INT64)

    def _mask(self) -> Array:
        # Made anew for each pass, since a mask that two kernels share would be stored.
        is_number = ufuncs.equal._array(self._a, self._a)
        if self._where is None:
            return is_number
        return ufuncs.logical_and._array(is_number, self._where)

    def total_over(self, values: Array, divisor: Array, out: Any = None) -> Array:
        """The sum of the `values` that count, per `divisor`. A wider `out` widens the sum."""
        dtype = loop_dtype(ufuncs.add, values.dtype, self._dtype, getattr(out, "dtype", None))
        total = reduced(ufuncs.add, choose(self._mask(), values, 0), self.axes, dtype)
        return moments.per_count(total, divisor)


def nanmean(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    *,
    where: Any = True,
) -> Any:
    a = as_array(a)
    if not _can_hold_nan(a):
        return moments.mean(a, axis, dtype, out, keepdims, where=where)
    numbers = _Numbers(a, axis, dtype, out, where)
    result = numbers.total_over(a, numbers.count, out)
    if not truth.all(numbers.count):
        warn("Mean of empty slice")
    return deliver(with_axes_kept(result, numbers.axes, keepdims), out)


def _variance(
    a: Array,
    axis: Any,
    dtype: Any,
    out: Any,
    ddof: Any,
    keepdims: Any,
    where: Any,
    mean: Any,
    correction: Any,
) -> Array:
    ddof = moments.ddof_or_correction(ddof, correction)
    numbers = _Numbers(a, axis, dtype, out, where)
    if mean is NO_VALUE or mean is None:
        mean = with_axes_kept(numbers.total_over(a, numbers.count), numbers.axes)
    freedom = ufuncs.subtract._array(numbers.count, ddof)
    result = numbers.total_over(
        complex_parts.squared_magnitude(cast(ufuncs.subtract._array(a, mean), a.dtype)),
        freedom,
        out,
    )
    if truth.any(freedom <= 0):
        warn("Degrees of freedom <= 0 for slice.")
        result = choose(freedom <= 0, numpy.nan, result)
    return with_axes_kept(result, numbers.axes, keepdims)


def nanvar(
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
    a, options = as_array(a), {"where": where, "mean": mean, "correction": correction}
    if not _can_hold_nan(a):
        return moments.var(a, axis, dtype, out, ddof, keepdims, **options)
    return deliver(_variance(a, axis, dtype, out, ddof, keepdims, **options), out)


def nanstd(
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
    a, options = as_array(a), {"where": where, "mean": mean, "correction": correction}
    if not _can_hold_nan(a):
        return moments.std(a, axis, dtype, out, ddof, keepdims, **options)
    variance = _variance(a, axis, dtype, out, ddof, keepdims, **options)
    return deliver(ufuncs.sqrt._array(variance), out)


def nan_to_num(
    x: Any, copy: bool | None = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Any:
    leave_host_scalars_to_numpy(x)
    if not copy and is_host_array(x):
        raise Foreign
    if copy is False and type(x) is not ndarray:
        raise ValueError("Unable to avoid copy while creating an array as requested.")
    x = as_array(x)
    if x.dtype.kind not in "fc":
        return array_or_scalar(copy_of(x)) if copy or not x.ndim else x
    if copy and not x._layout.is_dense():
        x = copy_of(x)  # a copy orders broadcast axes in another way than a ufunc
    parts = parts_of(x) if x.dtype.kind == "c" else (x,)
    finite = [_finite(as_value(part), nan, posinf, neginf) for part in parts]
    result = complex_of(finite[0], finite[1], x.dtype) if x.dtype.kind == "c" else finite[0]
    if result.shape != x.shape:
        raise ValueError(f"could not broadcast the replacements into shape {x.shape}")
    if not copy and type(x) is ndarray:
        copy_into(x, result)
        result = x if x.ndim else result
    return array_or_scalar(result)


def _finite(x: Array, nan: Any, posinf: Any, neginf: Any) -> Array:
    largest = numpy.finfo(x.dtype).max
    given = [nan, largest if posinf is None else posinf, -largest if neginf is None else neginf]
    _, (_, nan, posinf, neginf) = as_operands([x, *given])
    check_cast(common_dtype(x, nan, posinf, neginf), x.dtype, "same_kind")
    result = choose(x == -math.inf, neginf, x, x.dtype)
    return choose(x != x, nan, choose(x == math.inf, posinf, result, x.dtype), x.dtype)
