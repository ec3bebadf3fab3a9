"""Calls into a driver's compiler, which ignores Ctrl-C, on threads that can be left to finish.

Ctrl-C can leave the lock of a `threading.Event` held, and every `threading.Thread` has one.
"""

import _thread
import contextlib
import sys
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any

from . import forks
from .build_notice import notice

_running: set["Job"] = set()


class StillBuilding(Exception):
    """Raised in place of a wait, to a caller that has another way to go on."""


class Job:
    def __init__(self, work: Callable[..., Any], *args: Any) -> None:
        self._outcome: Any = None
        self._has_ended = False
        self._bell: SimpleQueue[None] = SimpleQueue()
        if not sys.is_finalizing():
            with contextlib.suppress(RuntimeError):  # in an exit handler, on some Pythons
                _thread.start_new_thread(self._run, (work, args))
                return
        self._run(work, args)

    def is_done(self, patience: float = 0) -> bool:
        if patience and not self._has_ended:
            with contextlib.suppress(Empty):
                self._bell.get(timeout=patience)
        return self._has_ended

    def wait(self) -> None:
        if not self._has_ended:
            with notice:
                # The signal may reach another thread, and then only a timeout wakes this one.
                while not self.is_done(0.1):
                    notice.refresh()

    def result(self) -> Any:
        self.wait()
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        return self._outcome

    def _run(self, work: Callable[..., Any], args: tuple[Any, ...]) -> None:
        try:
            _running.add(self)
            self._outcome = work(*args)
        except BaseException as error:
            self._outcome = error
        self._has_ended = True
        _running.discard(self)
        self._bell.put(None)


def wait_for_all() -> None:
    """A driver that is unloaded during a build can crash."""
    for job in _running.copy():
        job.wait()


forks.register(after_in_child=_running.clear)
