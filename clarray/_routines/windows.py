"""Window functions."""

import math
from collections.abc import Callable
from typing import Any

import numpy

from .._array.classes import Array
from .._array.convert import device_dtype
from .._array.ufuncs import ufuncs
from .creation.filled import ones
from .creation.ranges import arange
from .math.special_functions import i0

__all__ = ["bartlett", "blackman", "hamming", "hanning", "kaiser"]


def _window(M: Any, profile: Callable[[Array], Array]) -> Array:
    """`profile` at `M` points that run evenly from -1 to 1."""
    device_dtype(numpy.asarray(M).dtype)  # a long double makes a window of long doubles
    length = float(M)
    if length <= 1:
        return ones(int(length == 1))
    return profile(arange(1 - length, length, 2.0) / (length - 1))


def bartlett(M: int) -> Any:
    return _window(M, lambda t: 1 - abs(t))


def hanning(M: int) -> Any:
    return _window(M, lambda t: 0.5 + 0.5 * ufuncs.cos(math.pi * t))


def hamming(M: int) -> Any:
    return _window(M, lambda t: 0.54 + 0.46 * ufuncs.cos(math.pi * t))


def blackman(M: int) -> Any:
    return _window(
        M, lambda t: 0.42 + 0.5 * ufuncs.cos(math.pi * t) + 0.08 * ufuncs.cos(math.tau * t)
    )


def kaiser(M: int, beta: float) -> Any:
    shape = numpy.float64(beta)
    return _window(M, lambda t: i0(shape * ufuncs.sqrt(1 - t * t)) / i0(shape))
