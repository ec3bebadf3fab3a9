"""Runs the official Array API suite on clarray, by default on the device with fallback forbidden.

    python conformance/array_api/run.py PATH/TO/array-api-tests [test files] [pytest options]

The checkout needs its array-api submodule and the packages of its requirements.txt.
"""

import os
import subprocess
import sys
from pathlib import Path

KNOWN_FAILURES = Path(__file__).resolve().with_name("known_failures.txt")


def main(checkout: str = "", *options: str) -> int:
    if not checkout or not Path(checkout, "array_api_tests").is_dir():
        sys.exit(__doc__)
    environment = {
        "CLARRAY_FALLBACK": "error",
        "CLARRAY_PLACEMENT": "device",
        **os.environ,
        "ARRAY_API_TESTS_MODULE": "clarray",
        "CLARRAY_SCALARS": "device",
    }
    command = [sys.executable, "-m", "pytest", "-q", f"--xfails-file={KNOWN_FAILURES}"]
    command += ["--max-examples", "20", "--disable-deadline", "--derandomize"]
    command += ["-o", "testpaths=array_api_tests", "-p", "no:cacheprovider", *options]
    return subprocess.call(command, cwd=checkout, env=environment)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
