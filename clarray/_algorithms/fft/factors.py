"""Splitting the length of a transform into passes, and a pass into stages."""

import math

from ..._engine.plans.common import ceil_div

# A length with a larger prime factor goes through Bluestein's algorithm.
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31)
_LARGEST_RADIX = _PRIMES[-1]


def small_factors(length: int) -> list[int]:
    """The prime factors that can be a radix, in rising order."""
    factors = []
    for prime in _PRIMES:
        while length % prime == 0:
            factors.append(prime)
            length //= prime
    return factors


def is_smooth(length: int) -> bool:
    return math.prod(small_factors(length)) == length


def convolution_length(length: int) -> int:
    """The padded length for Bluestein's algorithm, from a sparse set so that kernels are shared."""
    return min(odd << ((2 * length - 2) // odd).bit_length() for odd in (1, 3, 5))


def line_lengths(length: int, longest: int) -> list[int]:
    """The fewest factors of a smooth `length`, about equal, of which none exceeds `longest`."""
    lengths = [length]
    while max(lengths) > max(longest, _LARGEST_RADIX):
        lengths = [1] * (len(lengths) + 1)
        for prime in reversed(small_factors(length)):
            lengths[lengths.index(min(lengths))] *= prime
    return lengths


def generic_radices(length: int) -> list[int]:
    """Fours, then primes."""
    factors = small_factors(length)
    fours = factors.count(2) // 2
    return [4] * fours + factors[2 * fours :]


def specialised_radices(length: int) -> list[int]:
    """Powers of two up to 16, then odd radices: as few stages as the butterflies allow."""
    factors = small_factors(length)
    twos, nines = factors.count(2), factors.count(3) // 2
    stages = ceil_div(twos, 4)
    even = [1 << (twos + k) // stages for k in reversed(range(stages))]
    return even + [9] * nines + factors[twos + 2 * nines :]
