#!/usr/bin/env python3
"""Time a script that imports the library, adds two arrays and prints, under NumPy and clarray.

Both have their bytecode compiled, as after an installation, and clarray's kernel cache is warm.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time

SCRIPT = "import {} as np; print(np.array([1.0, 2.0]) + np.array([3.0, 4.0]))"
LIBRARIES = ["numpy", "clarray"]


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(library, environment):
    """The wall time and the CPU time of one process."""
    command = [sys.executable, "-c", SCRIPT.format(library)]
    wall, cpu = time.perf_counter(), cpu_seconds()
    output = subprocess.check_output(command, env=environment, text=True)
    if output != "[4. 6.]\n":
        sys.exit(f"{library} printed {output!r}")
    return time.perf_counter() - wall, cpu_seconds() - cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=9)
    repeats = parser.parse_args().repeats
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        _, *rounds = [[measure(x, environment) for x in LIBRARIES] for _ in range(repeats + 1)]
    for column, clock in enumerate(["wall", "CPU"]):
        base, ours = (statistics.median(row[k][column] for row in rounds) for k in range(2))
        print(f"{clock:5} numpy {base:.3f} s  clarray {ours:.3f} s  {ours - base:+.3f} s")


if __name__ == "__main__":
    main()
