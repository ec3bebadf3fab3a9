"""Runs a quick set of tests on Rusticl, a real device without float64, in a child process."""

import re
import sys
from pathlib import Path

from tests.processes import ROOT, missing_tool, python

_VENDORS = (Path("/etc/OpenCL/vendors"), Path(sys.prefix, "etc/OpenCL/vendors"))
# Rusticl reads its built-in functions from a fixed place.
_LIBCLC = (Path("/usr/lib/clc"), Path("/usr/lib64/clc"), Path("/usr/share/clc"))
_QUICK_SET = [
    "tests/array/test_precision.py",
    "tests/array/test_float64_on_host.py",
    "tests/array/test_whole_api_without_float64.py",
    "tests/array/test_gateway.py",
    "tests/array/test_scalars.py",
    "tests/array/test_views.py",
    "tests/runtime/test_exact_division.py",
    "tests/runtime/test_loop_guard.py",
    "tests/routines/linalg/test_solving.py::test_a_device_without_double_precision_factors_in_single",
]


def test_the_quick_set_passes():
    if not (any((x / "rusticl.icd").exists() for x in _VENDORS) and any(map(Path.exists, _LIBCLC))):
        missing_tool("Mesa's Rusticl")
    arguments = ["-m", "pytest", "-q", "-p", "no:cacheprovider", *_QUICK_SET]
    arguments += ["-k", "not single_precision or i4-f4 or test_precision"]
    child = python(
        *arguments,
        cwd=ROOT,
        RUSTICL_ENABLE="llvmpipe",
        CLARRAY_DEVICE="rusticl",
        OCL_ICD_VENDORS="",
    )
    assert child.returncode == 0, child.stdout[-8000:] + child.stderr[-2000:]
    # The tests that matter here would skip themselves on a device with float64.
    assert int(re.search(r"(\d+) passed", child.stdout)[1]) > 500
