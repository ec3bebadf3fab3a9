"""Running Python and the `clarray` command in child processes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def python(*arguments, cwd=None, stdin="", **variables):
    """The finished process. It imports this checkout's clarray."""
    folders = [str(ROOT), variables.pop("PYTHONPATH", None), os.environ.get("PYTHONPATH")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))} | variables
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=environment, input=stdin, capture_output=True, text=True, timeout=600
    )


def clarray_run(*arguments, **options):
    return python("-m", "clarray", "run", *arguments, **options)


def missing_tool(name):
    """Skips the test, but fails it in CI, which installs every tool."""
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    give_up(f"{name} is not installed: see scripts/drivers.py")


def output_of(process):
    assert process.returncode == 0, process.stderr
    return process.stdout


def run_cells(cells, **options):
    """The lines that an IPython shell prints for these cells, none of which may fail."""
    code = (
        "from IPython.core.interactiveshell import InteractiveShell as Shell\n"
        "from traitlets.config import Config\n"
        "shell = Shell.instance(config=Config({'HistoryManager': {'enabled': False}}))\n"
        f"for cell in {cells}: shell.run_cell(cell).raise_error()"
    )
    return output_of(python("-c", code, **options)).splitlines()
