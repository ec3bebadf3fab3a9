from ...._array import work
from ...._array.catalog import cost_of
from ...._array.estimates import Cost

_FOURIER = "fft ifft rfft irfft hfft ihfft".split()  # noqa: SIM905
_REAL = "dct idct dst idst".split()  # noqa: SIM905

COSTS = {
    **{x: cost_of(f"fft.{x}") for x in ("fftfreq", "rfftfreq", "fftshift", "ifftshift")},
    **dict.fromkeys(_FOURIER, Cost(work.total, 6, launches=4, cpu_speedup=0.25)),
    **{
        name + rank: Cost(work.total, 12, launches=6, cpu_speedup=0.25)
        for name in _FOURIER
        for rank in "2n"
    },
    **dict.fromkeys(_REAL, Cost(work.total, 6, launches=12, cpu_speedup=0.15)),
    **{name + "n": Cost(work.total, 14, launches=24, cpu_speedup=0.15) for name in _REAL},
}
