"""Counters of launches, builds, transfers and fallbacks."""

import os
import sys
import warnings
from collections import Counter, deque
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from .._meta.settings import settings

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_MAX_EVENTS = 4096

active: list["profile"] = []


class Fallback(NamedTuple):
    """A call that NumPy answered on the host, and the user's line that made it."""

    function: str
    line: str


class profile:
    """Counts what happens on all devices inside a `with` block.

    Work is counted when it is launched: call `synchronize` inside the block to include values
    that are still pending.
    """

    __module__ = "clarray"

    def __init__(self) -> None:
        self.launches = 0
        self.builds = 0
        self.bytes_to_host = 0
        self.bytes_to_device = 0
        self.fallbacks: list[Fallback] = []
        self._calls: Counter[Hashable] = Counter()
        self._nanoseconds: Counter[Hashable] = Counter()
        self._events: deque[tuple[Hashable, Any]] = deque()

    def __enter__(self) -> "profile":
        active.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        active.remove(self)

    def __str__(self) -> str:
        self._read_events(0)
        lines = [f"{'kernel':<48}{'launches':>10}{'ms':>12}"]
        for name, nanoseconds in self._nanoseconds.most_common():
            lines.append(f"{name:<48}{self._calls[name]:>10}{nanoseconds / 1e6:>12.3f}")
        lines.append(
            f"{self.launches} launches, {self.builds} builds, {self.bytes_to_device:,} bytes to "
            f"the device, {self.bytes_to_host:,} bytes to the host"
        )
        for (function, line), count in Counter(self.fallbacks).most_common():
            lines.append(f"on the host: {function} x{count} at {line}")
        return "\n".join(lines)

    def _launched(self, name: Hashable, event: Any) -> None:
        self.launches += 1
        self._calls[name] += 1
        self._events.append((name, event))
        self._read_events(_MAX_EVENTS)

    def _transferred(self, to_host: int, to_device: int) -> None:
        self.bytes_to_host += to_host
        self.bytes_to_device += to_device

    def _reached_element(self) -> None:
        """Only a profile by line has a use for this."""

    def _fell_back(self, function: str) -> None:
        frame, _ = user_frame()
        self.fallbacks.append(Fallback(function, f"{frame.f_code.co_filename}:{frame.f_lineno}"))

    def _read_events(self, keep: int) -> None:
        while len(self._events) > keep:
            name, event = self._events.popleft()
            event.wait()
            self._nanoseconds[name] += event.profile.end - event.profile.start


def debug(message: str) -> None:
    print(f"clarray: {message}", file=sys.stderr)


def user_frame() -> tuple[Any, int]:
    """The innermost frame outside clarray, and its `stacklevel` for a warning by our caller."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    return frame, level


def warn(message: str, category: type[Warning] = RuntimeWarning) -> None:
    """A warning that points at the user's line."""
    warnings.warn(message, category, stacklevel=user_frame()[1])


def count_launch(name: str, global_size: Sequence[int], event: Any) -> None:
    if settings.debug:
        debug(f"launch {name} {tuple(global_size)}")
    for counters in active:
        counters._launched(name, event)


def count_build(name: str) -> None:
    if settings.debug:
        debug(f"build {name}")
    for counters in active:
        counters.builds += 1


def count_transfer(to_host: int = 0, to_device: int = 0) -> None:
    for counters in active:
        counters._transferred(to_host, to_device)


def count_element() -> None:
    for counters in active:
        counters._reached_element()


def count_fallback(function: str) -> None:
    for counters in active:
        counters._fell_back(function)
