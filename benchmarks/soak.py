#!/usr/bin/env python3
"""Run mixed operations on ever new shapes, and check that memory stays flat.

    soak.py                        a million operations
    soak.py --operations 400000

Each round runs STATEMENTS on a new shape. A statement counts as one operation, though most are
several calls. Now and then a round's results are compared with NumPy's.
Exits 1 if a figure's peak in the last quarter is above its peak in the second by more than ALLOWED.
Caches fill during the first 200,000 operations, so a run of less than twice that fails.
"""

import argparse
import os
import random
import sys
import time
from collections import deque
from typing import NamedTuple

import numpy

import clarray
from clarray._meta.settings import settings
from clarray._runtime.devices import backend_of

# `host` is a NumPy array of (rows, columns), `k` a number below both, `t` a new float, and `kept`
# holds the last few rounds' values, some of them pending.
STATEMENTS = """
a = np.asarray(host)
b = np.ones((rows, columns), a.dtype)
line = np.linspace(0, t, columns, dtype=a.dtype)
index = np.arange(rows * 2) * k % rows
c = a * t + line
d = np.exp(-abs(c))
b += d
b[k:, :k] = a[k:, -k:]
b[1:-1] += 0.25 * (b[2:] - b[:-2])
b[k, k] = t
element = float(b[k, 0])
e = np.where(a > 0.5, b, t)
turned = e.T.copy()
flat = turned[::2].reshape(-1)
total = float(e.sum())
means = e.mean(axis=0)
best = a.argmax(axis=1)
spread = (e - means).std()
running = a.cumsum(axis=1)
chosen = a[a > t / 2]
picked = running[index]
picked[index[:k]] = line
np.add.at(line, best, 1)
joined = np.concatenate([a, picked])
rolled = np.roll(joined, k, axis=0)
padded = np.pad(a, (k, 1))
ordered = np.sort(a, axis=1)
places = np.searchsorted(ordered[0], a[1])
counts = np.bincount(best)
product = a[:k] @ b.T
spectrum = np.fft.rfft(a[0])
drawn = np.random.default_rng(k).random(rows)
whole = (a * 100).astype("i4")
whole //= k
kept.append(d[0] * 2)
kept.append(rolled + total)
kept.append(running[k, k])
kept[1] += 1
back = numpy.asarray(flat)
try: a[index + rows]\\nexcept IndexError: pass
"""
CODE = [compile(x.replace("\\n", "\n"), x, "exec") for x in STATEMENTS.strip().splitlines()]
CHECKED = "back element spread chosen line rolled padded places counts product spectrum drawn whole"
SAMPLES = 40
MIB = 2**20


class Usage(NamedTuple):
    resident: int  # on a CPU device, this includes the device's memory
    python_blocks: int
    device_held: int
    device_in_use: int


ALLOWED = Usage(16 * MIB, 10_000, 4 * MIB, MIB)


def usage():
    """Taken without a collection: memory that waits for the cycle collector counts as used."""
    pool = backend_of().pool
    in_use = pool.bytes_in_use()
    resident = 0
    if sys.platform == "linux":
        with open("/proc/self/statm") as file:
            pages, of_files = map(int, file.read().split()[1:3])
        # The system drops and reloads the pages of libraries as it likes.
        resident = (pages - of_files) * os.sysconf("SC_PAGE_SIZE")
    return Usage(resident, sys.getallocatedblocks(), pool.held_bytes, in_use)


def run_round(np, seed, kept, dtypes=("f8", "f4")):
    choices = random.Random(seed)
    # Of many sizes, but small, since it is the number of operations that is on trial.
    rows = int(4 * 100 ** choices.random())
    columns = choices.randint(4, 8000 // rows)
    shape = (rows, columns) if seed % 2 else (columns, rows)
    names = {
        "np": np,
        "numpy": numpy,
        "kept": kept,
        "host": numpy.random.default_rng(seed).random(shape, choices.choice(dtypes)),
        "rows": shape[0],
        "columns": shape[1],
        "k": choices.randrange(1, min(shape)),
        "t": choices.random(),
    }
    for code in CODE:
        exec(code, names)
    return names


def compare(ours, theirs):
    for name in CHECKED.split():
        got, expected = numpy.asarray(ours[name]), numpy.asarray(theirs[name])
        tolerance = 1e-4 * numpy.abs(expected).max(initial=0)
        numpy.testing.assert_allclose(got, expected, rtol=0, atol=tolerance, err_msg=name)


def soak(seeds, **options):
    """Runs a round for each seed, and yields the usage after it."""
    kept = deque(maxlen=30)
    for number, seed in enumerate(seeds):
        results = run_round(clarray, seed, kept, **options)
        if number % 100 == 0:
            compare(results, run_round(numpy, seed, deque(), **options))
        del results
        yield usage()


def peak(usages):
    return Usage(*map(max, zip(*usages, strict=True)))


def main():
    settings.placement = "device"
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--operations", type=int, default=1_000_000)
    each = -(-parser.parse_args().operations // (len(CODE) * SAMPLES))
    rounds, peaks, start = soak(range(each * SAMPLES)), [], time.perf_counter()
    print(backend_of().device.name)
    print("operations  seconds  resident MiB  Python blocks  device MiB  in use MiB")
    for sample in range(1, SAMPLES + 1):
        peaks.append(now := peak(next(rounds) for _ in range(each)))
        print(
            f"{sample * each * len(CODE):10,} {time.perf_counter() - start:8.1f}"
            f"{now.resident / MIB:14.1f}{now.python_blocks:15,}"
            f"{now.device_held / MIB:12.2f}{now.device_in_use / MIB:12.2f}",
            flush=True,
        )
    early, late = peak(peaks[SAMPLES // 4 : SAMPLES // 2]), peak(peaks[-SAMPLES // 4 :])
    failed = False
    for name, before, after, allowed in zip(Usage._fields, early, late, ALLOWED, strict=True):
        failed |= (grew := after - before > allowed)
        print(f"{name:14}{before:14,} ->{after:14,}  {'GREW' if grew else 'flat'}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
