"""The parts and the angle of complex numbers."""

import math
from typing import Any

import numpy

from ..._array.classes import Array
from ..._array.complex_parts import part_view, parts_of
from ..._array.convert import as_array
from ..._array.make import array_or_scalar, constant
from ..._array.ufuncs import ufuncs
from ..._meta.layout import dense_like
from ..._meta.signals import Foreign
from ..common.operands import leave_host_scalars_to_numpy, same_kind
from ..creation.from_data import asanyarray
from ..logic import truth

__all__ = ["angle", "imag", "real", "real_if_close"]


def real(val: Any) -> Any:
    if isinstance(val, (int, float, complex, numpy.generic)):
        return val.real
    val = as_array(val)
    return same_kind(part_view(val, 0), val) if val.dtype.kind == "c" else val


def imag(val: Any) -> Any:
    if isinstance(val, (int, float, complex, numpy.generic)):
        return val.imag
    val = as_array(val)
    if val.dtype.kind == "c":
        return same_kind(part_view(val, 1), val)
    zeros = constant(val._storage.backend, dense_like(val._layout, val.dtype, "A"), 0)
    zeros._writeable = False
    return same_kind(zeros, val)


def angle(z: Any, deg: bool = False) -> Any:
    leave_host_scalars_to_numpy(z)
    z = as_array(z)
    across, up = parts_of(z) if z.dtype.kind == "c" else (z, 0)
    radians = ufuncs.arctan2._array(up, across)
    return array_or_scalar(ufuncs.multiply._array(radians, 180 / math.pi) if deg else radians)


def real_if_close(a: Any, tol: float = 100) -> Any:
    a = asanyarray(a)
    if not isinstance(a, Array):
        raise Foreign
    if a.dtype.kind != "c":
        return a
    bound = numpy.finfo(a.dtype).eps * tol if tol > 1 else tol
    return real(a) if truth.all(abs(parts_of(a)[1]) < bound) else a
