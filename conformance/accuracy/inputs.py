"""Arguments that find errors: edge values, the surroundings of landmarks, and random ones."""

import itertools
import math
from collections.abc import Callable

import numpy
from numpy.random import Generator

from .functions import WITH_PARAMETERS, Function

# Roots, poles, branch points, and the places where implementations change their method.
_LANDMARKS = [0.25, 0.5, math.sqrt(0.5), 1, math.sqrt(2), 1.4616321449683623, 2, 3, 8, 10, 20, 22]
_LANDMARKS += [math.pi * k / 4 for k in (1, 2, 4, 6, 8, 400)] + [2.0**23, 2.0**52]
# Where gamma and i0 overflow and erfc and ndtr underflow, in single and in double precision.
_LANDMARKS += [35.04, 171.62, 91.9, 713.98, 9.19, 26.54, 12.95, 37.52]


def arguments(function: Function, count: int, seed: int = 0) -> list[numpy.ndarray]:
    """Every combination of special values, then about `count` others."""
    dtype, arity = function.dtype, function.arity
    rng = numpy.random.default_rng(seed)
    if dtype == "float16" and arity == 1 and count >= 2**16:
        return [numpy.arange(2**16, dtype="u2").view(dtype)]
    if function.name in WITH_PARAMETERS:
        edges = [sign * x for x in (0, 0.5, 1, 2, 3, math.inf) for sign in (1, -1)] + [math.nan]
        special = zip(*itertools.product(edges, repeat=arity), strict=True)
        drawn = _parameters(rng, function.name, count)
        return [numpy.append(*pair).astype(dtype) for pair in zip(special, drawn, strict=True)]
    with numpy.errstate(all="ignore"):
        draw = _complex_numbers if dtype.kind == "c" else _reals
        drawn = [draw(rng, dtype, count)] if arity == 1 else _pairs(rng, function, draw, count)
        special = zip(*itertools.product(_special_values(dtype, arity), repeat=arity), strict=True)
        return [numpy.append(*pair).astype(dtype) for pair in zip(special, drawn, strict=True)]


def _special_values(dtype: numpy.dtype, arity: int) -> list:
    limits = numpy.finfo(dtype)
    sizes = [0, 1, 2, math.inf]
    if dtype.kind == "f" or arity == 1:
        sizes += [limits.smallest_subnormal, limits.tiny, limits.eps, 0.5, 3, limits.max]
    if dtype.kind == "f":  # where x * log(x) overflows and gammaln does not
        sizes.append(float(limits.max) / (math.log(limits.max / math.log(limits.max)) - 0.5))
    reals = [sign * float(size) for size in sizes for sign in (1, -1)] + [math.nan]
    return reals if dtype.kind == "f" else [complex(x, y) for x in reals for y in reals]


def _signs(rng: Generator, count: int) -> numpy.ndarray:
    return rng.choice([-1.0, 1.0], count)


def _magnitudes(rng: Generator, low: int, high: int, count: int) -> numpy.ndarray:
    """Positive numbers whose binary exponents are even over [low, high)."""
    return numpy.ldexp(rng.uniform(1, 2, count), rng.integers(low, high, count))


def _offsets(rng: Generator, dtype: numpy.dtype, count: int) -> numpy.ndarray:
    """Of both signs, from below the last place of 1 up to a half."""
    return _signs(rng, count) * _magnitudes(rng, -numpy.finfo(dtype).nmant - 2, -1, count)


