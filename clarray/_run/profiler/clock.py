"""Times calls exactly. Compiled, it adds no frame, so NumPy's warnings name the user's line."""

import sys
from collections.abc import Callable
from threading import get_ident
from time import perf_counter
from typing import Any

from ..._meta.origins import OWN, left_to_numpy
from ..._runtime.profiling import Part
from ..callees import origin_of_globals

Line = tuple[str, int]
NO_LINE = ("", 0)
# Samples can fall only where the interpreter pauses, which a tight loop may do at one line alone.
# So a gap this short between timed calls counts as Python's, at the line of the later call.
_BRIEF = 1e-5


def is_users(frame: Any) -> bool:
    return origin_of_globals(frame.f_globals) is OWN or keeps_numpy(frame)


def keeps_numpy(frame: Any) -> bool:
    if not left_to_numpy:
        return False
    return (frame.f_globals.get("__file__") or frame.f_globals.get("__name__")) in left_to_numpy


def line_of(frame: Any) -> Line:
    return frame.f_code.co_filename, frame.f_lineno or frame.f_code.co_firstlineno


def own_line() -> Line:
    """The innermost line of the user's code, so a library's work counts at the call of it."""
    frame: Any = sys._getframe(0)
    while frame is not None:
        if is_users(frame):
            return line_of(frame)
        frame = frame.f_back
    return NO_LINE


class Account:
    def __init__(self, is_divisible: bool = True) -> None:
        self.is_divisible = is_divisible  # NumPy may call back, but a copy's wait is the copy's
        self.seconds = 0.0
        self.lead_seconds = 0.0  # in the brief gaps before its calls
        self.calls = 0


class Clock:
    """Charges each moment of one thread to the innermost timed call, or else to `between`."""

    def __init__(self) -> None:
        self.accounts: dict[tuple[Line, Part], Account] = {}
        self.thread: Any = get_ident()
        self.between = self.current = Account()
        self._since = perf_counter()

    def switch(self, account: Account) -> None:
        now = perf_counter()
        if self.current is self.between and now - self._since < _BRIEF:
            account.lead_seconds += now - self._since
        else:
            self.current.seconds += now - self._since
        self.current, self._since = account, now

    def seconds_between(self) -> float:
        """So far. Another thread may ask."""
        is_running = self.current is self.between
        return self.between.seconds + (perf_counter() - self._since if is_running else 0)

    def stop(self) -> None:
        self.switch(Account())
        self.thread = None


class Timed:
    """A function whose calls count towards one part of the wall time."""

    def __init__(self, clock: Clock, part: Part, function: Callable[..., Any]) -> None:
        self._clock = clock
        self._part = part
        self.function = function

    @property
    def __wrapped__(self) -> Callable[..., Any]:
        return self.function

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if get_ident() != self._clock.thread or not self._clock.current.is_divisible:
            return self.function(*args, **kwargs)
        return self._call(self._clock, args, kwargs)

    def _call(self, clock: Clock, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        key, outer = (own_line(), self._part), clock.current
        if key not in clock.accounts:
            clock.accounts[key] = Account(self._part is Part.NUMPY)
        account = clock.accounts[key]
        account.calls += 1
        try:
            clock.switch(account)
            return self.function(*args, **kwargs)
        finally:
            clock.switch(outer)
