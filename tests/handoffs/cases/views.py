"""A module that imports only NumPy, and gives `ndarray` to NumPy's C code."""

import numpy as np


def numpys_array_is_viewed_as_ndarray(n):
    masked = np.ma.array(np.zeros(n))
    masked.data.view(np.ndarray)[0] = 1
    masked.view(type=np.ndarray)[1] = 2
    return masked.sum()