def _reals(rng: Generator, dtype: numpy.dtype, count: int) -> numpy.ndarray:
    limits = numpy.finfo(dtype)
    lowest = limits.minexp - limits.nmant
    ends = [float(x) for x in (limits.smallest_subnormal, limits.tiny, limits.max)]
    thresholds = [abs(log(end)) for end in ends for log in (math.log, math.log2)]
    thresholds += [math.log(ends[2]) + math.log(2), math.sqrt(ends[1]), math.sqrt(ends[2])]
    n = count // 10
    sizes = [
        _magnitudes(rng, lowest, limits.maxexp, n),
        _magnitudes(rng, lowest, limits.minexp + 2, n // 2),
        _magnitudes(rng, limits.maxexp - 3, limits.maxexp, n // 2),
        _magnitudes(rng, -limits.nmant - 3, limits.nmant + 3, n),
        _magnitudes(rng, -4, 6, n),
        rng.uniform(0, 1, n),
        rng.uniform(0, 4, n),
        rng.uniform(0, 1.1 * thresholds[0], n),
        rng.choice(_LANDMARKS + thresholds, n) * (1 + _offsets(rng, dtype, n)),
        1 + _offsets(rng, dtype, n // 2),
        rng.integers(1, 200, n // 2) / 2 + _offsets(rng, dtype, n // 2),
    ]
    sizes = rng.permutation(numpy.resize(numpy.concatenate(sizes), count))
    return sizes * rng.choice([-1.0, 1.0], count, p=[0.4, 0.6])


def _complex_numbers(rng: Generator, dtype: numpy.dtype, count: int) -> numpy.ndarray:
    """Independent parts, points on the axes, and points around 0, the unit circles and ±1, ±i."""
    n = count // 8
    x, y = _reals(rng, dtype, 3 * n), _reals(rng, dtype, 3 * n)
    x[: n // 4] *= 0
    y[-n // 4 :] *= 0
    independent = numpy.stack([x, y], axis=1).view(complex)[:, 0]

    def directions() -> numpy.ndarray:
        return numpy.exp(2j * math.pi * rng.uniform(0, 1, n))

    numbers = [
        independent,
        _reals(rng, dtype, n) * directions(),
        rng.uniform(0, 3, n) * directions(),
        rng.uniform(0, 30, n) * directions(),
        (1 + _offsets(rng, dtype, n)) * directions() - rng.integers(0, 2, n),
        rng.choice([1, -1, 1j, -1j], n) + _offsets(rng, dtype, n) * directions(),
    ]
    return rng.permutation(numpy.resize(numpy.concatenate(numbers), count))


def _parameters(rng: Generator, name: str, count: int) -> list[numpy.ndarray]:
    """For an incomplete function, with limits about the mean and far into the tails."""
    a, b = (
        numpy.where(rng.random(count) < 0.7, _magnitudes(rng, -3, 6, count), wide)
        for wide in _magnitudes(rng, -20, 10, 2 * count).reshape(2, -1)
    )
    if "inc" not in name:
        return [x * rng.choice([-1, 1], count, p=[0.2, 0.8]) for x in (a, b)]
    spread = rng.normal(0, 1, count) * rng.choice([0.3, 1, 5], count)
    if "gamma" in name:
        return [a, numpy.fmax(a, 0.5) * numpy.exp(spread / numpy.sqrt(numpy.fmax(a, 0.3)))]
    odds = b / a * numpy.exp(spread * numpy.sqrt(numpy.fmin(1 / a + 1 / b, 9)))
    return [a, b, 1 / (1 + odds)]


def _pairs(rng: Generator, function: Function, draw: Callable, count: int) -> list[numpy.ndarray]:
    """Independent operands, close ones, and those that the function is sensitive to."""
    dtype, n = function.dtype, count // 4
    a, b = draw(rng, dtype, count), draw(rng, dtype, count)
    b[:n] = a[:n] * (1 + _offsets(rng, dtype, n)) * _signs(rng, n)
    if "power" in function.name:
        # Results over the whole range, and whole exponents.
        reach = 1.1 * numpy.finfo(dtype).maxexp
        b[:n] = rng.uniform(-reach, reach, n) / numpy.log2(abs(a[:n].astype(dtype)), dtype=float)
        b[-n:] = numpy.rint(_signs(rng, n) * _magnitudes(rng, 0, 7, n))
    elif "logaddexp" in function.name:
        # Probabilities whose sum is about 1.
        log = numpy.log2 if function.name == "logaddexp2" else numpy.log
        share = _magnitudes(rng, -30, -1, n)
        a[-n:], b[-n:] = log(share), log(1 - share) * (1 + _offsets(rng, dtype, n))
    return [a, b]
