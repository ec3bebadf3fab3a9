#!/usr/bin/env python3
"""Time the first call of each program under CuPy and clarray: a fresh process, empty caches."""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import scoreboard

CACHES = ("CLARRAY_CACHE_DIR", "CUPY_CACHE_DIR", "CUDA_CACHE_PATH")


def first_call(library, case):
    with tempfile.TemporaryDirectory() as folder:
        empty = {name: os.path.join(folder, name) for name in CACHES}
        command = [sys.executable, __file__, "--measure", library, case]
        return float(subprocess.check_output(command, env=os.environ | empty))


def main():
    os.environ.setdefault("CLARRAY_PLACEMENT", "device")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", default=["programs"], help="groups or cases")
    parser.add_argument("--jobs", type=int, default=1, help="processes to run at a time")
    parser.add_argument("--measure", metavar="LIBRARY", help="time one case in this process")
    options = parser.parse_args()
    cases = {
        name: build
        for group, members in scoreboard.GROUPS.items()
        for name, build in members.items()
        if {group, name} & set(options.only)
    }
    if options.measure:
        backend = scoreboard.Backend(options.measure)
        (build,) = cases.values()
        print(backend.time(backend.prepare(build, 1)[0]))
        return
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = {
            case: [pool.submit(first_call, library, case) for library in ("cupy", "clarray")]
            for case in cases
        }
        for case, pair in runs.items():
            theirs, ours = (run.result() for run in pair)
            print(f"{case:20} cupy {theirs:5.2f} s  clarray {ours:5.2f} s  {theirs / ours:5.2f}x")


if __name__ == "__main__":
    main()
