#!/usr/bin/env python3
"""Time uploads and downloads of ordinary NumPy arrays under a baseline and clarray, in one run.

transfers.py --baseline cupy
transfers.py --baseline numpy 64     on a CPU, beside a plain copy of 64 MiB
"""

import argparse
import os
import statistics
import sys
import time

import numpy
from scoreboard import Backend


def measure(backend, host, repeats):
    """The median seconds of an upload and of a download into a new array."""
    download = getattr(backend.np, "asnumpy", numpy.array)
    upload = numpy.array if backend.name == "numpy" else backend.np.asarray
    ups, downs = [], []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        array = backend.wait(upload(host))
        middle = time.perf_counter()
        back = download(array)
        downs.append(time.perf_counter() - middle)
        ups.append(middle - start)
        if not numpy.array_equal(back, host):
            sys.exit(f"{backend.name}: the data came back changed")
        # So that what an earlier turn left in reused memory cannot pass for this one's.
        host[::509] += 1
        del array, back
    return statistics.median(ups[1:]), statistics.median(downs[1:])


def main():
    os.environ.setdefault("CLARRAY_PLACEMENT", "device")
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("mebibytes", nargs="*", type=int, default=[1, 16, 128, 1024])
    parser.add_argument("--baseline", choices=["numpy", "cupy"], default="numpy")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    backends = Backend(options.baseline), Backend("clarray")
    for size in options.mebibytes:
        host = numpy.arange(size * 2**20 // 8)
        times = [measure(backend, host, options.repeats) for backend in backends]
        for direction, base, ours in zip(["upload", "download"], *times, strict=True):
            print(
                f"{size:5} MiB {direction:9} {options.baseline} {host.nbytes / base / 1e9:5.1f}"
                f" GB/s  clarray {host.nbytes / ours / 1e9:5.1f} GB/s  {base / ours:5.2f}x",
                flush=True,
            )


if __name__ == "__main__":
    main()
