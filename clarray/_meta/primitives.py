"""The innermost steps of a statement. Where there is a compiler, `primitives.pyx` has them.

The C checks no type, so each `host` must be a true NumPy array.
"""

import struct
import weakref
from typing import Any

import numpy

new_instance: Any = object.__new__
weak_reference: Any = weakref.ref
bit_length = int.bit_length
pack_long = struct.Struct("q").pack


def pack_indices(values: list[int], are_wide: bool) -> bytes:
    """In 64 bits each, or else wrapped to 32, and padded to a multiple of 64."""
    if are_wide:
        return struct.pack(f"{len(values)}q", *values)
    return struct.pack(f"{len(values)}I0q", *[x & 0xFFFFFFFF for x in values])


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
