"""Window functions, and the two special functions that filters are designed with."""

import math
from collections.abc import Callable
from typing import Any

import numpy

from .._array.classes import Array
from .._array.convert import as_array, device_dtype
from .._array.dispatch import implements
from .._array.elementwise import compute
from .._array.make import array_or_scalar
from .._array.ufuncs import ufuncs
from .._meta.dtypes import FLOAT64
from .._meta.operations import typed
from .creation import ones
from .operands import as_value, leave_host_scalars_to_numpy
from .ranges import arange


@implements
def sinc(x: Any) -> Any:
    leave_host_scalars_to_numpy(x)
    x = as_value(x)
    dtype = numpy.result_type(x.dtype, math.pi)
    return array_or_scalar(compute(x._storage.backend, typed("_sinc", (dtype,), dtype), [x]))


@implements
def i0(x: Any) -> Array:
    x = as_array(x)
    if x.dtype.kind == "c":
        raise TypeError("i0 not supported for complex values")
    dtype = x.dtype if x.dtype.kind == "f" else FLOAT64
    return compute(x._storage.backend, typed("_i0", (dtype,), dtype), [x])


def _window(M: Any, profile: Callable[[Array], Array]) -> Array:
    """`profile` at `M` points that run evenly from -1 to 1."""
    device_dtype(numpy.asarray(M).dtype)  # a long double makes a window of long doubles
    length = float(M)
    if length <= 1:
        return ones(int(length == 1))
    return profile(arange(1 - length, length, 2.0) / (length - 1))


@implements
def bartlett(M: int) -> Array:
    return _window(M, lambda t: 1 - abs(t))


@implements
def hanning(M: int) -> Array:
    return _window(M, lambda t: 0.5 + 0.5 * ufuncs.cos(math.pi * t))


@implements
def hamming(M: int) -> Array:
    return _window(M, lambda t: 0.54 + 0.46 * ufuncs.cos(math.pi * t))


@implements
def blackman(M: int) -> Array:
    return _window(
        M, lambda t: 0.42 + 0.5 * ufuncs.cos(math.pi * t) + 0.08 * ufuncs.cos(math.tau * t)
    )


@implements
def kaiser(M: int, beta: float) -> Array:
    shape = numpy.float64(beta)
    return _window(M, lambda t: i0(shape * ufuncs.sqrt(1 - t * t)) / i0(shape))
