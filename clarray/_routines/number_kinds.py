"""Telling real, complex, whole and infinite values apart, and turning one kind into another."""

import math
from typing import Any

import numpy

from .._array.classes import Array, ndarray
from .._array.convert import as_array, check_cast, copy_into
from .._array.dispatch import implements
from .._array.elementwise import as_operands, choose, common_dtype
from .._array.make import array_or_scalar, constant, copy_of
from .._array.ufuncs import ufuncs
from .._array.wrapping import is_host_array
from .._meta.dtypes import BOOL
from .._meta.layout import dense_like
from .._meta.signals import Foreign
from . import reductions
from .conversion import real
from .creation import asanyarray
from .elementwise import complex_of, parts_of
from .operands import as_value, leave_host_scalars_to_numpy


def _has_imaginary_part(x: Any, answer: bool) -> Any:
    leave_host_scalars_to_numpy(x)
    x = as_array(x)
    if x.dtype.kind != "c":
        layout = dense_like(x._layout, BOOL, "C" if answer else "A")
        return array_or_scalar(constant(x._storage.backend, layout, not answer))
    return array_or_scalar((ufuncs.not_equal if answer else ufuncs.equal)._array(parts_of(x)[1], 0))


@implements
def iscomplex(x: Any) -> Any:
    return _has_imaginary_part(x, True)


@implements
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


@implements
def isposinf(x: Any, out: Any = None) -> Any:
    return _equals_infinity(x, math.inf, out)


@implements
def isneginf(x: Any, out: Any = None) -> Any:
    return _equals_infinity(x, -math.inf, out)


@implements
def fix(x: Any, out: Any = None) -> Any:
    leave_host_scalars_to_numpy(x, out)
    return ufuncs.trunc._apply(x, out=out)


@implements
def angle(z: Any, deg: bool = False) -> Any:
    leave_host_scalars_to_numpy(z)
    z = as_array(z)
    across, up = parts_of(z) if z.dtype.kind == "c" else (z, 0)
    radians = ufuncs.arctan2._array(up, across)
    return array_or_scalar(ufuncs.multiply._array(radians, 180 / math.pi) if deg else radians)


@implements
def real_if_close(a: Any, tol: float = 100) -> Any:
    a = asanyarray(a)
    if not isinstance(a, Array):
        raise Foreign
    if a.dtype.kind != "c":
        return a
    bound = numpy.finfo(a.dtype).eps * tol if tol > 1 else tol
    return real(a) if reductions.all(abs(parts_of(a)[1]) < bound) else a


@implements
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
