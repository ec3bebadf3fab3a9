#!/usr/bin/env python3
"""Time loops over single elements and short rows under NumPy and clarray, in one run.

clarray uses host scalars, as under `clarray run`.
"""

import os
import time

os.environ["CLARRAY_SCALARS"] = "host"

import numpy

import clarray


def read_elements(np):
    x, total = np.arange(20_000.0), 0.0
    for k in range(len(x)):
        total += x[k] * 0.5
    return total


def recurrence(np):
    x = np.ones(5_000)
    for k in range(1, len(x)):
        x[k] = 0.5 * x[k - 1] + k
    return x[-1]


def edit_distance(np):
    first, second = "kitten sitting" * 4, "sitting kitten" * 4
    d = np.add.outer(np.arange(len(first) + 1), np.arange(len(second) + 1))
    for i, a in enumerate(first, 1):
        for j, b in enumerate(second, 1):
            d[i, j] = min(d[i - 1, j] + 1, d[i, j - 1] + 1, d[i - 1, j - 1] + (a != b))
    return d[-1, -1]


def short_rows(np):
    path = np.ones((2_000, 3))
    for k in range(1, len(path)):
        path[k] = 0.5 * path[k - 1] + k
    return path[-1, 0]


def timed(loop, np):
    start = time.perf_counter()
    result = loop(np)
    return time.perf_counter() - start, result


if __name__ == "__main__":
    for loop in (read_elements, recurrence, edit_distance, short_rows):
        base, expected = min(timed(loop, numpy) for _ in range(3))
        ours, result = min(timed(loop, clarray) for _ in range(3))
        assert result == expected, (result, expected)
        print(
            f"{loop.__name__:16} numpy {base * 1e3:7.2f} ms  clarray {ours * 1e3:7.2f} ms"
            f"  {base / ours:5.3f}x"
        )
