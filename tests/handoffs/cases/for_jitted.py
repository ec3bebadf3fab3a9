"""Only `jitted` imports this."""

import numpy as np


def samples(n):
    return np.arange(float(n))


def halved(x):
    return np.multiply(x, 0.5).sum()
