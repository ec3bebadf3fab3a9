"""Words for what is wrong with the set-up, each with the command that fixes it."""

import platform
import shlex
import sys
from typing import Any

from .drivers import pocl

_BUILD_TOOLS = "sudo apt-get install gcc libc6-dev    (Fedora: sudo dnf install gcc glibc-devel)"
_PIP = f"{shlex.quote(sys.executable)} -m pip install"
_HAS_INTEL = platform.machine() in ("x86_64", "AMD64") and sys.platform != "darwin"
_INTEL = [f"{_PIP} intel-opencl-rt intel-cmplr-lib-rt"] * _HAS_INTEL
_RUNTIMES = [*_INTEL, "sudo apt-get install pocl-opencl-icd", "conda install -c conda-forge pocl"]

NVIDIA_WITHOUT_OPENCL = (
    "An NVIDIA card is present, but its OpenCL library (libnvidia-opencl.so.1) did not load.\n"
    "  Fix: sudo apt-get install nvidia-opencl-icd    (Ubuntu: libnvidia-compute-VERSION)\n"
    "   or: restart the machine, if the driver has changed since it started"
)

INTERPRETED = (
    "interpreted, which makes work on small arrays two to three times slower.\n"
    "  Fix: install a C compiler and Python's headers, and then clarray again"
)

NO_FOLDER_FOR_POCL = (
    "PoCL, if it is installed, has no folder in which to write kernels and run them.\n"
    "  Fix: unset POCL_CACHE_DIR, and set TMPDIR to a writable folder that is not mounted noexec"
)


def no_cache(reason: str) -> str:
    cause = f"Kernels cannot be cached, so every run builds them again: {reason}."
    return _with_fixes(cause, ["set CLARRAY_CACHE_DIR to a writable folder of your own"])


def no_driver() -> str:
    cause = "No OpenCL driver is installed. A GPU's comes with its vendor's driver; for the CPU:"
    return _with_fixes(cause, _RUNTIMES)


def failed_probe(handle: Any, symptom: str) -> str:
    """Why a test kernel failed on the CPU device `handle`."""
    name = f"{handle.name.strip()} ({handle.platform.name} {handle.driver_version})"
    if pocl.does_not_know_the_processor(handle):
        cause = f"{name} is too old for this processor (as PoCL 3 is for AMD Zen 5)."
        return _with_fixes(cause, [fix for fix in _RUNTIMES if "apt-get" not in fix])
    if pocl.drives(handle) and (not pocl.linker() or "link" in symptom.lower()):
        missing = "libgcc or libc's development files" if pocl.linker() else "the linker, ld"
        cause = f"{name} cannot link kernels without {missing}."
        return _with_fixes(cause, [_BUILD_TOOLS, *_INTEL])
    return _with_fixes(f"{name} failed to run a test kernel: {symptom}", _RUNTIMES)


def _with_fixes(cause: str, fixes: list[str]) -> str:
    return f"{cause}\n  Fix: " + "\n   or: ".join(fixes)
