"""Estimates of spectra, from windowed segments of a signal."""

import math
import numbers
from typing import Any

import numpy
import scipy.signal
from numpy.lib.array_utils import normalize_axis_index

from ...._array.classes import Array
from ...._array.complex_parts import squared_magnitude
from ...._array.convert import as_array
from ...._array.make import cast, counting, stored
from ...._array.work import is_array
from ...._meta.dtypes import FLOAT64, real_dtype
from ...indexing.stride_tricks import sliding_window_view
from ...manipulation.shapes import moveaxis
from ...math import sums
from ...math.complex_numbers import angle
from ...math.differences import unwrap
from ...statistics.moments import mean
from ...statistics.quantiles import median
from ..fft.fourier import FFT, RFFT, transformed
from ..inputs import are_finite, beside, cut, on_host, require

_USUAL_SEGMENT = 256


def _window_of(window: Any, length: Any, most: int) -> numpy.ndarray:
    if isinstance(window, (str, tuple)):
        length = _USUAL_SEGMENT if length is None else int(length)
        require(0 < length <= most)
        return scipy.signal.get_window(window, length)
    values = on_host(window)
    require(values.ndim == 1 and values.dtype.kind in "iuf" and 0 < len(values) <= most)
    require(length is None or length == len(values))
    return values.astype(float)


def _detrended(segments: Array, trend: Any) -> Array:
    if trend is False or trend is None:
        return segments
    require(trend in ("constant", "linear"))
    n, level = segments.shape[-1], mean(segments, -1, keepdims=True)
    if trend == "constant" or n == 1:
        return segments - level
    centred = counting(segments._storage.backend, (n,), (1,)) - (n - 1) / 2
    ramp = cast(centred, real_dtype(segments.dtype))
    slope = sums.sum((segments - level) * ramp, -1, keepdims=True) * (12 / (n * (n * n - 1)))
    return segments - level - slope * ramp


class _Segments:
    """The scaled spectra of a signal's segments: (other axes, segment, frequency)."""

    def __init__(
        self,
        x: Array,
        fs: Any,
        window: numpy.ndarray,
        overlap: Any,
        nfft: Any,
        trend: Any,
        is_one_sided: bool,
        scaling: Any,
        axis: int,
    ) -> None:
        self.hop, self.nfft = len(window) - int(overlap), len(window) if nfft is None else int(nfft)
        require(x.size and self.hop > 0 and self.nfft >= len(window))
        require(isinstance(fs, numbers.Real) and float(fs) > 0)
        power = {"density": fs * (window @ window), "spectrum": window.sum() ** 2}[scaling]
        require(0 < power < math.inf)
        self.dtype = numpy.result_type(x.dtype, numpy.complex64)
        self._is_one_sided = is_one_sided
        spacing = numpy.fft.rfftfreq if is_one_sided else numpy.fft.fftfreq
        self.frequencies = beside(x, spacing(self.nfft, 1 / fs))

        x = stored(x if x.dtype.char in "fdFD" else cast(x, FLOAT64))
        require(trend != "linear" or are_finite(x))  # SciPy's fit refuses others
        segments = sliding_window_view(moveaxis(x, axis, -1), len(window), -1)[..., :: self.hop, :]
        weights = as_array(window / math.sqrt(power), real_dtype(x.dtype), x._storage.backend)
        kind, lengths = RFFT if is_one_sided else FFT, {x.ndim: self.nfft}
        self.spectra = transformed(_detrended(segments, trend) * weights, kind, lengths)

    def folded(self, power: Array) -> Array:
        """With the power of the negative frequencies, if those are left out."""
        if self._is_one_sided:
            bins = counting(power._storage.backend, power.shape[-1:], (1,))
            power = power * cast(1 + ((bins > 0) & (2 * bins < self.nfft)), power.dtype)
        return cast(power, real_dtype(self.dtype))


def _median_of_exponentials(count: int) -> float:
    """What the median of that many periodograms is expected to be, where their mean is 1."""
    terms = numpy.arange(1, 2 * ((count - 1) // 2) + 2)
    return float((numpy.where(terms % 2, 1, -1) / terms).sum())


def welch(
    x: Any,
    fs: Any = 1.0,
    window: Any = "hann_periodic",
    nperseg: Any = None,
    noverlap: Any = None,
    nfft: Any = None,
    detrend: Any = "constant",
    return_onesided: Any = True,
    scaling: Any = "density",
    axis: Any = -1,
    average: Any = "mean",
) -> tuple[Array, Array]:
    x = as_array(x)
    require(average in ("mean", "median"))
    axis = normalize_axis_index(axis, x.ndim)
    window = _window_of(window, nperseg, x.shape[axis])
    overlap = len(window) // 2 if noverlap is None else noverlap
    is_one_sided = bool(return_onesided) and x.dtype.kind != "c"
    segments = _Segments(x, fs, window, overlap, nfft, detrend, is_one_sided, scaling, axis)
    spectra = segments.spectra
    if spectra.shape[-2] == 1:
        power = squared_magnitude(spectra[..., 0, :])
    elif average == "mean":
        power = mean(squared_magnitude(spectra), -2)
    else:
        power = median(squared_magnitude(spectra), -2) / _median_of_exponentials(spectra.shape[-2])
    return segments.frequencies, moveaxis(segments.folded(power), -1, axis)


def periodogram(
    x: Any,
    fs: Any = 1.0,
    window: Any = "boxcar",
    nfft: Any = None,
    detrend: Any = "constant",
    return_onesided: Any = True,
    scaling: Any = "density",
    axis: Any = -1,
) -> tuple[Array, Array]:
    x = as_array(x)
    axis = normalize_axis_index(axis, x.ndim)
    require(nfft is None or nfft > 0)
    x, window = cut(x, axis, nfft), "boxcar" if window is None else window
    return welch(x, fs, window, x.shape[axis], 0, nfft, detrend, return_onesided, scaling, axis)


def spectrogram(
    x: Any,
    fs: Any = 1.0,
    window: Any = ("tukey_periodic", 0.25),
    nperseg: Any = None,
    noverlap: Any = None,
    nfft: Any = None,
    detrend: Any = "constant",
    return_onesided: Any = True,
    scaling: Any = "density",
    axis: Any = -1,
    mode: Any = "psd",
) -> tuple[Array, Array, Array]:
    require(is_array(x) and mode in ("psd", "complex", "magnitude", "angle", "phase"))
    require(not (return_onesided and x.dtype.kind == "c"))  # SciPy warns
    x, axis = as_array(x), normalize_axis_index(axis, x.ndim)
    window = _window_of(window, nperseg, x.shape[axis])
    overlap = len(window) // 8 if noverlap is None else noverlap
    segments = _Segments(x, fs, window, overlap, nfft, detrend, return_onesided, scaling, axis)
    if mode == "psd":
        values = segments.folded(squared_magnitude(segments.spectra))
    else:
        values = cast(segments.spectra, segments.dtype)
    if mode == "magnitude":
        values = abs(values)
    elif mode in ("angle", "phase"):
        values = angle(values) if mode == "angle" else unwrap(angle(values))
    centres = len(window) / 2 + segments.hop * numpy.arange(values.shape[-2])
    return segments.frequencies, beside(x, centres / float(fs)), moveaxis(values, -1, axis)
