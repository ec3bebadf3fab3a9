#!/usr/bin/env python3
"""How much of a whole process's wall time the profile accounts for, and how much it adds to it.

It runs each example, and each program of loops.py at its second size for three seconds or so.
"""

import argparse
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import loops
import numpy

HERE = Path(__file__).resolve().parent
_PART = re.compile(r"^(?!wall time)\w[\w ]*?  +(\d+\.\d+) +\d+%", re.MULTILINE)


def timed(*arguments: str) -> tuple[float, str]:
    command = [sys.executable, "-m", "clarray", "run", *arguments]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=HERE, capture_output=True, text=True, check=True)
    return time.perf_counter() - start, done.stderr


def repeated(program: loops.Program, size: int, seconds: float) -> list[str]:
    """The arguments of a command that calls the program for so long under NumPy."""
    times = round(seconds / loops.measure(numpy, program, size)[0]) or 1
    call = f"float(loops.{program.__name__}(numpy, {size}))"
    return ["-c", f"import loops, numpy\nfor _ in range({times}): {call}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    commands = {path.stem: [str(path)] for path in sorted(HERE.parent.glob("examples/*.py"))}
    for program, sizes in loops.PROGRAMS.items():
        commands[program.__name__] = repeated(program, sizes[1], options.seconds)
    print(f"{'seconds':26}{'plain':>8}{'profiled':>10}{'added':>8}{'accounted':>11}")
    for name, arguments in commands.items():
        timed(*arguments)  # for its builds
        runs = [(timed(*arguments), timed("--profile", *arguments)) for _ in range(options.repeats)]
        plain, profiled = (min(run[k][0] for run in runs) for k in range(2))
        shares = [sum(map(float, _PART.findall(text))) / wall for _, (wall, text) in runs]
        added, share = profiled / plain - 1, statistics.median(shares)
        print(f"{name:26}{plain:8.2f}{profiled:10.2f}{added:8.0%}{share:11.0%}", flush=True)


if __name__ == "__main__":
    main()
