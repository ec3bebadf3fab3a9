"""Largest and smallest values, and bounds."""

from typing import Any

import numpy

from ..._array.classes import Array
from ..._array.convert import as_array, deliver
from ..._array.short_path import short_ternary
from ..._array.standard import NO_VALUE, clip_bound
from ..._array.ufuncs import DeviceUfunc, ufuncs
from ..common.operands import all_host_scalars
from ..ufunc_methods.reduce import reduce

__all__ = ["amax", "amin", "clip", "max", "min", "ptp"]

# NumPy does not export the ufunc behind `clip`. Its name here is that of its row in the table.
_clip_both = DeviceUfunc(numpy._core.umath.clip)  # type: ignore[attr-defined]
_clip_both.__name__ = "_clip"


def max(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    return reduce(ufuncs.maximum, a, axis, None, out, keepdims, initial, where)


def min(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    return reduce(ufuncs.minimum, a, axis, None, out, keepdims, initial, where)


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
    return ndarray_clip(as_array(a), low, high, out, **kwargs)


def ndarray_clip(a: Array, min: Any = None, max: Any = None, out: Any = None, **kwargs: Any) -> Any:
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


def ptp(a: Any, axis: Any = None, out: Any = None, keepdims: Any = False) -> Any:
    a = as_array(a)
    highest, lowest = (f(a, axis, None, keepdims) for f in (max, min))
    return deliver(ufuncs.subtract._array(highest, lowest), out, "same_kind")


amax, amin = max, min
