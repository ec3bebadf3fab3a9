import numpy
import pytest

import clarray
from clarray._algorithms import recursion
from tests.routines.scipy.support import agrees, is_scipys, on_device
from tests.support import assert_same, sample

signal = pytest.importorskip("scipy.signal")

MODES = ["full", "same", "valid"]
SOS = signal.butter(5, 0.2, output="sos")
B, A = signal.cheby1(3, 1, 0.3)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("shapes", [(37, 6), (6, 37), ((9, 14), (4, 3)), ((2, 5), (7, 8))], ids=str)
def test_convolution(shapes, mode):
    a, b = sample(shapes[0])[..., ::-1], sample(shapes[1], seed=1)
    for name in ("signal.convolve", "signal.correlate"):
        for method in ("auto", "direct", "fft"):
            agrees(name, a, b, mode, method, ulps=32)
    agrees("signal.fftconvolve", a, b, mode, ulps=32)
    agrees("signal.oaconvolve", a + 1j, b, mode, ulps=32)
    agrees("signal.correlate", a, b * (1 + 2j), mode, "direct", ulps=32)


@pytest.mark.needs("float64")
def test_convolution_of_integers_is_exact():
    for method in ("auto", "direct", "fft"):
        agrees("signal.convolve", sample((20, 31), "i4"), sample((13, 12), "i4"), "same", method)
    agrees("signal.convolve", sample(90, "u1"), sample(7, "u1"))
    agrees("signal.convolve", sample(9000, "i8") << 20, sample(3000, "i8") << 20)


@pytest.mark.parametrize("mode", MODES)
def test_convolution_along_some_axes(mode):
    agrees("signal.fftconvolve", sample((3, 20, 1)), sample((1, 5, 4)), mode, 1, ulps=32)
    agrees("signal.fftconvolve", sample((9, 2, 8)), sample((3, 2, 4)), mode, (-1, 0), ulps=32)
    agrees("signal.fftconvolve", sample((1, 7)), sample((4, 3)), mode, ulps=32)


@pytest.mark.parametrize("mode", MODES)
def test_long_signals_go_in_blocks(mode):
    agrees("signal.oaconvolve", sample((9001, 2), "f4"), sample((34, 1), "f4"), mode, 0, ulps=32)
    agrees("signal.oaconvolve", sample(9 * 1000, "c8"), sample(25, "f4"), mode, ulps=32)
    agrees("signal.fftconvolve", sample(25), sample(9500), mode, ulps=32)


def test_convolutions_that_are_scipys():
    x, spoiled = sample(3000), numpy.where(numpy.arange(3000) == 7, numpy.nan, 1)
    is_scipys("signal.oaconvolve", spoiled, x[:9])
    is_scipys("signal.convolve", spoiled, x, method="fft")
    is_scipys("signal.convolve", x > 0, x[:5] > 0)
    is_scipys("signal.convolve", x, x[:5], "middle")
    is_scipys("signal.convolve", x, x[:5], method="fast")
    is_scipys("signal.correlate", sample((3, 5)), sample((4, 4)), "valid")
    is_scipys("signal.fftconvolve", sample((3, 5)), sample((4, 4)), axes=1)
    is_scipys("signal.fftconvolve", x, sample((4, 4)))


@pytest.mark.parametrize("n", [16, 21])
def test_hilbert(n):
    agrees("signal.hilbert", sample((3, 2 * n))[:, ::2], ulps=16)
    agrees("signal.hilbert", sample((19, 3), "f4"), n, 0, ulps=16)
    is_scipys("signal.hilbert", sample(n) + 1j)


@pytest.mark.parametrize("num", [1, 7, 8, 12, 13, 20, 21])
@pytest.mark.parametrize("n", [12, 13])
def test_resample(n, num):
    for dtype in ("f4", "c16"):
        agrees("signal.resample", sample((n, 3), dtype), num, ulps=32)
    agrees("signal.resample", sample((2, n)), num, axis=1, window=("kaiser", 4), ulps=32)
    agrees("signal.resample", sample(n, "c16"), num, window=numpy.cos, domain="freq", ulps=32)
    agrees("signal.resample", sample(n), num, numpy.arange(n) / 4, window=sample(n), ulps=32)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"nperseg": 33, "noverlap": 5, "nfft": 45, "scaling": "spectrum", "fs": 8},
        {"window": numpy.hamming(20), "detrend": "linear", "return_onesided": False},
        {"nperseg": 16, "detrend": False, "window": ("tukey", 0.5)},
    ],
    ids=range(4),
)
def test_spectra(options):
    x = sample((3, 1402))[:, ::-2]
    agrees("signal.welch", x, **options, ulps=64)
    agrees("signal.welch", x.T, **options, axis=0, average="median", ulps=64)
    for mode in ("psd", "complex", "magnitude"):
        agrees("signal.spectrogram", x.T, **options, axis=-2, mode=mode, ulps=64)


