"""Keeps a forked child away from the drivers that its parent has started, where it would hang."""

import os
import sys
from typing import Any

REFUSAL = (
    "OpenCL cannot be used in a forked child of a process that has used it; "
    "start processes with multiprocessing's 'spawn' or 'forkserver' method"
)
# Whether a thread has begun to start a driver ahead of its use.
is_waking = False


def has_started_drivers() -> bool:
    return is_waking or "clarray._runtime.discovery" in sys.modules


def abandon(*objects: Any) -> None:
    """Never free these, even at exit: freeing an event or a queue waits for the driver."""
    import ctypes

    ctypes.pythonapi.Py_IncRef(ctypes.py_object(objects))


def skip_exit_handlers() -> None:
    """End this process before its libraries' destructors run: Intel's waits for every queue."""
    import ctypes

    libc = ctypes.CDLL(None)
    if hasattr(libc, "on_exit"):  # glibc, which runs the handlers last to first
        libc.on_exit(libc._exit, None)
        libc["__cxa_atexit"](libc.fflush, None, None)


register = getattr(os, "register_at_fork", lambda **hooks: None)
