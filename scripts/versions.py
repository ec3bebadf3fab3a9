"""Runs the core tests at the lowest versions that pyproject.toml declares, or on the newest Python.

    python3 scripts/versions.py lowest|newest [pytest's arguments]

Each has an environment of its own inside .venv, with Python from conda-forge.
"""

import os
import re
import subprocess
import sys
import tomllib
from collections.abc import Sequence

from environment import PYTHON, ROOT, VENV, conda_create, prepare, say

NEWEST_PYTHON = "3.15"
_TOOLS = ["pytest", "pytest-xdist", "hypothesis", "ipython", "pandas", "scipy"]
# Without those that build kernels into a cache of their own, which is slow on any version.
_CORE = [
    "tests/array",
    "tests/runtime/test_exit.py",
    "-k",
    "not cold_and_warm and not without_a_device",
]
_CHAPTERS = ["creation", "indexing", "manipulation", "math", "sorting/test_sets.py", "statistics"]
_TESTS = {
    # What depends on NumPy's version
    "lowest": [*_CORE, *(f"tests/routines/{name}" for name in _CHAPTERS), "tests/test_exports.py"],
    # What depends on the interpreter's
    "newest": [
        *_CORE,
        *(f"tests/runtime/test_{name}.py" for name in ("forks", "interrupts", "threads")),
        *("tests/run/test_run.py", "tests/handoffs/test_rewriting.py"),
    ],
}
_LIST_DRIVERS = (
    "import os; from clarray._runtime.drivers.loader import driver_libraries;"
    "print(*driver_libraries(), sep=os.pathsep)"
)


def install(name: str) -> str:
    """Returns the environment's Python."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    version, packages = NEWEST_PYTHON, project["dependencies"]
    if name == "lowest":
        version = project["requires-python"].removeprefix(">=")
        packages = [re.sub(r">=([\d.]+)[^;]*", r"==\1", package) for package in packages]
    python = VENV / f"{name}-{version}" / "bin" / "python"
    if not python.exists():
        conda_create(python.parents[1], "pip", f"python={version}")
    say(f"Python {version} with {', '.join(packages)}")
    subprocess.check_call([python, "-m", "pip", "install", "--quiet", *packages, *_TOOLS])
    return str(python)


def main(name: str = "", *arguments: str) -> int:
    if name not in _TESTS:
        sys.exit(__doc__)
    prepare()
    return run_tests(install(name), arguments or _TESTS[name])


def run_tests(python: str, arguments: Sequence[str]) -> int:
    # The runtime that `prepare` may have had to install serves here too.
    drivers = subprocess.check_output([PYTHON, "-c", _LIST_DRIVERS], cwd=ROOT, text=True).strip()
    environment = os.environ | {"PYTHONPATH": str(ROOT), "OCL_ICD_FILENAMES": drivers}
    command = [python, "-m", "pytest", "-q", "-n", "auto", "--dist", "loadgroup", *arguments]
    return subprocess.call(command, cwd=ROOT, env=environment)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
