"""A module of the user's whose functions Numba compiles."""

import numba
import numpy as np
from for_jitted import halved, samples


@numba.njit
def double(x):
    for i in range(x.size):
        x[i] *= 2


@numba.njit
def roots(x):
    out = np.zeros(x.size)
    for i in range(x.size):
        out[i] = np.sqrt(x[i])
    return out


def halved_samples(n):
    return numba.njit(halved)(samples(n))
