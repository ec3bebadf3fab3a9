"""Which side single values belong on: the device or the host."""

from typing import Any

import numpy

from .._array.classes import Array, scalar
from .._array.convert import PYTHON_SCALARS, as_array
from .._array.make import as_scalar
from .._meta.signals import HostData


def as_value(x: Any) -> Array:
    """`x` on the device, where operators and ufuncs keep it even if users get host scalars."""
    x = as_array(x)
    return x if x.ndim or isinstance(x, scalar) else as_scalar(x)


def host_value(x: Any) -> Any:
    """An argument that decides a size or an edge, and so is needed on the host."""
    return x._on_host()[()] if isinstance(x, Array) else x


def all_host_scalars(*values: Any) -> bool:
    return all(x is None or isinstance(x, (*PYTHON_SCALARS, numpy.generic)) for x in values)


def leave_host_scalars_to_numpy(*values: Any) -> None:
    """Hand over an elementwise call that has no array among its arguments."""
    if all_host_scalars(*values):
        raise HostData
