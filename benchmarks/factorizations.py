#!/usr/bin/env python3
"""Time factorizations under NumPy, CuPy (where installed) and clarray, in one run.

    factorizations.py                              Cholesky, QR, eigh and SVD at 2048x2048
    factorizations.py eigh svd --shapes 100000x3x3 512x512 --dtype c16

clarray runs twice: with default settings, which may choose the host, and on the device path, as
under CLARRAY_PLACEMENT=device. A time is the median wall time of a warm call until its results are
stored. "copies" is the time to download the input and upload NumPy's results.
Exits 1 if a result differs from NumPy's.
"""

import argparse
import importlib.util
import statistics
import sys
import time

import numpy
from scoreboard import Backend, agree

import clarray
from clarray._meta.settings import settings

# Each gives a tuple. Its first member is unique, and so can be compared.
CASES = {
    "cholesky": lambda np, a: (np.linalg.cholesky(a),),
    "qr": lambda np, a: np.linalg.qr(a)[::-1],
    "eigh": lambda np, a: np.linalg.eigh(a),
    "svd": lambda np, a: (lambda u, s, vh: (s, u, vh))(*np.linalg.svd(a, full_matrices=False)),
    "eigvalsh": lambda np, a: (np.linalg.eigvalsh(a),),
    "svdvals": lambda np, a: (np.linalg.svd(a, compute_uv=False),),
}
SQUARE_ONLY = {"cholesky", "eigh", "eigvalsh"}


def input_for(name, shape, dtype):
    rng = numpy.random.default_rng(0)
    a = rng.standard_normal(shape)
    if dtype.kind == "c":
        a = a + 1j * rng.standard_normal(shape)
    if name in SQUARE_ONLY:
        a = a @ a.conj().mT + numpy.eye(shape[-1])
    return a.astype(dtype)


def measure(backend, run, repeats):
    times = []
    for _ in range(1 + repeats):
        start = time.perf_counter()
        results = [backend.wait(result) for result in run()]
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:]), results


def compare(name, host, peers, repeats):
    """Print one row, and return whether all results agree."""
    ours, case = Backend("clarray"), CASES[name]
    baseline, expected = measure(Backend("numpy"), lambda: case(numpy, host), repeats)
    row = f"{name:9} {'x'.join(map(str, host.shape)):13} numpy {baseline * 1e3:8.2f} ms"
    all_agree = True
    runs = [*((peer.name, peer, "auto") for peer in peers), ("default", ours, "auto")]
    for label, backend, settings.placement in [*runs, ("device", ours, "device")]:
        a = backend.np.asarray(host)
        seconds, results = measure(backend, lambda np=backend.np, a=a: case(np, a), repeats)
        row += f" | {label} {seconds * 1e3:8.2f} ms {baseline / seconds:6.2f}x"
        if not agree(backend.to_host(results[0]), expected[0]):
            row += " DIFFERS"
            all_agree &= backend is not ours

    def copy():
        clarray.asnumpy(a)
        return map(clarray.asarray, expected)

    print(f"{row} | copies {measure(ours, copy, repeats)[0] * 1e3:.2f} ms", flush=True)
    return all_agree


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", default=list(CASES)[:4], help=", ".join(CASES))
    parser.add_argument("--shapes", nargs="+", default=["2048x2048"])
    parser.add_argument("--dtype", type=numpy.dtype, default="f8")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--no-cupy", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    peers = [Backend("cupy")] if not options.no_cupy and importlib.util.find_spec("cupy") else []
    print(f"{clarray.empty(0).device}, {options.dtype}; ratios are speed-ups over NumPy")
    shapes = [tuple(map(int, text.split("x"))) for text in options.shapes]
    outcomes = [
        compare(name, input_for(name, shape, options.dtype), peers, options.repeats)
        for shape in shapes
        for name in options.cases
        if name not in SQUARE_ONLY or shape[-1] == shape[-2]
    ]
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
