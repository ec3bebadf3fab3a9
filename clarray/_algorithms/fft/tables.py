"""The constant factors of transforms: computed with spare precision, and kept on the device."""

from collections import OrderedDict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy

from ..._array.classes import ndarray
from ..._array.make import from_host
from ..._meta.dtypes import DType
from ..._runtime.devices import lock
from .factors import convolution_length, specialised_radices

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

MAX_TABLES = 256
MAX_BYTES = 2**28

_tables: OrderedDict[tuple[Any, ...], ndarray] = OrderedDict()


def table(
    backend: "Backend", dtype: DType, compute: Callable[[int], numpy.ndarray], length: int
) -> ndarray:
    """`compute(length)` on the device. The least recently used tables make room for it."""
    key = backend, dtype, compute, length
    with lock:
        if key in _tables:
            _tables.move_to_end(key)
            return _tables[key]
        made = from_host(backend, compute(length).astype(dtype))
        if made.nbytes <= MAX_BYTES:
            _tables[key] = made
        while len(_tables) > MAX_TABLES or sum(x.nbytes for x in _tables.values()) > MAX_BYTES:
            _tables.popitem(last=False)
        return made


def _root_powers(powers: numpy.ndarray, order: int, real: Any = numpy.longdouble) -> numpy.ndarray:
    """`exp(-2j * pi * powers / order)`. Whole quarter turns are taken out exactly, in integers."""
    quarters = (8 * powers + order) // (2 * order)
    angles = (4 * powers - quarters * order).astype(real) / order * numpy.arccos(real(0))
    return numpy.exp(-1j * angles) * numpy.array([1, -1j, -1, 1j])[quarters % 4]


def roots(length: int) -> numpy.ndarray:
    return _root_powers(numpy.arange(length), length)


def roots_and_twiddles(length: int) -> numpy.ndarray:
    """What kernels/fft/stage.cl reads."""
    parts, span = [roots(length)], 1
    for radix in specialised_radices(length):
        powers = numpy.outer(numpy.arange(1, radix), numpy.arange(span))
        span *= radix
        parts.append(_root_powers(powers.ravel(), span))
    return numpy.concatenate(parts)


def fine_bits(order: int) -> int:
    return order.bit_length() // 2


def turns(order: int) -> numpy.ndarray:
    """The fine and the coarse table of `turn` in kernels/fft/lines.cl."""
    count = 1 << fine_bits(order)
    fine = numpy.expm1(-2j * numpy.pi * (numpy.arange(count) / order))
    return numpy.concatenate([fine, _root_powers(numpy.arange(0, order, count), order)])


def chirp(length: int) -> numpy.ndarray:
    """`exp(1j * pi * k**2 / length)`."""
    # The one table that can be long, so it does without the slow extended precision.
    return _root_powers(-(numpy.arange(length) ** 2) % (2 * length), 2 * length, numpy.float64)


def chirp_spectrum(length: int) -> numpy.ndarray:
    """The factor that convolves with the chirp, the inverse transform's 1/n included."""
    wrapped = numpy.zeros(convolution_length(length), complex)
    wrapped[:length] = chirp(length)
    wrapped[:-length:-1] = wrapped[1:length]
    return numpy.fft.fft(wrapped, norm="forward")
