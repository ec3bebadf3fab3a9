"""Running cases under Oclgrind, in a child process."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.processes import ROOT, missing_tool

CASE, LAUNCH = "case: ", "launch: "
CHECKS = {"DATA_RACES": 1, "UNINITIALIZED": 1}  # accesses out of bounds are always reported
_USUAL = {
    "LOCAL_MEM_SIZE": 48 * 1024,
    "COMPUTE_UNITS": 2,
    "NUM_THREADS": 1,
    "MAX_ERRORS": 10,
    # It cannot interpret some of the intrinsics that LLVM's passes introduce.
    "BUILD_OPTIONS": "-cl-opt-disable -disable-llvm-passes -fno-caret-diagnostics",
}
_DRIVER = "liboclgrind-rt-icd.so"
_PREFIXES = [ROOT / ".venv/drivers/usr", Path("/usr"), Path("/usr/local")]


class Report(NamedTuple):
    log: str  # all that Oclgrind said, and every failed comparison, under the place of its case
    launched: set[tuple[str, str]]  # files of kernels/, with the names of kernels made from them


def simulate(table, *keys, way="Simulation", **options):
    """Run the cases under `keys` of `table`, which is "module:name".

    `way` names a class of `simulation`.
    """
    return run_module("tests.kernels.simulation", way, table, *keys, **options)


def run_module(*arguments, **options):
    """With Oclgrind as the only device. Each option sets an OCLGRIND_ variable."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("OCL", "CLARRAY_"))
    }
    environment |= {f"OCLGRIND_{name}": str(value) for name, value in (_USUAL | options).items()}
    environment |= {"CLARRAY_FALLBACK": "error", "CLARRAY_PLACEMENT": "device"}
    environment["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        child = subprocess.run(
            [sys.executable, "-u", "-m", *arguments],
            cwd=ROOT,
            env=environment | _loader_variables(Path(folder)),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=1200,
        )
    ending = [f"The process ended with status {child.returncode}."] * bool(child.returncode)
    return _read(child.stdout.splitlines() + ending)


def _loader_variables(folder):
    for prefix in _PREFIXES:
        for driver in [*prefix.glob(f"lib*/{_DRIVER}"), *prefix.glob(f"lib*/oclgrind/{_DRIVER}")]:
            (folder / "oclgrind.icd").write_text(f"{driver}\n")
            variables = {"OCL_ICD_VENDORS": str(folder), "CLARRAY_CACHE_DIR": str(folder)}
            # Debian's layout. An unpacked copy finds neither its library nor its headers alone.
            for header in prefix.glob("lib/*/oclgrind/*/opencl-c.h"):
                variables["OCLGRIND_PCH_DIR"] = str(header.parent)
                paths = [str(header.parents[2]), os.environ.get("LD_LIBRARY_PATH")]
                variables["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, paths))
            return variables
    missing_tool("Oclgrind")


def _read(lines):
    log, launched, heading = [], set(), []
    for line in lines:
        if line.startswith(CASE):
            heading = [line]
        elif line.startswith(LAUNCH):
            launched.add(tuple(line.split()[1:]))
        else:
            log, heading = [*log, *heading, line], []
    return Report("\n".join(log), launched)
