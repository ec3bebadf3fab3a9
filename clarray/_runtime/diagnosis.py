"""Words for what is wrong with the set-up, each with the command that fixes it on this system."""

import platform
import shlex
import subprocess
import sys
from typing import Any

from .drivers import mesa, pocl

_APT = "sudo apt-get install"

NVIDIA_WITHOUT_OPENCL = (
    "An NVIDIA card is present, but its OpenCL library (libnvidia-opencl.so.1) did not load.\n"
    f"  Fix: {_APT} nvidia-opencl-icd    (Ubuntu: libnvidia-compute-VERSION)\n"
    "   or: restart the machine, if the driver has changed since it started"
)

INTERPRETED = (
    "interpreted, which makes work on small arrays two to three times slower.\n"
    "  Fix: install a C compiler and Python's headers, and then clarray again"
)

NO_FOLDER_FOR_POCL = (
    "PoCL, if it is installed, has no folder in which to write kernels and run them.\n"
    "  Fix: unset POCL_CACHE_DIR, and set TMPDIR to a writable folder that has room, "
    "and is not mounted noexec"
)


def no_cache(reason: str) -> str:
    cause = f"Kernels cannot be cached, so every run builds them again: {reason}."
    return _with_fixes(cause, ["set CLARRAY_CACHE_DIR to a writable folder of your own"])


def no_driver() -> str:
    cause = "No OpenCL driver is installed. A GPU's comes with its vendor's driver."
    return _with_fixes(cause, _cpu_runtimes())


def unfit(handle: Any, shortcoming: str) -> str:
    cause = f"{_name_of(handle)} cannot run clarray's kernels: {shortcoming}."
    if mesa.is_clover(handle):
        fixes = ["set RUSTICL_ENABLE=radeonsi, for Mesa's newer driver", "install AMD's ROCm"]
        return _with_fixes(cause, fixes)
    return _with_fixes(cause, ["update its driver", *_cpu_runtimes()])


def failed_probe(handle: Any, symptom: str) -> str:
    """Why a test kernel failed on the CPU device `handle`."""
    name = _name_of(handle)
    if pocl.does_not_know_the_processor(handle):
        cause = f"{name} is too old for this processor (as PoCL 3 is for AMD Zen 5)."
        return _with_fixes(cause, [fix for fix in _cpu_runtimes() if _APT not in fix])
    if pocl.drives(handle) and (not pocl.linker() or "link" in symptom.lower()):
        missing = "libgcc or libc's development files" if pocl.linker() else "the linker, ld"
        cause = f"{name} cannot link kernels without {missing}."
        return _with_fixes(cause, [_build_tools(), *_intel_runtime()])
    return _with_fixes(f"{name} failed to run a test kernel: {symptom}", _cpu_runtimes())


def _name_of(handle: Any) -> str:
    return f"{handle.name.strip()} ({handle.platform.name} {handle.driver_version})"


def _cpu_runtimes() -> list[str]:
    if sys.platform == "darwin":
        # pip's pyopencl links Apple's framework, which loads no other driver.
        packages = "pyopencl pocl ocl_icd_wrapper_apple"
        return [f"{_pip()} uninstall pyopencl && conda install -c conda-forge {packages}"]
    if sys.platform == "win32":
        return [*_intel_runtime(), "install the graphics driver from the site of the GPU's vendor"]
    return [*_intel_runtime(), f"{_APT} pocl-opencl-icd", "conda install -c conda-forge pocl"]


def _intel_runtime() -> list[str]:
    exists = platform.machine() in ("x86_64", "AMD64") and sys.platform != "darwin"
    return [f"{_pip()} install intel-opencl-rt intel-cmplr-lib-rt"] if exists else []


def _build_tools() -> str:
    return {"darwin": "xcode-select --install", "win32": "install Visual Studio's Build Tools"}.get(
        sys.platform, f"{_APT} gcc libc6-dev    (Fedora: sudo dnf install gcc glibc-devel)"
    )


def _pip() -> str:
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join([sys.executable or "python", "-m", "pip"])


def _with_fixes(cause: str, fixes: list[str]) -> str:
    return f"{cause}\n  Fix: " + "\n   or: ".join(fixes)
