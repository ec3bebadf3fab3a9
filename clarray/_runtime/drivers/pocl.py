"""What PoCL, the default CPU runtime, needs in order to be safe and quick."""

import errno
import os
import shutil
from functools import cache
from typing import Any

from . import scratch

_SPECIALISATION = "POCL_WORK_GROUP_SPECIALIZATION"


def drives(handle: Any) -> bool:
    return "Portable Computing Language" in handle.platform.name


@cache
def folder() -> str | None:
    """Where it writes the kernels that it runs.

    We keep binaries in our own checked cache. PoCL's aborts on a truncated file, grows without
    bound, and makes the device vanish where the home folder is read-only.
    """
    return os.environ.get("POCL_CACHE_DIR") or scratch.make()


def has_room(nbytes: int = scratch.ROOM) -> bool:
    """A write that fails makes it abort the process."""
    return (path := folder()) is not None and scratch.has_room(path, nbytes)


def check_room(nbytes: int = scratch.ROOM) -> None:
    if not has_room(nbytes):
        raise OSError(errno.ENOSPC, "PoCL has no room left to write a kernel", folder())


def stop_specialising() -> None:
    """Otherwise every new local size compiles the kernel again.

    It reads this at each launch, so the setting has to stay, though not in `os.environ`.
    """
    os.putenv(_SPECIALISATION, os.environ.get(_SPECIALISATION, "0"))


def linker() -> str | None:
    return shutil.which("ld")


def has_slow_header(handle: Any) -> bool:
    return "PoCL 3.0" in handle.platform.version


def mispasses_wide_vectors(handle: Any) -> bool:
    """3.0 takes Zen 4 for Zen 3, but not in choosing its builtins: see `pocl_builtins.cl`."""
    return has_slow_header(handle) and handle.version.strip().endswith("-znver3")


def does_not_know_the_processor(handle: Any) -> bool:
    return drives(handle) and handle.version.strip().endswith("-generic")
