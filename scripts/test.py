"""Sets up .venv and runs the tests on all cores. Arguments go to pytest.

With --interpreted first, they run on a copy of the checkout that has no compiled modules.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import PYTHON, ROOT, prepare


def run_tests(folder: Path, arguments: list[str]) -> int:
    command = [PYTHON, "-m", "pytest", "-q", "-n", "auto", "--dist", "loadgroup", *arguments]
    return subprocess.call(command, cwd=folder, env=os.environ | {"PYTHONPATH": str(folder)})


if __name__ == "__main__":
    prepare("test")
    if sys.argv[1:2] != ["--interpreted"]:
        sys.exit(run_tests(ROOT, sys.argv[1:]))
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "clarray")
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "*.so", "*.pyd"))
        sys.exit(run_tests(copy, sys.argv[2:]))
