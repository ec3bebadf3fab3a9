"""`clarray check`: compares each family of kernels with NumPy, on the user's own device.

Each family runs in a process of its own, since an untried driver may crash or hang.
"""

import os
import subprocess
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from typing import Any

import numpy

from .._codegen import templates
from .._runtime.devices import backend_of
from .._runtime.profiling import profile
from .comparisons import FAMILIES, Family, Inputs
from .info import show_info

_LONGEST_SECONDS = 600
_SKIPPED = 77
_ON_THE_DEVICE = {
    "CLARRAY_PLACEMENT": "device",
    "CLARRAY_FALLBACK": "error",
    "CLARRAY_FLOAT64": "narrow",
}


def check(families: list[str]) -> int:
    """Prints the report. Returns 0 if no comparison failed."""
    if show_info():
        return 1
    print(f"\n{'Family':<14}{'Result':<9}{'Seconds':>7}  Details", flush=True)
    failed = []
    for family in families:
        start = time.perf_counter()
        status, details = _try_in_a_child(family)
        result = {0: "ok", _SKIPPED: "skipped"}.get(status, "FAILED")
        details = details.strip().replace("\n", "\n" + " " * 32)
        print(f"{family:<14}{result:<9}{time.perf_counter() - start:>7.1f}  {details}", flush=True)
        failed += [family] * (result == "FAILED")
    if failed:
        print(f"\nFailed: {', '.join(failed)}. Please put all of this into a bug report.")
    else:
        print("\nNo comparison failed.")
    return int(bool(failed))


def _try_in_a_child(family: str) -> tuple[int, str]:
    path = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-X", "faulthandler", "-m", __name__, family],
            env=os.environ | path | _ON_THE_DEVICE,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_LONGEST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return 1, f"it did not finish in {_LONGEST_SECONDS} seconds"
    if child.returncode in (0, _SKIPPED) or (child.returncode == 1 and child.stdout):
        return child.returncode, child.stdout
    last_words = "\n".join(child.stderr.splitlines()[:12])
    return 1, f"{child.stdout}the process crashed with status {child.returncode}\n{last_words}"


def _try_here(name: str) -> int:
    warnings.simplefilter("ignore")
    reals = ["float32", "float64"] if backend_of().has_float64 else ["float32"]
    faults, missing = [], None
    with profile() as counted:
        for real in reals:
            try:
                for fault in _faults_of(FAMILIES[name], real):
                    faults.append(fault)  # those before an exception count too
            except ModuleNotFoundError as error:
                missing = error.name
            except Exception:
                print(*filter(None, faults), traceback.format_exc(limit=-3), sep="\n")
                return 1
    if missing and not faults:
        print(f"it needs {missing}")
        return _SKIPPED
    if not (counted.launches and name in templates.folders_read):
        faults.append("none of its kernels ran")
    summary = f"{len(faults)} comparisons in {' and '.join(reals)}, {counted.launches} launches"
    summary += f"; more need {missing}" if missing else ""
    print("\n".join(filter(None, faults)) or summary)
    return int(any(faults))


def _faults_of(family: Family, real: str) -> Iterator[str]:
    """For each comparison, what is wrong, or nothing."""
    ours, numpys = (family(np, Inputs(np, real)) for np in (sys.modules["clarray"], numpy))
    for (what, got, ulps), (_, expected, _) in zip(ours, numpys, strict=True):
        fault = _difference(numpy.asarray(got), numpy.asarray(expected), ulps)
        yield fault and f"{what} ({real}): {fault}"


def _difference(got: Any, expected: Any, ulps: float) -> str:
    """Floats may be off by `ulps` times their epsilon times the largest expected value."""
    if (got.shape, got.dtype) != (expected.shape, expected.dtype):
        return f"it is {got.dtype} of shape {got.shape}, not {expected.dtype} of {expected.shape}"
    is_right = got == expected
    if ulps and expected.dtype.kind in "fc":
        is_right |= abs(got - expected) <= ulps * numpy.finfo(got.dtype).eps * abs(expected).max()
    if is_right.all():
        return ""
    first = numpy.argmin(is_right)
    return (
        f"{is_right.size - is_right.sum():,} of {is_right.size:,} values are wrong; "
        f"number {first} is {got.flat[first]}, not {expected.flat[first]}"
    )


if __name__ == "__main__":
    sys.exit(_try_here(sys.argv[1]))
