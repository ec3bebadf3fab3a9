"""Elementwise functions that are not ufuncs."""

import operator
from typing import Any

import numpy

from .._array.classes import Array
from .._array.convert import as_array, deliver, device_dtype
from .._array.dispatch import implements
from .._array.elementwise import as_operands, choose, common_dtype, compute
from .._array.make import cast, copy_of, laid_out
from .._array.short_path import short_ternary
from .._array.standard import clip_bound
from .._array.ufuncs import DeviceUfunc, ufuncs
from .._meta.dtypes import FLOAT16, FLOAT64, DType, real_dtype
from .._meta.layout import dense_like
from .._meta.operations import typed
from .compaction import nonzero
from .operands import all_host_scalars
from .reducing import NO_VALUE

# NumPy does not export the ufunc behind `clip`. Its name here is that of its row in the table.
_clip_both = DeviceUfunc(numpy._core.umath.clip)  # type: ignore[attr-defined]
_clip_both.__name__ = "_clip"


def complex_of(real: Any, imag: Any, dtype: DType) -> Array:
    """The complex array with these parts; `real + 1j * imag` would turn infinities into NaN."""
    backend, operands = as_operands([real, imag])
    return compute(backend, typed("_complex", (real_dtype(dtype),) * 2, dtype), operands)


def parts_of(z: Array) -> tuple[Array, Array]:
    """The real and imaginary parts as values, which fuse with `z` where views of it cannot."""
    operations = (typed(name, (z.dtype,), real_dtype(z.dtype)) for name in ("_real", "_imag"))
    real, imag = (compute(z._storage.backend, operation, [z]) for operation in operations)
    return real, imag


@implements
def where(condition: Any, x: Any = NO_VALUE, y: Any = NO_VALUE, /) -> Any:
    if (result := short_ternary("_where", condition, x, y)) is not None:
        return result
    if x is NO_VALUE and y is NO_VALUE:
        return nonzero(condition)
    if x is NO_VALUE or y is NO_VALUE:
        raise ValueError("either both or neither of x and y should be given")
    _, (condition, x, y) = as_operands([condition, x, y])
    dtype = device_dtype(common_dtype(x, y))
    # Whether a Python integer out of range wraps or raises depends on NumPy's version.
    x, y = (v if isinstance(v, Array) else numpy.where(True, v, dtype.type(0))[()] for v in (x, y))
    return choose(condition, x, y, dtype)


@implements
def clip(
    a: Any,
    min: Any = NO_VALUE,
    max: Any = NO_VALUE,
    out: Any = None,
    *,
    a_min: Any = NO_VALUE,
    a_max: Any = NO_VALUE,
    **kwargs: Any,
) -> Any:
    low, high = clip_bound(min, a_min), clip_bound(max, a_max)
    if out is None and all_host_scalars(a, low, high):
        return numpy.clip(a, low, high, **kwargs)
    return _clip_method(as_array(a), low, high, out, **kwargs)


@implements("ndarray.clip")
def _clip_method(a: Array, min: Any = None, max: Any = None, out: Any = None, **kwargs: Any) -> Any:
    if out is None and not kwargs and (result := short_ternary("_clip", a, min, max)) is not None:
        return deliver(result)
    if a.dtype.kind in "iu":
        # A Python integer beyond the dtype's range is no bound at all.
        limits = numpy.iinfo(a.dtype)
        min = None if min.__class__ is int and min <= limits.min else min
        max = None if max.__class__ is int and max >= limits.max else max
    if min is None and max is None:
        return ufuncs.positive._apply(a, out=out, **kwargs)
    if min is None or max is None:
        bound, function = (max, ufuncs.minimum) if min is None else (min, ufuncs.maximum)
        return function._apply(a, bound, out=out, **kwargs)
    return _clip_both._apply(a, min, max, out=out, **kwargs)


@implements("round", "around", "ndarray.round")
def round(a: Any, decimals: int = 0, out: Any = None) -> Any:
    if out is None and all_host_scalars(a):
        return numpy.round(a, decimals)
    a, decimals = as_array(a), operator.index(decimals)
    if a.dtype.kind == "c":
        real, imag = (_rounded(part, decimals) for part in parts_of(a))
        return deliver(complex_of(real, imag, a.dtype), out, "same_kind")
    result = _rounded(a, decimals)
    if decimals < 0 or (decimals > 0 and a.dtype.kind == "f"):  # NumPy's order where it scales
        result = laid_out(result, dense_like(a._layout, result.dtype, "A"))
    return deliver(result, out, "same_kind")


def _rounded(a: Array, decimals: int) -> Array:
    if a.dtype.kind in "iu" and decimals >= 0:
        return copy_of(a)
    if a.dtype.kind == "b" and decimals:
        raise TypeError("a boolean array can only be rounded to 0 decimals")
    if not decimals:
        return ufuncs.rint._array(cast(a, FLOAT16) if a.dtype.kind == "b" else a)
    with numpy.errstate(over="ignore"):
        scale = float(FLOAT64.type(10) ** abs(decimals))
    scale_up, scale_down = (ufuncs.multiply, ufuncs.divide)[:: 1 if decimals > 0 else -1]
    whole = ufuncs.rint._array(scale_up._array(a, scale))
    return cast(scale_down._array(whole, scale), a.dtype)


@implements("ndarray.conj", "ndarray.conjugate")
def _conjugate_method(a: Array, out: Any = None, /) -> Any:
    if a.dtype.kind != "c" and out is None:
        return a
    return ufuncs.conjugate._apply(a, out=out)
