"""The device paths of `scipy.signal`. The design of filters and windows stays SciPy's."""

from .convolution import convolve, correlate, fftconvolve, oaconvolve
from .filters import filtfilt, lfilter, sosfilt, sosfiltfilt
from .planes import convolve2d, correlate2d
from .resampling import hilbert, resample
from .spectra import periodogram, spectrogram, welch

__all__ = ["convolve", "convolve2d", "correlate", "correlate2d", "fftconvolve", "oaconvolve"]
__all__ += ["filtfilt", "lfilter", "sosfilt", "sosfiltfilt"]
__all__ += ["hilbert", "periodogram", "resample", "spectrogram", "welch"]
