"""The matrix exponential, by scaling and squaring a Taylor polynomial.

Unlike a Padé approximant, that needs only products, at which a device is quickest.
"""

import math
from typing import Any

import numpy

from ...._array.classes import Array
from ...._array.elementwise import choose
from ...._array.make import cast, stored
from ...._array.ufuncs import ufuncs
from ...._meta.dtypes import FLOAT64, real_dtype
from ...linalg.matmul import matmul
from ...logic import truth
from ...math import extrema
from ..inputs import require
from .matrices import above_diagonal, one_norms, operands, require_square

# Within this radius, the first term left out is below the rounding of either precision.
_RADIUS, _SINGLE_DEGREE, _DOUBLE_DEGREE = 1.4, 12, 20
# SciPy repairs the diagonals of a triangular matrix at each squaring, which matters beyond this.
_MOST_PLAIN_SQUARINGS = 6


def _polynomial(powers: list[Array], degree: int) -> Array:
    """By Paterson and Stockmeyer's rule: Horner's, in the highest of the powers."""
    step, identity = len(powers), above_diagonal(powers[0]) == 0
    total = powers[-1] * (1 / math.factorial(degree))
    for first in range(degree - step, -1, -step):
        for k in reversed(range(1, step)):
            total = total + powers[k - 1] * (1 / math.factorial(first + k))
        total = choose(identity, total + 1 / math.factorial(first), total)
        if first:
            total = matmul(total, powers[-1])
    return total


def _is_any_triangular(a: Array) -> bool:
    height = above_diagonal(a)
    above, below = (truth.any(side & (a != 0), (-2, -1)) for side in (height > 0, height < 0))
    return not truth.all(above & below)


def expm(A: Any) -> Array:
    (a,) = operands(A, check_finite=False)
    require_square(a, stacked=True)
    square = matmul(stored(a), a)
    powers = [a, square, matmul(square, a), matmul(square, square)]
    # The roots of high powers bound the series, and may be far below the norm (Al-Mohy and Higham).
    third, fourth = (cast(one_norms(powers[k - 1]), FLOAT64) ** (1 / k) for k in (3, 4))
    needed = ufuncs.maximum(ufuncs.ceil(ufuncs.log2(ufuncs.maximum(third, fourth) / _RADIUS)), 0)
    most = float(extrema.max(needed))
    require(most < math.inf and (most <= _MOST_PLAIN_SQUARINGS or not _is_any_triangular(a)))
    squarings = needed[..., None, None]
    if most:
        factors = [cast(ufuncs.exp2(-k * squarings), real_dtype(a.dtype)) for k in (1, 2, 3, 4)]
        powers = [power * factor for power, factor in zip(powers, factors, strict=True)]
    is_single = numpy.finfo(a.dtype).bits == 32
    result = _polynomial(powers, _SINGLE_DEGREE if is_single else _DOUBLE_DEGREE)
    for done in range(int(most)):
        squared = matmul(result, result)
        result = squared if a.ndim == 2 else choose(squarings > done, squared, result)
    return result
