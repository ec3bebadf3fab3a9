#!/usr/bin/env python3
"""The host's microseconds for a statement that launches one kernel, under CLARRAY_PLACEMENT=device.

The arrays are small, so that the device keeps up. `k` gives each turn a shape that is new.
"""

import os
import statistics
import time

os.environ["CLARRAY_PLACEMENT"] = "device"
import clarray as np

SIDE = 2000
STATEMENTS = [
    "a[0] = a[1]",
    "a[:, -1] = 0.0",
    "a[1:9] += b[1:9]",
    "a[1:9] = b[1:9] * 0.5 + 1.0",
    "a[1:9, 1:-1] = 0.25 * (b[2:10, 1:-1] + b[:8, 1:-1] + b[1:9, 2:] + b[1:9, :-2])",
    "s = b[0].sum()",
    "a[k, :k] = 0.0",
    "a[k, :k] = b[k, :k] * 0.5",
    "s = b[k, :k].sum()",
]


def main():
    b = np.arange(SIDE * SIDE, dtype="f8").reshape(SIDE, SIDE)
    names = {"a": b.copy(), "b": b}
    for statement in STATEMENTS:
        exec(f"def loop(ks):\n for k in ks:\n  {statement}", names)
        for _ in range(4):  # until its own kernels have been built, for both kinds of alignment
            names["loop"]([300, 301, 302] * 100)
            time.sleep(0.15)
        times = []
        for first in range(400, SIDE, 100):
            np.synchronize()
            start = time.perf_counter()
            names["loop"](range(first, first + 100))
            times.append((time.perf_counter() - start) / 100)
        print(f"{statistics.median(times) * 1e6:8.1f}  {statement}", flush=True)


if __name__ == "__main__":
    main()
