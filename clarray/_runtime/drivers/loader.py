"""What must be in the environment before the OpenCL loader starts its drivers."""

import os
import sys
from pathlib import Path

from . import intel, nvidia, pocl


def prepare_environment() -> None:
    pocl.prepare_environment()
    add_unregistered_drivers()
    os.environ.setdefault(intel.VECTORISER, "1")
    # Any new kernel would make pyopencl unpickle a database in the home folder, or fail without it.
    os.environ.setdefault("PYOPENCL_NO_CACHE", "1")


def add_unregistered_drivers() -> None:
    """OCL_ICD_FILENAMES adds drivers and hides none."""
    if os.environ.get("OCL_ICD_FILENAMES") == "":  # which makes the loader corrupt the heap
        del os.environ["OCL_ICD_FILENAMES"]
    if os.environ.get("OCL_ICD_VENDORS"):  # the user has chosen the drivers
        return
    named = os.environ.get("OCL_ICD_FILENAMES", "").split(os.pathsep)
    # conda registers drivers inside the environment, where only its own loader looks.
    found = [*intel.libraries_of_the_extra(), *filter(os.path.isfile, _registered(sys.prefix))]
    if nvidia.has_card() and not any("nvidia" in name for name in _registered("/")):
        found.append(nvidia.LIBRARY)
    if found:
        libraries = dict.fromkeys(filter(None, [*named, *found]))
        os.environ["OCL_ICD_FILENAMES"] = os.pathsep.join(libraries)


def _registered(prefix: str) -> list[str]:
    files = sorted(Path(prefix, "etc", "OpenCL", "vendors").glob("*.icd"))
    return [file.read_text(errors="replace").strip() for file in files if os.access(file, os.R_OK)]
