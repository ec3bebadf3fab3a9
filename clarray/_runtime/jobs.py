"""Calls into a driver's compiler, which ignores Ctrl-C, on threads that can be left to finish."""

import threading
from collections.abc import Callable
from typing import Any


class StillBuilding(Exception):
    """Raised in place of a wait, to a caller that has another way to go on."""


class Job:
    def __init__(self, work: Callable[..., Any], *args: Any) -> None:
        self._outcome: Any = None
        self._done = threading.Event()
        try:
            threading.Thread(
                target=self._run, args=(work, args), name="clarray build", daemon=False
            ).start()
        except RuntimeError:  # no thread starts while the interpreter shuts down
            self._run(work, args)

    def is_done(self, patience: float = 0) -> bool:
        return self._done.wait(patience)

    def result(self) -> Any:
        # The signal may reach another thread, and then only a timeout wakes this one.
        while not self.is_done(0.1):
            pass
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        return self._outcome

    def _run(self, work: Callable[..., Any], args: tuple[Any, ...]) -> None:
        try:
            self._outcome = work(*args)
        except BaseException as error:
            self._outcome = error
        self._done.set()
