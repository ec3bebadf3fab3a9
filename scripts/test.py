"""Sets up .venv and runs the tests on all cores. Arguments go to pytest."""

import subprocess
import sys

from environment import PYTHON, ROOT, prepare

if __name__ == "__main__":
    prepare("test")
    sys.exit(subprocess.call([PYTHON, "-m", "pytest", "-q", "-n", "auto", *sys.argv[1:]], cwd=ROOT))
