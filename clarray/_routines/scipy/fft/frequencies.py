"""The frequencies of a transform's bins, and their order: NumPy's functions."""

from typing import Any

from ...._array.classes import Array
from ... import fft
from ..inputs import require

fftshift, ifftshift = fft.fftshift, fft.ifftshift


def fftfreq(n: Any, d: Any = 1.0, *, xp: Any = None, device: Any = None) -> Array:
    require(xp is None and device is None)
    return fft.fftfreq(n, d)


def rfftfreq(n: Any, d: Any = 1.0, *, xp: Any = None, device: Any = None) -> Array:
    require(xp is None and device is None)
    return fft.rfftfreq(n, d)
