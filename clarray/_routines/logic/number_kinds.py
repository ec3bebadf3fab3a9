"""Telling real, complex and infinite values apart."""

import math
from typing import Any

from ..._array.complex_parts import parts_of
from ..._array.convert import as_array
from ..._array.make import array_or_scalar, constant
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import BOOL
from ..._meta.layout import dense_like
from ..common.operands import leave_host_scalars_to_numpy

__all__ = ["iscomplex", "isneginf", "isposinf", "isreal"]


def _has_imaginary_part(x: Any, answer: bool) -> Any:
    leave_host_scalars_to_numpy(x)
    x = as_array(x)
    if x.dtype.kind != "c":
        layout = dense_like(x._layout, BOOL, "C" if answer else "A")
        return array_or_scalar(constant(x._storage.backend, layout, not answer))
    return array_or_scalar((ufuncs.not_equal if answer else ufuncs.equal)._array(parts_of(x)[1], 0))


def iscomplex(x: Any) -> Any:
    return _has_imaginary_part(x, True)


def isreal(x: Any) -> Any:
    return _has_imaginary_part(x, False)


def _equals_infinity(x: Any, infinity: float, out: Any) -> Any:
    leave_host_scalars_to_numpy(x, out)
    x = as_array(x)
    if x.dtype.kind == "c":
        raise TypeError(
            f"This operation is not supported for {x.dtype} values because it would be ambiguous."
        )
    return ufuncs.equal._apply(x, infinity, out=out)


def isposinf(x: Any, out: Any = None) -> Any:
    return _equals_infinity(x, math.inf, out)


def isneginf(x: Any, out: Any = None) -> Any:
    return _equals_infinity(x, -math.inf, out)
