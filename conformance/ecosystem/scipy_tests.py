"""Run the installed SciPy's own Array API tests with clarray as their backend.

Arguments are SciPy modules and pytest options; the default is the modules listed here.
"""

import os
import sys

os.environ["SCIPY_ARRAY_API"] = "1"
os.environ.setdefault("CLARRAY_PLACEMENT", "device")

import pytest

import clarray

MODULES = [
    "scipy.fft",
    "scipy.stats.tests.test_stats",
    "scipy.special.tests.test_logsumexp",
    "scipy.cluster",
    "scipy.differentiate",
]


def pytest_configure() -> None:
    """SciPy's list of backends is fixed, so this replaces it before any test is collected."""
    from scipy import conftest

    conftest.xp_known_backends.add("clarray")
    backend = pytest.param(clarray, id="clarray", marks=pytest.mark.array_api_backends)
    conftest.xp = pytest.fixture(params=[backend])(conftest.xp.__wrapped__)


def main() -> int:
    arguments = sys.argv[1:]
    if not any(argument.startswith("scipy") for argument in arguments):
        arguments += MODULES
    options = ["-p", __spec__.name, "-p", "no:cacheprovider", "-c", os.devnull, "-q"]
    return pytest.main([*options, "-m", "array_api_backends and not slow", "--pyargs", *arguments])


if __name__ == "__main__":
    sys.exit(main())
