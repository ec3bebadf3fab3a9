"""The device paths of `scipy.fft`.

`overwrite_x` is a permission, which is not used, and `workers` counts the host's threads.
"""

from .cosines import dct, dctn, dst, dstn, idct, idctn, idst, idstn
from .fourier import (
    fft,
    fft2,
    fftn,
    hfft,
    hfft2,
    hfftn,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    ihfft2,
    ihfftn,
    irfft,
    irfft2,
    irfftn,
    rfft,
    rfft2,
    rfftn,
)
from .frequencies import fftfreq, fftshift, ifftshift, rfftfreq

__all__ = ["dct", "dctn", "dst", "dstn", "idct", "idctn", "idst", "idstn"]
__all__ += ["fft", "fft2", "fftn", "ifft", "ifft2", "ifftn"]
__all__ += ["hfft", "hfft2", "hfftn", "ihfft", "ihfft2", "ihfftn"]
__all__ += ["fftfreq", "fftshift", "ifftshift", "rfftfreq"]
__all__ += ["irfft", "irfft2", "irfftn", "rfft", "rfft2", "rfftn"]
