#!/usr/bin/env python3
"""Time one call of every numeric function, at three sizes, under two libraries in one run.

    functions.py                              NumPy and clarray on 10, 10^4 and 10^7 elements
    functions.py --sizes 10 1e4               the two quick sizes
    functions.py --only sort 'linalg.*'       these names or patterns
    functions.py --part 2/4                   every fourth case, from the second
    functions.py numpy numpy                  the noise of the method

A ratio is the first library's time over the second's. From 10^6 elements on, each result is
computed and waited for. Below that only a loop's last one is, so a library that defers work may
drop the others; `--finish-each` closes that gap, at the price of a wait in each turn.
The exit status is 1 if a function has no call, a call raises, or shapes or dtypes differ.
"""

import argparse
import fnmatch
import functools
import importlib
import os
import statistics
import sys
import time
import warnings
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
from function_calls import CONVERTED, SAME_STREAM, Case, all_cases, extents, operand_makers

os.environ.setdefault("CLARRAY_SCALARS", "host")
os.environ["CLARRAY_FALLBACK"] = "ignore"

LARGE = 10**6
SLOW_RATIO = 0.4
WARM_UPS, REPEATS = 4, 3
BATCH_SECONDS = 0.002
# No further call starts after this long. A library that adapts to repeated work needs more calls.
EAGER_SECONDS, ADAPTIVE_SECONDS = 0.06, 1.0

Loop = Callable[[int], tuple[float, Any]]


def numeric_functions() -> set[str]:
    """The names that docs/coverage.md counts as numeric, in the installed NumPy."""
    # First, or the conformance package would forbid fallback.
    importlib.import_module("clarray")
    sys.path.append(str(Path(__file__).resolve().parents[1]))
    from conformance.numpy_api import calls, coverage, names

    elsewhere = {*" ".join(calls.WITHOUT_DATA.values()).split()}
    elsewhere.update(*calls.ON_HOST.values())
    return {name for name in set(names.public_names()) - elsewhere if coverage.computes(name)}


def in_this_numpy(case: Case) -> bool:
    """False for a function that the installed release has removed."""
    path = case.name.partition(":")[0].split(".")
    if not all(map(str.isidentifier, path)):
        return True
    return hasattr(functools.reduce(getattr, path[:-1], numpy), path[-1])


@functools.cache
def host_operand(name: str, size: int) -> Any:
    seed = zlib.crc32(SAME_STREAM.get(name, name).encode())
    return operand_makers(size)[name](numpy.random.default_rng(seed))


def variables(np: Any, case: Case, size: int) -> dict[str, Any]:
    """Fresh operands, so that no case sees what an earlier one wrote or moved."""
    makers, lengths, found = operand_makers(size), extents(size), {"np": np}
    for name in compile(case.statement, case.name, "exec").co_names:
        if name in lengths:
            found[name] = lengths[name]
        elif name in makers:
            found[name] = np.array(host_operand(name, size))
        elif name in CONVERTED:
            source, convert = CONVERTED[name]
            found[name] = convert(np, host_operand(source, size))
    return found


def leaves(result: Any) -> list[Any]:
    if isinstance(result, tuple | list):
        return [leaf for part in result for leaf in leaves(part)]
    return [result]


def shapes_and_dtypes(result: Any) -> list[str]:
    described = []
    for leaf in leaves(result):
        if isinstance(leaf, int | float | complex):
            leaf = numpy.asarray(leaf)
        is_array = hasattr(leaf, "dtype")
        described.append(f"{leaf.dtype}{list(leaf.shape)}" if is_array else type(leaf).__name__)
    return described


def compile_loop(np: Any, case: Case, size: int, finish_each: bool) -> Loop:
    """A function from a count of turns to the seconds for each, and the last result."""
    operands = variables(np, case, size)
    defers = hasattr(np, "synchronize")
    finish = "np.synchronize(*leaves(result))" if defers else "pass"
    scope = {"leaves": leaves, "clock": time.perf_counter}
    source = f"""def loop(turns, {", ".join(operands)}):
        start = clock()
        for _ in range(turns):
            {case.statement}
            {finish if finish_each else "pass"}
        {"pass" if finish_each else finish}
        return (clock() - start) / turns, result"""
    exec(source, scope)
    return functools.partial(scope["loop"], **operands)


def best_of_batches(loop: Loop) -> float:
    turns = WARM_UPS
    while (seconds := loop(turns)[0]) * turns < BATCH_SECONDS / 4:
        turns *= 4
    turns = max(1, round(BATCH_SECONDS / seconds))
    return min(loop(turns)[0] for _ in range(REPEATS))


