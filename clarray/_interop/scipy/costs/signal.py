from collections.abc import Callable

from ...._array import work
from ...._array.estimates import Cost
from ...._array.work import Args, Found, Keywords, count_of, size_of
from ..arguments import argument
from ..estimates import estimated

# Transforms take about as long for each element as a sum of this many terms.
_TAPS_OF_TRANSFORMS = 128


def _sums(found: Found, args: Args, kwargs: Keywords) -> float:
    sizes = size_of(argument(args, kwargs, 0, "in1")), size_of(argument(args, kwargs, 1, "in2"))
    is_direct = argument(args, kwargs, 3, "method") == "direct"
    return max(sizes) * (min(sizes) if is_direct else min(*sizes, _TAPS_OF_TRANSFORMS))


def _planes(args: Args, kwargs: Keywords) -> float:
    first, second = (size_of(argument(args, kwargs, k, f"in{k + 1}")) for k in range(2))
    is_valid = argument(args, kwargs, 2, "mode") == "valid"
    results = (first**0.5 - second**0.5) ** 2 if is_valid else first
    return 2 * results * (min(first, second) if is_valid else second)


def _filtering(position: int) -> Callable[..., float]:
    """For a signal at this position, after the coefficients."""

    def measure(found: Found, args: Args, kwargs: Keywords) -> float:
        coefficients = sum(map(size_of, args[:position]))
        return size_of(argument(args, kwargs, position, "x")) * (8 + min(coefficients, 512))

    return measure


def _resampling(found: Found, args: Args, kwargs: Keywords) -> float:
    return work.total(found, args, kwargs) + count_of(argument(args, kwargs, 1, "num"))


_CONVOLUTION = Cost(_sums, 0.25, launches=16, cpu_speedup=0.3)
_BY_TRANSFORMS = Cost(work.total, 30, launches=16, cpu_speedup=0.3)

COSTS = {
    "convolve": _CONVOLUTION,
    "correlate": _CONVOLUTION,
    **dict.fromkeys(["convolve2d", "correlate2d"], estimated(_planes, 4, 15)),
    "fftconvolve": _BY_TRANSFORMS,
    "oaconvolve": Cost(work.total, 20, launches=16, cpu_speedup=0.3),
    "hilbert": Cost(work.total, 25, launches=10, cpu_speedup=0.3),
    "resample": Cost(_resampling, 15, launches=12, cpu_speedup=0.3),
    "welch": Cost(work.total, 40, launches=16, cpu_speedup=0.5),
    "periodogram": Cost(work.total, 30, launches=16, cpu_speedup=0.4),
    "spectrogram": Cost(work.total, 20, launches=14, cpu_speedup=0.5),
    "lfilter": Cost(_filtering(2), 0.3, launches=10, cpu_speedup=1.5),
    "sosfilt": Cost(_filtering(1), 0.3, launches=10, cpu_speedup=1.5),
    "filtfilt": Cost(_filtering(2), 0.8, launches=45, cpu_speedup=1.5),
    "sosfiltfilt": Cost(_filtering(1), 0.8, launches=45, cpu_speedup=1.5),
}
