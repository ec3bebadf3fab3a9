"""A module of the user's that is not rewritten."""

import concurrent.futures

import numpy as np


def ramp(*shape, dtype=float):
    return (np.arange(int(np.prod(shape))) % 251).astype(dtype).reshape(shape)


def loss(x):
    return np.sum((x - np.arange(len(x))) ** 2)


def gradient(x):
    return 2 * np.subtract(x, np.arange(len(x)))


class Bowl:
    def __call__(self, x):
        return loss(x), gradient(x)


def combined(table, x):
    return (table + x) * 2, x - table, table.rsub(x), table > x


def fill_columns(ufunc, rows):
    x, y = np.ones((rows, 8)), np.zeros((rows, 8))
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda j: ufunc(x[:, j], out=y[:, j]), range(8)))
    return y
