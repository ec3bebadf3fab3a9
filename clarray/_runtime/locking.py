"""Locks that Ctrl-C cannot leave held.

Python 3.14 may deliver it after a lock's own `__enter__` and before the `with` block is protected.
It delivers none on leaving a property, or a method that is written in Python.
"""

import _thread
import operator
import sys
from typing import Any


class _RLock(_thread.RLock):  # type: ignore[misc]
    _acquired = property(_thread.RLock.acquire)

    def __enter__(self) -> bool:  # type: ignore[override]
        return self._acquired


RLock = _RLock if sys.version_info >= (3, 14) else _thread.RLock


class holding:
    """`with holding(lock):` for another library's lock."""

    def __init__(self, lock: Any) -> None:
        self._lock = lock

    def __enter__(self) -> bool:
        return self._acquired

    _acquired: Any = property(operator.methodcaller("_acquire"))
    _acquire = property(operator.attrgetter("_lock.acquire"))
    # The lock's own method: Ctrl-C could come at the start of one of ours.
    __exit__: Any = property(operator.attrgetter("_lock.__exit__"))
