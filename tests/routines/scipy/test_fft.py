import numpy
import pytest

from tests.routines.scipy.support import agrees, is_scipys
from tests.support import sample

FOURIER = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
NORMS = [None, "ortho", "forward"]


def signal_for(name, shape, single=False):
    kinds = ("f4", "f8") if name in ("rfft", "ihfft") else ("c8", "c16")
    return sample(shape, kinds[not single])


@pytest.mark.parametrize("name", FOURIER)
def test_fourier_transforms(name):
    x = signal_for(name, (6, 7, 22))[:, ::-1, ::2]
    for norm in NORMS:
        agrees(f"fft.{name}", x, norm=norm, ulps=16)
    agrees(f"fft.{name}", x, 9, 0, workers=-1, overwrite_x=True, ulps=16)
    agrees(f"fft.{name}2", x, (4, 13), ulps=16)
    agrees(f"fft.{name}n", x, ulps=16)
    agrees(f"fft.{name}n", x, (-1, 5), (2, 0), "ortho", ulps=16)
    agrees(f"fft.{name}n", signal_for(name, (5, 37), single=True).T, ulps=16)


@pytest.mark.parametrize("dtype", ["?", "i2", "f2", "f4"])
def test_dtypes(dtype):
    for name in ("fft", "irfft", "dct"):
        agrees(f"fft.{name}", sample(12, dtype), ulps=16)


@pytest.mark.parametrize("kind", [1, 2, 3, 4])
@pytest.mark.parametrize("name", ["dct", "idct", "dst", "idst"])
def test_cosine_and_sine_transforms(name, kind):
    for n in (2, 3, 8, 11):
        x = sample((3, 2 * n))[:, ::-2]
        for norm in NORMS:
            agrees(f"fft.{name}", x, kind, norm=norm, ulps=16)
    agrees(f"fft.{name}", x, kind, 5, 0, orthogonalize=True, ulps=16)
    agrees(f"fft.{name}", x, kind, 7, norm="ortho", orthogonalize=False, ulps=16)
    agrees(f"fft.{name}n", sample((4, 5, 6), "c16"), kind, (7, 3), (2, 0), "ortho", ulps=16)
    if kind > 1:
        agrees(f"fft.{name}", sample((3, 1)), kind, norm="ortho", ulps=16)


def test_frequencies():
    for name in ("fftfreq", "rfftfreq"):
        agrees(f"fft.{name}", 9, 0.5, ulps=1)
    agrees("fft.fftshift", sample((5, 6)))
    agrees("fft.ifftshift", sample((5, 6)), 0)


def test_results_are_in_c_order():
    import clarray.scipy.fft

    for function in (clarray.scipy.fft.fft2, clarray.scipy.fft.dstn):
        assert function(clarray.asarray(sample((4, 6))).T).flags.c_contiguous


def test_errors_and_special_cases_are_scipys():
    x = sample((4, 6))
    is_scipys("fft.fft", x, 0)
    is_scipys("fft.fft", x, axis=2)
    is_scipys("fft.fft", x, norm="both")
    is_scipys("fft.fft", x, workers=0)
    is_scipys("fft.fft", x, plan=object())
    is_scipys("fft.fft", x, length=3)
    is_scipys("fft.rfft", x + 1j)
    is_scipys("fft.irfft", x[:, :1])
    is_scipys("fft.fftn", x, axes=(0, 0))
    is_scipys("fft.fftn", x, axes=())
    is_scipys("fft.fft", numpy.empty((0, 3)))
    is_scipys("fft.dct", x, 5)
    is_scipys("fft.dct", x[:, :1], 1)
