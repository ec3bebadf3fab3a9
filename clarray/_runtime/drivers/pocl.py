"""What PoCL, the default CPU runtime, needs in order to be safe and quick."""

import os
import shutil
from typing import Any

from . import scratch


def prepare_environment() -> None:
    # Otherwise every new local size compiles the kernel again.
    os.environ.setdefault("POCL_WORK_GROUP_SPECIALIZATION", "0")
    # We keep binaries in our own checked cache. PoCL's aborts on a truncated file, grows without
    # bound, and makes the device vanish where the home folder is read-only.
    is_ours = os.environ.get("POCL_CACHE_DIR", "") in ("", os.environ.get("_CLARRAY_POCL_SCRATCH"))
    if is_ours and (folder := scratch.make()):
        os.environ["POCL_CACHE_DIR"] = os.environ["_CLARRAY_POCL_SCRATCH"] = folder


def lacks_a_folder() -> bool:
    return not os.access(os.environ.get("POCL_CACHE_DIR", ""), os.W_OK | os.X_OK)


def linker() -> str | None:
    return shutil.which("ld")


def drives(handle: Any) -> bool:
    return "Portable Computing Language" in handle.platform.name


def has_slow_header(handle: Any) -> bool:
    return "PoCL 3.0" in handle.platform.version


def does_not_know_the_processor(handle: Any) -> bool:
    return drives(handle) and handle.version.strip().endswith("-generic")
