"""Run the installed NumPy's own test modules, with clarray as what they import for NumPy."""

import argparse
import builtins
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import hypothesis
import numpy
import pytest

import clarray

from .known import KnownFailures
from .names import import_swapped

ROOT = Path(numpy.__file__).parent
MODULES = [
    *["lib/arraypad", "lib/arraysetops", "lib/function_base", "lib/histograms"],
    *["lib/index_tricks", "lib/nanfunctions", "lib/packbits", "lib/polynomial", "lib/shape_base"],
    *["lib/stride_tricks", "lib/twodim_base", "lib/type_check", "lib/ufunclike"],
    *["_core/function_base", "_core/numeric", "_core/shape_base"],
]


def path_of(module: str) -> str:
    package, name = module.split("/")
    return str(ROOT / package / "tests" / f"test_{name}.py")


class Tally:
    """A pytest plugin that counts outcomes by module."""

    def __init__(self, modules: list[str]) -> None:
        self.modules = {path_of(module): module for module in modules}
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.failures: dict[str, str] = {}
        self._used_device = False

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Iterator[None]:
        with clarray.profile() as counters:
            try:
                return (yield)
            finally:
                self._used_device = bool(counters.launches or counters.bytes_to_device)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        report = yield
        if call.when == "call" or not report.passed:
            module = self.modules[str(item.path)]
            self.counts[module][report.outcome] += 1
            self.counts[module]["on device"] += report.passed and self._used_device
            if report.failed:
                name = f"{module}::{item.nodeid.partition('::')[2]}"
                self.failures[name] = call.excinfo.exconly() if call.excinfo else "passed an xfail"
        return report

    def print(self) -> None:
        print(f"\nNumPy {numpy.__version__}\n")
        print("| Module | Passed | Of those, used the device | Failed | Skipped |")
        print("|---|---:|---:|---:|---:|")
        for name, counts in [*self.counts.items(), ("all", sum(self.counts.values(), Counter()))]:
            cells = [counts[key] for key in ("passed", "on device", "failed", "skipped")]
            print(f"| {name} | {' | '.join(map(str, cells))} |")


def swap_imports_in(paths: Any) -> None:
    real_import = builtins.__import__

    def choose(name: str, globals: Any = None, *args: Any, **kwargs: Any) -> Any:
        is_test = globals is not None and globals.get("__file__") in paths
        return (import_swapped if is_test else real_import)(name, globals, *args, **kwargs)

    builtins.__import__ = choose


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to pytest.")
    parser.add_argument("--modules", nargs="+", default=MODULES, help="such as lib/arraypad")
    options, for_pytest = parser.parse_known_args()
    tally = Tally(options.modules)
    swap_imports_in(tally.modules)
    sys.dont_write_bytecode = True
    # As in NumPy's conftest.py, which is not loaded. A deadline would time the kernels' builds.
    hypothesis.settings.register_profile("numpy", deadline=None, database=None, derandomize=True)
    hypothesis.settings.load_profile("numpy")
    quiet = ["-q", "--tb=no", "-rN", "--disable-warnings", "-p", "no:cacheprovider"]
    isolated = ["--noconftest", "-c", os.devnull, "--rootdir", str(ROOT), "-m", "not slow"]
    status = pytest.main([*tally.modules, *quiet, *isolated, *for_pytest], plugins=[tally])
    tally.print()
    unexplained = KnownFailures(Path(__file__).with_name("own_tests_known.txt")).report(
        tally.failures
    )
    return unexplained if status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) else status


if __name__ == "__main__":
    sys.exit(main())
