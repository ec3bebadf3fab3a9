#!/usr/bin/env python3
"""Run programs.py at its CPU sizes and at ten times those, and check that costs grow in step.

    scaling.py                every case
    scaling.py programs exp   groups, names

A time is the least of a few warm calls: processor time on a CPU device, wall time on any other.
Memory is the most that the inputs and one call hold, on the device and in Python together.
Exits 1 if either grows by more than its slack times the growth of the work.
"""

import argparse
import sys
import time
import tracemalloc
from fractions import Fraction
from unittest import mock

from scoreboard import GROUPS

import clarray
from clarray._meta.settings import settings
from clarray._runtime.devices import backend_of

# Sides are divided by these. The second is the nearest to a tenfold size that every shape allows.
SMALL, LARGE = 4, Fraction(16, 13)
GROWTH = float(SMALL / LARGE) ** 2
CUBIC = {"matmul_f32", "matmul_f64", "solve", "cholesky"}
OF_ONE_SIZE = {"small_array_loop"}
# The smaller arrays partly fit a processor's cache, and the pool rounds sizes up.
TIME_SLACK, MEMORY_SLACK = 2, 1.25
REPEATS = 3
# The engine learns over several calls which values a loop never reads, whatever their size.
WARM_UPS = {SMALL: 8, LARGE: 1}


def peak_bytes(call):
    pool = backend_of().pool
    allocate, most = pool.allocate, pool.bytes_in_use()

    def watched(nbytes):
        nonlocal most
        buffer = allocate(nbytes)
        most = max(most, pool.bytes_in_use())
        return buffer

    tracemalloc.start()
    with mock.patch.object(pool, "allocate", watched):
        call()
    on_host = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most + on_host


def measure(build, divisor):
    """Seconds and bytes."""
    generator = clarray.random.default_rng(7)
    run = build(clarray, lambda *shape, dtype="f8": generator.random(shape, dtype), divisor)
    clarray.synchronize()
    clock = time.process_time if backend_of().is_cpu else time.perf_counter

    def timed():
        start = clock()
        clarray.synchronize(run())
        return clock() - start

    for _ in range(WARM_UPS[divisor]):
        timed()
    return min(timed() for _ in range(REPEATS)), peak_bytes(timed)


def main():
    settings.placement = "device"
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("only", nargs="*", help="groups or cases to run (default: all)")
    only = set(parser.parse_args().only)
    if unknown := only - {*GROUPS, *(name for cases in GROUPS.values() for name in cases)}:
        parser.error(f"no such group or case: {', '.join(sorted(unknown))}")
    print(backend_of().device.name)
    failed = False
    for group, cases in GROUPS.items():
        for name, build in cases.items():
            if name in OF_ONE_SIZE or (only and not {group, name} & only):
                continue
            (short, little), (long, much) = measure(build, SMALL), measure(build, LARGE)
            work = GROWTH**1.5 if name in CUBIC else GROWTH
            in_step = long / short <= TIME_SLACK * work and much / little <= MEMORY_SLACK * GROWTH
            failed |= not in_step
            print(
                f"{name:20} work {work:4.1f}x  time {short * 1e3:7.2f} ->{long * 1e3:8.1f} ms "
                f"{long / short:5.1f}x  memory {little / 2**20:6.1f} ->{much / 2**20:7.1f} MiB "
                f"{much / little:5.1f}x{'' if in_step else '  OUT OF STEP'}",
                flush=True,
            )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
