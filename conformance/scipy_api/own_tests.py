"""Run the installed SciPy's own tests of the functions that have a device path, on those paths.

A test counts if it calls one of them. Its results are handed back as NumPy's arrays.
"""

import argparse
import functools
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
import scipy

from clarray._interop.scipy.costs import MODULES
from clarray._meta.settings import settings
from conformance.numpy_api.known import KnownFailures

from .stand_ins import ROOT, calls, install, names_in

# For each module, the patterns of its files of tests.
TESTS = {
    "fft": ["fft/tests/test_basic.py", "fft/tests/test_real_transforms.py"],
    "linalg": [
        f"linalg/tests/test_{name}.py"
        for name in ("basic", "decomp", "decomp_cholesky", "decomp_lu", "matfuncs")
    ],
    "ndimage": ["ndimage/tests/test_*.py"],
    "signal": ["signal/tests/test_signaltools.py", "signal/tests/test_spectral.py"],
    "sparse.linalg": ["sparse/linalg/_isolve/tests/test_iterative.py"],
    "spatial.distance": ["spatial/tests/test_distance.py"],
    "special": [f"special/tests/test_{name}.py" for name in ("basic", "gammainc", "logsumexp")],
}
# Its reference is a minimisation that filters tiny signals at every step, for minutes.
TOO_SLOW = ["test_filtfilt_gust"]


@functools.cache
def _names(module: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z0-9])({'|'.join(names_in(module))})(?![a-z0-9])")


@functools.cache
def _naming(path: Path, module: str) -> set[str]:
    """The classes and functions of a file that name one of the module's device paths."""
    parts = re.split(r"^(?:class|def) ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {re.split(r"\W", part)[0] for part in parts if _names(module).search(part)}


class Tally:
    """A pytest plugin that counts outcomes by module."""

    def __init__(self, modules: list[str]) -> None:
        self.files = {
            path: module for module in modules for x in TESTS[module] for path in ROOT.glob(x)
        }
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.failures: dict[str, str] = {}

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        """Spares the time of tests that name none of the functions."""

        def is_relevant(item: Any) -> bool:
            module, owner = self.files[item.path], (item.cls or item.function).__name__
            return owner in _naming(item.path, module) or bool(_names(module).search(item.nodeid))

        items[:] = [x for x in items if is_relevant(x) and x.originalname not in TOO_SLOW]

    def pytest_runtest_setup(self) -> None:
        calls.clear()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Iterator[None]:
        report: Any = yield
        if call.when == "call" and (calls or report.failed) and not report.skipped:
            counts = self.counts[self.files[item.path]]
            counts[report.outcome] += 1
            counts["on device"] += report.passed and "on device" in calls
            if report.failed:
                name = f"{self.files[item.path]}::{item.nodeid.partition('::')[2]}"
                self.failures[name] = call.excinfo.exconly() if call.excinfo else "passed an xfail"
        return report

    def print(self) -> None:
        print(f"\nSciPy {scipy.__version__}\n")
        print("| Module | Passed | Of those, with an answer from the device | Failed |")
        print("|---|---:|---:|---:|")
        for name, counts in [*self.counts.items(), ("all", sum(self.counts.values(), Counter()))]:
            cells = [counts[key] for key in ("passed", "on device", "failed")]
            print(f"| {name} | {' | '.join(map(str, cells))} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to pytest.")
    parser.add_argument("--modules", nargs="+", choices=MODULES, default=MODULES)
    options, for_pytest = parser.parse_known_args()
    settings.placement, settings.fallback, settings.host_scalars = "device", "ignore", True
    settings.running_script = True  # as under `clarray run`, a callback's array passes for NumPy's
    sys.dont_write_bytecode = True
    install(list(options.modules))
    tally = Tally(list(options.modules))
    quiet = ["-q", "--tb=no", "-rN", "--disable-warnings", "-p", "no:cacheprovider"]
    isolated = ["-c", os.devnull, "--rootdir", str(ROOT), "-m", "not slow and not xslow"]
    status = pytest.main([*map(str, tally.files), *quiet, *isolated, *for_pytest], plugins=[tally])
    tally.print()
    unexplained = KnownFailures(Path(__file__).with_name("known.txt")).report(tally.failures)
    return unexplained if status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) else status


if __name__ == "__main__":
    sys.exit(main())