def best_of_calls(loop: Loop, first: float, adapts: bool) -> float:
    # Never the first call alone: it may pay for memory that the system has yet to map.
    times = [first, loop(1)[0]]
    if not adapts:
        while len(times) < REPEATS and sum(times) < EAGER_SECONDS:
            times.append(loop(1)[0])
        return min(times)
    while len(times) < WARM_UPS + REPEATS and sum(times[1:]) < ADAPTIVE_SECONDS:
        times.append(loop(1)[0])
    return min(times[WARM_UPS:] or times[-1:])


def measure(np: Any, case: Case, size: int, finish_each: bool) -> tuple[float, list[str]]:
    loop = compile_loop(np, case, size, finish_each or size >= LARGE)
    first, result = loop(1)
    described = shapes_and_dtypes(result)
    del result
    if size >= LARGE:
        return best_of_calls(loop, first, adapts=hasattr(np, "synchronize")), described
    return best_of_batches(loop), described


def compare(
    libraries: list[Any], cases: list[Case], size: int, finish_each: bool
) -> tuple[dict[str, float], list[str]]:
    """Prints a row for each case. Returns the ratios, and what went wrong."""
    ratios, failures = {}, []
    for case in cases:
        label = f"{case.name:38}{size:9}"
        try:
            (baseline, expected), (seconds, got) = (
                measure(np, case, size, finish_each) for np in libraries
            )
        except Exception as error:
            failures.append(f"{case.name} at {size} raised {error!r}")
            print(label, "RAISED", repr(error), flush=True)
            continue
        ratios[case.name] = baseline / seconds
        if got != expected:
            failures.append(f"{case.name} at {size} gave {got[:4]}, not {expected[:4]}")
        cells = f"{baseline * 1e6:13.2f}{seconds * 1e6:13.2f}{ratios[case.name]:9.2f}x"
        print(label + cells + " DIFFERS" * (got != expected), flush=True)
    host_operand.cache_clear()
    return ratios, failures


def summarize(size: int, ratios: dict[str, float]) -> None:
    if not ratios:
        return
    ranked = sorted(ratios, key=ratios.__getitem__)
    slow = [f"{name} {ratios[name]:.2f}x" for name in ranked if ratios[name] < SLOW_RATIO]
    print(
        f"== functions at {size}: geomean {statistics.geometric_mean(ratios.values()):.2f}x, "
        f"worst {ratios[ranked[0]]:.2f}x ({ranked[0]}), {len(ratios)} cases\n"
        f"   {len(slow)} under {SLOW_RATIO}x: {', '.join(slow) or 'none'}"
    )


def matches(case: Case, pattern: str) -> bool:
    """A function's name also selects its further cases, such as `add:float32`."""
    return any(fnmatch.fnmatchcase(name, pattern) for name in (case.name, case.name.split(":")[0]))


def element_count(text: str) -> int:
    count = int(float(text))
    if count < 10 or count % 2:
        raise argparse.ArgumentTypeError("a size is even and at least 10")
    return count


def every_nth(text: str) -> slice:
    index, count = map(int, text.split("/"))
    if not 1 <= index <= count:
        raise argparse.ArgumentTypeError("K/N needs 1 <= K <= N")
    return slice(index - 1, None, count)


def main() -> bool:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("libraries", nargs="*", default=["numpy", "clarray"])
    parser.add_argument("--sizes", nargs="+", type=element_count, default=[10, 10**4, 10**7])
    parser.add_argument("--only", nargs="+", metavar="NAME", default=["*"])
    parser.add_argument("--part", type=every_nth, metavar="K/N", default=slice(None))
    parser.add_argument("--finish-each", action="store_true")
    options = parser.parse_args()
    if len(options.libraries) != 2:
        parser.error("name two libraries")
    cases = list(filter(in_this_numpy, all_cases()))
    for pattern in options.only:
        if not any(matches(case, pattern) for case in cases):
            parser.error(f"no case is named {pattern}")
    uncalled = numeric_functions() - {case.name for case in cases}
    failures = [f"{name} has no call in function_calls.py" for name in sorted(uncalled)]
    cases = [case for case in cases if any(matches(case, pattern) for pattern in options.only)]
    libraries = [importlib.import_module(name) for name in options.libraries]
    warnings.simplefilter("ignore")
    print(f"{'microseconds':38}{'size':>9}" + "".join(f"{name:>13}" for name in options.libraries))
    ratios = {}
    for size in options.sizes:
        ratios[size], failed = compare(libraries, cases[options.part], size, options.finish_each)
        failures += failed
    for size in ratios:
        summarize(size, ratios[size])
    for failure in failures:
        print("FAILED:", failure)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
