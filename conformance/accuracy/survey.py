"""Measure every function on the default device, on both tiers and both families of schedules."""

import argparse
import multiprocessing
import os
import re
from concurrent.futures import ProcessPoolExecutor, as_completed

from clarray._meta.settings import settings
from clarray._runtime.devices import backend_of

from . import page
from .errors import Worst, case_of, results, worst_errors
from .functions import DTYPES, Function, inexact_functions
from .references import LONG_DOUBLE_IS_WIDER, is_slow

POINTS = 2**17
_PER_TASK = 5


def _modes() -> list[tuple[str, bool]]:
    """A CPU's generic kernels would take a GPU most of the time to build, and tell nothing new."""
    modes = [("generic", True), ("fused", True), ("fused", False)]
    return modes if backend_of().device.kind == "gpu" else [*modes, ("generic", False)]


def measure(functions: list[Function], points: int) -> dict[str, dict[str, Worst]]:
    cases = [case_of(function, points) for function in functions]
    worst: dict[str, dict[str, Worst]] = {str(function): {} for function in functions}
    judged = set()
    for tier, gpu_schedules in _modes():
        settings.tier, backend_of().gpu_schedules = tier, gpu_schedules
        for case, got in zip(cases, results(cases), strict=True):
            # Most kernels agree to the bit, and judging in long double is slow.
            if (outcome := (case.function, got.tobytes())) not in judged:
                judged.add(outcome)
                known = worst[str(case.function)]
                for kind, found in worst_errors(case, got).items():
                    known[kind] = max(found, known.get(kind, found))
    return worst


def _tasks(pattern: str) -> list[list[Function]]:
    """The slow ones come first and alone, so that no process is left with much at the end."""
    alone, together = [], []
    for dtype in reversed(DTYPES):
        functions = [x for x in inexact_functions(dtype) if re.search(pattern, str(x))]
        alone += [[x] for x in functions if is_slow(x)]
        others = [x for x in functions if not is_slow(x)]
        count = -(-len(others) // _PER_TASK)
        together += [others[k::count] for k in range(count)]
    return alone + together


def _print(worst: dict[str, dict[str, Worst]]) -> int:
    """Returns the number of errors that are beyond their bounds."""
    failures = 0
    for name, kinds in worst.items():
        for kind, (ulps, bound, where) in kinds.items():
            failures += ulps > bound
            print(f"{'FAILED' if ulps > bound else 'ok':6} {name} {kind} {ulps:.3g}: {where}")
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance.accuracy", description=__doc__)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", default="", help="a pattern for names such as 'sinh complex64'")
    which.add_argument("--publish", choices=page.COLUMNS, help="as this column of the docs")
    parser.add_argument("--points", type=int, default=POINTS, help="for each function and dtype")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if not LONG_DOUBLE_IS_WIDER:
        parser.error("the references need a long double that is wider than a double")
    if not (tasks := _tasks(options.only)):
        parser.error(f"no function matches {options.only!r}")

    worst, failures = {}, 0
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        for task in as_completed(pool.submit(measure, x, options.points) for x in tasks):
            worst |= task.result()
            failures += _print(task.result())
    if options.publish:
        page.publish(options.publish, backend_of().device, options.points, worst)
    print(f"{failures} beyond their bounds")
    return int(failures > 0)
