"""What PoCL, the default CPU runtime, needs in order to be safe and quick."""

import atexit
import os
import shutil
import tempfile
from typing import Any


def prepare_environment() -> None:
    # Otherwise every new local size compiles the kernel again.
    os.environ.setdefault("POCL_WORK_GROUP_SPECIALIZATION", "0")
    # We keep binaries in our own checked cache. PoCL's aborts on a truncated file, grows without
    # bound, and makes the device vanish where the home folder is read-only.
    if os.environ.get("POCL_CACHE_DIR", "") in ("", os.environ.get("_CLARRAY_POCL_SCRATCH")):
        scratch, owner = tempfile.mkdtemp(prefix="clarray-pocl-"), os.getpid()
        os.environ["POCL_CACHE_DIR"] = os.environ["_CLARRAY_POCL_SCRATCH"] = scratch
        atexit.register(_remove_scratch, scratch, owner)


def _remove_scratch(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # not a forked child
        shutil.rmtree(folder, ignore_errors=True)


def linker() -> str | None:
    return shutil.which("ld")


def drives(handle: Any) -> bool:
    return "Portable Computing Language" in handle.platform.name
