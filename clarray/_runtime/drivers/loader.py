"""Starting the OpenCL loader and its drivers, which take their settings from the environment."""

import contextlib
import ctypes
import os
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from . import intel, nvidia, pocl


@contextlib.contextmanager
def settings_in_effect() -> Iterator[None]:
    """For loading pyopencl, listing devices and making a context. No child process inherits any."""
    ours = _settings()
    theirs = {name: os.environ.get(name) for name in ours}
    try:
        _apply(ours)
        yield
    finally:
        _apply(theirs)


def _apply(settings: Mapping[str, str | None]) -> None:
    for name, value in settings.items():
        if value is None:
            os.environ.pop(name, None)
            os.unsetenv(name)  # a driver may have set it
        else:
            os.environ[name] = value


@cache
def _settings() -> dict[str, str | None]:
    return {
        # It adds drivers and hides none. An empty value makes the loader corrupt the heap.
        "OCL_ICD_FILENAMES": os.pathsep.join(driver_libraries()) or None,
        "POCL_CACHE_DIR": pocl.folder(),
        "HWLOC_PLUGINS_PATH": os.environ.get("HWLOC_PLUGINS_PATH"),  # which PoCL sets for itself
        intel.VECTORISER: intel.vectoriser_mode(),
        # Any new kernel would make it unpickle a database in the home folder, or fail without one.
        "PYOPENCL_NO_CACHE": os.environ.get("PYOPENCL_NO_CACHE", "1"),
    }


def driver_libraries() -> list[str]:
    """Those that the user has named, and those that are installed but not registered."""
    libraries = os.environ.get("OCL_ICD_FILENAMES", "").split(os.pathsep)
    if not os.environ.get("OCL_ICD_VENDORS"):  # which is the user's choice of drivers
        libraries += intel.libraries_of_the_extra()
        # conda registers drivers inside the environment, where only its own loader looks.
        libraries += filter(os.path.isfile, _registered(sys.prefix))
        if nvidia.has_card() and not any("nvidia" in name for name in _registered("/")):
            libraries.append(nvidia.LIBRARY)
    return list(dict.fromkeys(filter(None, libraries)))


def _registered(prefix: str) -> list[str]:
    files = sorted(Path(prefix, "etc", "OpenCL", "vendors").glob("*.icd"))
    return [file.read_text(errors="replace").strip() for file in files if os.access(file, os.R_OK)]


@contextlib.contextmanager
def preferring_pyopencls_loader() -> Iterator[None]:
    """OpenCV makes the system's loader global, and that knows none of the drivers that pip brings.

    What the user has preloaded, such as a debugger or an allocator, must go on coming first.
    """
    may_bind_deeply = hasattr(os, "RTLD_DEEPBIND") and not os.environ.get("LD_PRELOAD")
    if not (may_bind_deeply and hasattr(ctypes.CDLL(None), "clGetPlatformIDs")):
        yield
        return
    flags = sys.getdlopenflags()
    try:
        sys.setdlopenflags(flags | os.RTLD_DEEPBIND)
        yield
    finally:
        sys.setdlopenflags(flags)
