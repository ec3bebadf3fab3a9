#!/usr/bin/env python3
"""Speed against array size: ten steps of an elementwise update and a sum, beside NumPy.

    sizes.py cupy clarray

The largest size comes first, so the device is open for all.
"""

import importlib
import sys

import loops
import numpy


def relax(np, size):
    u = np.linspace(0, 1, size)
    for _ in range(10):
        u = u + 0.1 * np.sin(u) * (1 - u * u)
    return u.sum()


def main():
    modules = [importlib.import_module(name) for name in sys.argv[1:]]
    print(f"{'elements':>12}{'numpy, ms':>12}" + "".join(f"{name:>10}" for name in sys.argv[1:]))
    for size in (10**7, 10**6, 10**5, 30_000, 10**4, 1000, 100, 10):
        base, expected = loops.measure(numpy, relax, size)
        row = f"{size:12,}{base * 1e3:12.3f}"
        for np in modules:
            loops.measure(np, relax, size)
            seconds, result = loops.measure(np, relax, size)
            numpy.testing.assert_allclose(result, expected, rtol=1e-9)
            row += f"{base / seconds:9.2f}x"
        print(row, flush=True)


if __name__ == "__main__":
    main()
