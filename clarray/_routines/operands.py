"""Operands of routines that are written as plain arithmetic."""

from typing import Any

from .._array.classes import Array, scalar
from .._array.convert import HostData, as_array
from .._array.make import as_scalar
from .elementwise import all_host_scalars


def as_value(x: Any) -> Array:
    """`x` on the device, where operators and ufuncs keep it even if users get host scalars."""
    x = as_array(x)
    return x if x.ndim or isinstance(x, scalar) else as_scalar(x)


def leave_host_scalars_to_numpy(*values: Any) -> None:
    """Hand over an elementwise call that has no array among its arguments."""
    if all_host_scalars(*values):
        raise HostData
