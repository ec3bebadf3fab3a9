"""The innermost steps of the host path. Where there is a compiler, `primitives.pyx` has them.

The C checks no type, so each must be given a true NumPy array.
"""

from typing import Any

import numpy

new_instance: Any = object.__new__


def element_count(host: numpy.ndarray) -> int:
    return host.size


def rank_of(host: numpy.ndarray) -> int:
    return host.ndim


def extent_of(host: numpy.ndarray, axis: int) -> int:
    return host.shape[axis]


def have_same_shape(first: numpy.ndarray, second: numpy.ndarray) -> bool:
    return first.shape == second.shape


def base_of(host: numpy.ndarray) -> Any:
    return host.base


def dtype_of(host: numpy.ndarray) -> Any:
    return host.dtype


def is_numeric(host: numpy.ndarray) -> bool:
    """Whether its dtype is one that lives on a device."""
    return host.dtype.char in "?bBhHiIlLqQefdFD" and host.dtype.isnative


def slice_range(cut: slice, extent: int) -> tuple[int, int, int]:
    """The start, the step and the length."""
    picked = range(extent)[cut]
    return picked.start, picked.step, len(picked)


def address_of(host: numpy.ndarray) -> int:
    return host.__array_interface__["data"][0]