@pytest.mark.parametrize("dtype", ["i2", "f4", "c8"])
def test_dtypes_of_spectra(dtype):
    x = sample((2, 301), dtype)
    agrees("signal.welch", x, ulps=64)
    agrees("signal.spectrogram", x, nperseg=32, return_onesided=False, ulps=64)
    for nfft in (None, 100, 320):
        agrees("signal.periodogram", x, 3.0, "hann", nfft, ulps=64)


def test_phases():
    for mode in ("angle", "phase"):
        agrees("signal.spectrogram", sample(300), nperseg=32, mode=mode, ulps=4096)


def test_spectra_that_are_scipys():
    x = sample(100)
    is_scipys("signal.welch", x)
    is_scipys("signal.welch", x, nperseg=10, noverlap=10)
    is_scipys("signal.welch", x, nperseg=10, scaling="power")
    is_scipys("signal.welch", x, nperseg=10, window="none")
    is_scipys("signal.welch", x, nperseg=10, detrend=lambda segment: segment - 1)
    is_scipys("signal.welch", x * numpy.nan, nperseg=10, detrend="linear")
    is_scipys("signal.spectrogram", x + 1j, nperseg=10)
    is_scipys("signal.periodogram", x[:0])


@pytest.mark.needs("float64")
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_short_lines_have_scipys_bits(axis):
    x = sample((21, 19, 46))[:, ::-1, ::2]
    agrees("signal.sosfilt", SOS, x, axis)
    agrees("signal.lfilter", B, A, x, axis)
    shape = list(x.shape)
    shape[axis] = 2
    agrees("signal.sosfilt", SOS, x, axis, sample((3, *shape)))
    shape[axis], shape[axis - 1] = 3, 1
    agrees("signal.lfilter", B * 3, A * 3, x, axis, sample(shape))


@pytest.mark.parametrize("length", [1000, 4999, 70_001])
def test_long_lines_go_in_chunks(length, schedules, monkeypatch):
    monkeypatch.setattr(recursion, "_CPU_ITEMS_PER_UNIT", 64)
    x = sample((2, length))
    with clarray.profile() as counted:
        agrees("signal.sosfilt", SOS, x, zi=sample((3, 2, 2)), ulps=64)
    assert "carry" in str(counted)
    agrees("signal.sosfilt", SOS, x.T, 0, ulps=64)
    agrees("signal.lfilter", [1], [1, -1], x, ulps=256)
    agrees("signal.lfilter", [1], [1, -0.999j], x[0], zi=[1], ulps=256)


@pytest.mark.needs("float64")
def test_filters_that_chunks_would_harm_are_run_whole(schedules):
    x = sample(3000)
    agrees("signal.lfilter", *signal.butter(8, 0.02), x)
    agrees("signal.lfilter", [1], [1, -1.01], x)
    is_scipys("signal.lfilter", *signal.butter(8, 0.02), sample(70_000))


def test_a_nan_lasts_through_all_chunks(schedules):
    x = sample(5000)
    x[600] = numpy.nan
    agrees("signal.sosfilt", SOS, x, ulps=64)
    agrees("signal.lfilter", B, 2, x, ulps=8)


def test_filters_without_a_denominator():
    taps, x = signal.firwin(70, 0.3), sample((50, 3), "f4")
    agrees("signal.lfilter", taps, 2.0, x, 0, ulps=16)
    agrees("signal.lfilter", taps, [1], x, 0, sample((69, 1)), ulps=16)


@pytest.mark.parametrize("padtype", ["odd", "even", "constant", None])
def test_forward_and_backward(padtype):
    x = sample((41, 2202))[:, ::2]
    agrees("signal.sosfiltfilt", SOS, x, padtype=padtype, ulps=64)
    agrees("signal.sosfiltfilt", SOS, x, 0, padtype, 40, ulps=64)
    agrees("signal.filtfilt", B, A, x[0], padtype=padtype, ulps=64)
    agrees("signal.filtfilt", B, [1], x, 0, padtype, 0, ulps=64)


def test_dtypes_of_filters():
    agrees("signal.sosfilt", SOS.astype("f4"), sample(99, "f4"), ulps=16)
    agrees("signal.sosfilt", SOS, sample(99, "i2"), ulps=16)
    agrees("signal.sosfiltfilt", SOS, sample(99, "u1"), ulps=64)


def test_a_designed_filter_is_applied_on_the_device():
    x, ours = sample(99), clarray.scipy.signal
    sos = ours.butter(5, 0.2, output="sos")
    assert_same(on_device(lambda: ours.sosfilt(sos, x)), signal.sosfilt(SOS, x), ulps=16)


def test_filters_that_are_scipys():
    x = sample((2, 15))
    is_scipys("signal.sosfilt", SOS * 2, x)
    is_scipys("signal.sosfilt", SOS, x, zi=sample((3, 2)))
    is_scipys("signal.sosfiltfilt", SOS, x)
    is_scipys("signal.lfilter", B, [0, 1], x)
    is_scipys("signal.lfilter", B, A, x, zi=sample((3, 3)))
    is_scipys("signal.lfilter", [1, 2], [1, 1], sample(5, "i4"))
    is_scipys("signal.filtfilt", B, A, x, method="gust")
