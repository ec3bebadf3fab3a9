"""Filters, spectra and transforms: of 256 channels of a million samples, an image and a volume."""

import scipy.signal


def channels(rand, k):
    return rand(256 // k, 1_000_000 // k, dtype="f4")


def sosfilt(np, sp, rand, k):
    x, sos = channels(rand, k), np.asarray(scipy.signal.butter(8, 0.2, output="sos"), "f4")
    return lambda: sp.signal.sosfilt(sos, x)


def sosfiltfilt(np, sp, rand, k):
    x = channels(rand, k)
    sos = np.asarray(scipy.signal.butter(4, [0.05, 0.3], "bandpass", output="sos"))
    return lambda: sp.signal.sosfiltfilt(sos, x)


def lfilter(np, sp, rand, k):
    x, (b, a) = channels(rand, k), map(np.asarray, scipy.signal.butter(4, 0.2))
    return lambda: sp.signal.lfilter(b, a, x)


def welch(np, sp, rand, k):
    x = channels(rand, k)
    return lambda: sp.signal.welch(x, nperseg=1024)[1]


def spectrogram(np, sp, rand, k):
    x = channels(rand, k)
    return lambda: sp.signal.spectrogram(x)[2]


def hilbert(np, sp, rand, k):
    x = rand(64 // k, 1_000_000 // k)
    return lambda: sp.signal.hilbert(x)


def resample(np, sp, rand, k):
    x = rand(64 // k, 1_000_000 // k)
    return lambda: sp.signal.resample(x, 400_000 // k, axis=1)


def fftconvolve(np, sp, rand, k):
    image, blur = rand(4096 // k, 4096 // k, dtype="f4"), rand(63, 63, dtype="f4")
    return lambda: sp.signal.fftconvolve(image, blur, "same")


def oaconvolve(np, sp, rand, k):
    x, taps = channels(rand, k), rand(1, 255, dtype="f4")
    return lambda: sp.signal.oaconvolve(x, taps, "same", axes=1)


def dctn(np, sp, rand, k):
    image = rand(4096 // k, 4096 // k) - 0.5
    return lambda: sp.fft.dctn(image, norm="ortho")


def rfftn(np, sp, rand, k):
    volume = rand(256, 256 // k, 256 // k, dtype="f4") - 0.5
    return lambda: sp.fft.rfftn(volume)


CASES = {
    build.__name__: build
    for build in (
        *(sosfilt, sosfiltfilt, lfilter, welch, spectrogram, hilbert, resample),
        *(fftconvolve, oaconvolve, dctn, rfftn),
    )
}
