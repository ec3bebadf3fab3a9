#!/usr/bin/env python3
"""Reduce a Dask array four times larger than a capped device memory, beside NumPy chunks."""

import argparse
import os
import time


def main():
    os.environ.setdefault("CLARRAY_PLACEMENT", "device")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=int, default=512, help="device memory in MiB")
    cap = parser.parse_args().cap * 2**20
    os.environ["CLARRAY_MEMORY_LIMIT"] = str(cap)

    import dask
    import dask.array as da

    import clarray.dask

    def reduce(backend):
        with dask.config.set({"array.backend": backend}):
            x = da.random.default_rng(0).random(4 * cap // 8, chunks=cap // 8 // 16)
        start = time.perf_counter()
        result = float(((x - 0.5) ** 2).mean().compute(num_workers=2))
        return result, time.perf_counter() - start

    reduce("clarray")  # builds the kernels
    (expected, base), (result, seconds) = reduce("numpy"), reduce("clarray")
    assert abs(result - expected) < 1e-12, (result, expected)
    print(f"{4 * cap >> 20} MiB through {cap >> 20} MiB of {clarray.empty(0).device.name}")
    print(f"numpy {base:.2f} s, clarray {seconds:.2f} s: {base / seconds:.2f}x")


if __name__ == "__main__":
    main()
