"""Counters of launches, builds, transfers and fallbacks, and the hooks of the profile by line."""

import os
import sys
import warnings
from collections import Counter, deque
from collections.abc import Callable, Hashable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from .._meta.settings import settings

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_MAX_EVENTS = 4096

active: list["profile"] = []


class Part(StrEnum):
    """What wall time divides into."""

    PYTHON = "Python"
    NUMPY = "NumPy"
    KERNELS = "kernels"
    TRANSFERS = "transfers"
    BUILDS = "builds"
    LOADS = "cache loads"
    OPENING = "opening the device"
    IMPORTS = "imports"
    LIBRARIES = "libraries"
    WAITING = "other threads"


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
        self.loads = 0  # the builds that the disk cache has answered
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
            f"{self.launches} launches, {self.builds} builds ({self.loads} from the cache), "
            f"{self.bytes_to_device:,} bytes to the device, {self.bytes_to_host:,} to the host"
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

    def _fell_back(self, function: str) -> None:
        frame, _ = user_frame()
        self.fallbacks.append(Fallback(function, f"{frame.f_code.co_filename}:{frame.f_lineno}"))

    def _read_events(self, keep: int) -> None:
        while len(self._events) > keep:
            name, event = self._events.popleft()
            event.wait()
            self._nanoseconds[name] += event.profile.end - event.profile.start

    # Only a profile by line has a use for the rest.

    def _timed(self, part: Part, function: Callable[..., Any]) -> Callable[..., Any]:
        return function

    def _placed(self, arguments: list[Any], on_device: bool) -> None:
        pass

    def _called_library(self, callee: Any) -> None:
        pass

    def _reached_element(self) -> None:
        pass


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


def timed(part: Part, function: Callable[..., Any]) -> Callable[..., Any]:
    """`function` itself, unless a profile wants the time of its calls."""
    for counters in active:
        function = counters._timed(part, function)
    return function


def count_placement(arguments: list[Any], on_device: bool) -> None:
    for counters in active:
        counters._placed(arguments, on_device)


def count_library_call(callee: Any) -> None:
    for counters in active:
        counters._called_library(callee)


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


def count_load() -> None:
    for counters in active:
        counters.loads += 1


def count_transfer(to_host: int = 0, to_device: int = 0) -> None:
    for counters in active:
        counters._transferred(to_host, to_device)


def count_element() -> None:
    for counters in active:
        counters._reached_element()


def count_fallback(function: str) -> None:
    for counters in active:
        counters._fell_back(function)
