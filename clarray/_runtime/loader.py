"""What must be in the environment before the OpenCL loader starts its drivers."""

import importlib.metadata
import os
import sys
from collections.abc import Iterator
from pathlib import Path

_SYSTEM_VENDORS = Path("/etc/OpenCL/vendors")
INTEL_VECTORISER = "CL_CONFIG_CPU_VECTORIZER_MODE"
_INTEL_LIBRARIES = ("libintelocl.so", "intelocl64.dll")


def add_unregistered_drivers() -> None:
    """Call before the loader starts. OCL_ICD_FILENAMES adds drivers and hides none."""
    if os.environ.get("OCL_ICD_FILENAMES") == "":  # which makes the loader corrupt the heap
        del os.environ["OCL_ICD_FILENAMES"]
    if os.environ.get("OCL_ICD_VENDORS"):  # the user has chosen the drivers
        return
    named = os.environ.get("OCL_ICD_FILENAMES", "").split(os.pathsep)
    found = [*_intel_extra(), *_of_this_environment(), *_nvidia_in_a_container()]
    if found:
        libraries = dict.fromkeys(filter(None, [*named, *found]))
        os.environ["OCL_ICD_FILENAMES"] = os.pathsep.join(libraries)


def tame_intel_cpu_runtime() -> None:
    """Its vectoriser makes kernels with barriers crash. Ours for CPUs have explicit vectors."""
    os.environ.setdefault(INTEL_VECTORISER, "1")


def turn_off_pyopencl_cache() -> None:
    """Any new kernel would make it unpickle a database in the home folder, or fail without one."""
    os.environ.setdefault("PYOPENCL_NO_CACHE", "1")


def _intel_extra() -> Iterator[str]:
    """The .icd file in Intel's wheel holds a placeholder instead of the library's path."""
    try:
        files = importlib.metadata.files("intel-opencl-rt") or []
    except importlib.metadata.PackageNotFoundError:
        return
    yield from (os.path.realpath(file.locate()) for file in files if file.name in _INTEL_LIBRARIES)


def _of_this_environment() -> Iterator[str]:
    """conda registers drivers inside the environment, where only its own loader looks."""
    return filter(os.path.isfile, _registered(Path(sys.prefix, "etc", "OpenCL", "vendors")))


def _nvidia_in_a_container() -> Iterator[str]:
    """NVIDIA's container runtime mounts the driver's library, but not its .icd file."""
    if has_nvidia_card() and not any("nvidia" in name for name in _registered(_SYSTEM_VENDORS)):
        yield "libnvidia-opencl.so.1"


def has_nvidia_card() -> bool:
    return os.path.exists("/dev/nvidiactl")


def _registered(folder: Path) -> list[str]:
    files = [file for file in sorted(folder.glob("*.icd")) if os.access(file, os.R_OK)]
    return [file.read_text(errors="replace").strip() for file in files]
