"""What is done by editing a signal's spectrum: the analytic signal, and a new number of samples."""

import operator
from typing import Any

import numpy
import scipy.signal
from numpy.lib.array_utils import normalize_axis_index

from ...._array.classes import Array
from ...._array.convert import as_array, copy_into
from ...._array.elementwise import choose
from ...._array.make import constant, contiguous, counting
from ...._array.work import is_array
from ...._meta.dtypes import real_dtype
from ...._meta.layout import dense
from ...manipulation.shapes import moveaxis
from ..fft.fourier import FFT, IFFT, IRFFT, RFFT, transformed
from ..inputs import beside, inexact, on_host, require


def _bins(spectrum: Array) -> Array:
    return counting(spectrum._storage.backend, spectrum.shape[-1:], (1,))


def hilbert(x: Any, N: Any = None, axis: Any = -1) -> Array:
    x = moveaxis(inexact(x), axis, -1)
    n = x.shape[-1] if N is None else operator.index(N)
    require(x.dtype.kind == "f" and x.size and n > 0)
    lengths = {x.ndim - 1: n}
    half = transformed(x, RFFT, lengths)
    # The transform back pads the negative frequencies with zeros.
    half = choose((_bins(half) == 0) | (2 * _bins(half) == n), half, half + half)
    return contiguous(moveaxis(transformed(half, IFFT, lengths), -1, axis))


def _weights(window: Any, n: int) -> numpy.ndarray:
    """In the order of a transform's bins."""
    if callable(window):
        weights = on_host(window(numpy.fft.fftfreq(n)))
    elif is_array(window):
        weights = on_host(window)
    else:
        weights = numpy.fft.fftshift(scipy.signal.get_window(window, n))
    require(weights.shape == (n,) and weights.dtype.kind == "f")
    return weights


def _of_real_signal(x: Array, num: int, weights: numpy.ndarray | None) -> Array:
    n, last = x.shape[-1], x.ndim - 1
    shorter = min(n, num)
    half = transformed(x, RFFT, {last: n}, "forward")[..., : shorter // 2 + 1]
    if weights is not None:
        bins = numpy.arange(half.shape[-1])
        folded = (weights[bins] + weights[-bins]) / 2
        half = half * as_array(folded, real_dtype(half.dtype), x._storage.backend)
    # The shorter signal's last bin stands for two of the longer one's.
    if shorter % 2 == 0 and num != n:
        half = choose(2 * _bins(half) == shorter, half * (2 if num < n else 0.5), half)
    return transformed(half, IRFFT, {last: num}, "forward")


def _of_spectrum(spectrum: Array, num: int) -> Array:
    n, backend = spectrum.shape[-1], spectrum._storage.backend
    shorter = min(n, num)
    middle, negative = shorter // 2, (shorter - 1) // 2
    edited = constant(backend, dense(spectrum.dtype, (*spectrum.shape[:-1], num)), 0)
    copy_into(edited[..., : middle + 1], spectrum[..., : middle + 1])
    copy_into(edited[..., num - negative :], spectrum[..., n - negative :])
    if shorter % 2 == 0 and num < n:
        copy_into(edited[..., middle], spectrum[..., middle] + spectrum[..., n - middle])
    elif shorter % 2 == 0 and num > n:
        for position in (middle, num - middle):
            copy_into(edited[..., position], spectrum[..., middle] / 2)
    return transformed(edited * (1 / n), IFFT, {spectrum.ndim - 1: num}, "forward")


def resample(
    x: Any, num: Any, t: Any = None, axis: Any = 0, window: Any = None, domain: Any = "time"
) -> Any:
    x = as_array(x)
    require(isinstance(num, (int, numpy.integer)) and isinstance(axis, (int, numpy.integer)))
    require(num > 0 and -x.ndim <= axis < x.ndim and x.size and x.shape[axis] > 1)
    require(domain == "time" or (domain == "freq" and x.dtype.char in "fdFD"))
    axis, num, n = normalize_axis_index(axis, x.ndim), int(num), x.shape[axis]
    x, weights = moveaxis(inexact(x), axis, -1), None if window is None else _weights(window, n)
    if domain == "time" and x.dtype.kind == "f":
        result = _of_real_signal(x, num, weights)
    else:
        spectrum = transformed(x, FFT, {x.ndim - 1: n}) if domain == "time" else x
        result = _of_spectrum(spectrum if weights is None else spectrum * weights, num)
    result = moveaxis(contiguous(result), -1, axis)
    if t is None:
        return result
    start, second = on_host(t[:2])
    return result, beside(x, start + (second - start) * (n / num) * numpy.arange(num))
