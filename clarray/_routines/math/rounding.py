"""Rounding to decimals, and towards zero."""

import operator
from typing import Any

import numpy

from ..._array.classes import Array
from ..._array.complex_parts import complex_of, parts_of
from ..._array.convert import as_array, deliver
from ..._array.make import cast, copy_of, laid_out
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import FLOAT16, FLOAT64
from ..._meta.layout import dense_like
from ..common.operands import all_host_scalars, leave_host_scalars_to_numpy

__all__ = ["around", "fix", "round"]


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


def fix(x: Any, out: Any = None) -> Any:
    leave_host_scalars_to_numpy(x, out)
    return ufuncs.trunc._apply(x, out=out)


around = round
