#!/usr/bin/env python3
"""Time SciPy's calls under a baseline and under clarray.scipy, in one run, by default settings.

    scipy_calls.py --baseline cupy          beside cupyx.scipy, at full size
    scipy_calls.py --baseline scipy welch   beside SciPy, at about a sixteenth of it; names, groups

A time is the median of warm calls, each until its result is stored. Exits 1 if a result differs.
"""

import argparse
import importlib
import pkgutil
import statistics
import sys

import scipy_cases
from scoreboard import Backend, agree

GROUPS = {
    module.name: importlib.import_module(f"scipy_cases.{module.name}").CASES
    for module in pkgutil.iter_modules(scipy_cases.__path__)
}
LIBRARIES = {"scipy": ("numpy", "scipy"), "cupy": ("cupy", "cupyx.scipy")}
WARMING_SECONDS, REPEATS, COMPARED_ELEMENTS = 0.1, 5, 2**20


class Lazy:
    """A package whose submodules are imported as they are named."""

    def __init__(self, name):
        self._module = importlib.import_module(name)

    def __getattr__(self, name):
        try:
            return Lazy(f"{self._module.__name__}.{name}")
        except ModuleNotFoundError:
            return getattr(self._module, name)


def measure(arrays, library, build, divisor):
    """The time, and evenly spaced elements of the result."""
    backend = Backend(arrays)
    run, _ = backend.prepare(lambda np, rand, k: build(np, Lazy(library), rand, k), divisor)
    backend.time(run)
    warmed = 0
    while warmed < WARMING_SECONDS:
        warmed += backend.time(run)
    seconds = statistics.median(backend.time(run) for _ in range(REPEATS))
    result = backend.wait(run()).ravel()
    result = backend.to_host(result[:: result.size // COMPARED_ELEMENTS | 1])
    del run
    backend.release_memory()
    return seconds, result


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("only", nargs="*", help="groups or cases to run (default: all)")
    parser.add_argument("--baseline", choices=LIBRARIES, default="scipy")
    options = parser.parse_args()
    cases = {
        name: build
        for group, builds in GROUPS.items()
        for name, build in builds.items()
        if not options.only or {group, name} & set(options.only)
    }
    if not cases:
        parser.error("no such group or case")
    divisor, speedups, failed = 4 if options.baseline == "scipy" else 1, [], False
    for name, build in cases.items():
        base, expected = measure(*LIBRARIES[options.baseline], build, divisor)
        ours, got = measure("clarray", "clarray.scipy", build, divisor)
        speedups.append(base / ours)
        failed |= (differs := not agree(got, expected))
        print(
            f"{name:24} {options.baseline} {base * 1e3:9.3f} ms  clarray {ours * 1e3:9.3f} ms"
            f"  {base / ours:6.2f}x{'  THE RESULT DIFFERS' * differs}",
            flush=True,
        )
    mean = statistics.geometric_mean(speedups)
    print(f"== geomean {mean:.2f}x, worst {min(speedups):.2f}x, {len(speedups)} cases")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
