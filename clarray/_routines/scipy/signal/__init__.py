"""The device paths of `scipy.signal`."""

from .planes import convolve2d, correlate2d

__all__ = ["convolve2d", "correlate2d"]
