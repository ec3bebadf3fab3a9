"""Looks at the profiled thread's stack at short intervals, to place the time that no clock covers.

A trace function would be exact, but would slow Python's part tenfold, and so misreport it.
"""

import _thread
import dis
import sys
from collections import defaultdict
from collections.abc import Callable
from types import FrameType
from typing import NamedTuple

from ..._meta import origins
from ..._runtime import devices
from ..._runtime.profiling import Part
from .clock import NO_LINE, Clock, Line, is_users, keeps_numpy, line_of

# Each sample stops the program until the system has run this thread, which on busy cores takes
# long. So the interval grows, with each sample, from the first of these to the second.
_SHORTEST, _LONGEST, _GROWTH = 0.002, 0.02, 1.01
# How long the sampler waits for the interpreter's lock. After Python's usual 5 ms, most samples
# would fall on the next call that gives the lock up.
_PATIENCE = 5e-5
_OPENING = [
    function.__code__
    for function in (devices.Device._open, devices.Device._as_best_gpu, devices.devices)
]
_WAITING = frozenset(["asyncio", "concurrent", "multiprocessing", "subprocess", "threading"])
_OPERATORS = ("BINARY_", "COMPARE_OP", "STORE_SUBSCR", "STORE_SLICE", "UNARY_")


class Activity(NamedTuple):
    line: Line
    part: Part
    library: str = ""


class Sampler:
    """Runs on a bare thread, which a program that joins all of `threading`'s does not see."""

    def __init__(
        self, clock: Clock, base: FrameType, in_compiled_code: Callable[[Line, bool], Activity]
    ) -> None:
        """The frames from `base` outwards are not the program's. `in_compiled_code` places a line
        whose work has no frame, given whether it is in the middle of an operator.
        """
        self.seconds: defaultdict[Activity, float] = defaultdict(float)
        self._clock, self._base, self._in_compiled_code = clock, base, in_compiled_code
        self._thread = clock.thread
        self._placed = 0.0
        self._latest = Activity(NO_LINE, Part.PYTHON)
        self._usual_patience = sys.getswitchinterval()
        self._running, self._unfinished = _thread.allocate_lock(), _thread.allocate_lock()
        self._running.acquire()
        self._unfinished.acquire()
        sys.setswitchinterval(_PATIENCE)
        _thread.start_new_thread(self._run, ())

    def stop(self) -> None:
        """After the clock."""
        self._running.release()
        self._unfinished.acquire()
        sys.setswitchinterval(self._usual_patience)
        self._charge(self._clock.seconds_between())
        del self._base

    def _run(self) -> None:
        interval = _SHORTEST
        try:
            while not self._running.acquire(timeout=interval):
                interval = min(interval * _GROWTH, _LONGEST)
                until = self._clock.seconds_between()
                self._latest = self._activity(sys._current_frames().get(self._thread))
                self._charge(until)
        finally:
            self._unfinished.release()

    def _charge(self, until: float) -> None:
        if until > self._placed:
            self.seconds[self._latest] += until - self._placed
            self._placed = until

    def _activity(self, top: FrameType | None) -> Activity:
        # Inside a timed call, the time to place is what led up to that call.
        is_timed = self._clock.current is not self._clock.between
        is_in_operator = top is not None and not is_timed and _is_in_operator(top)
        frame, callees = top, []
        while frame is not None and frame is not self._base and not is_users(frame):
            callees.append(frame)
            frame = frame.f_back
        line = NO_LINE if frame is None or frame is self._base else line_of(frame)
        if any(callee.f_code in _OPENING for callee in callees):
            return Activity(line, Part.OPENING)
        packages = [_module(callee).partition(".")[0] for callee in callees]
        if "importlib" in packages:
            return Activity(line, Part.IMPORTS)
        if any(_module(callee).startswith("clarray._runtime") for callee in callees):
            return Activity(line, Part.PYTHON)  # pyopencl is a part of us
        found = [origins.origin_of(callee.f_globals) for callee in callees]
        for package, origin in zip(packages[::-1], found[::-1], strict=True):
            if origin is origins.LIBRARY or origin is origins.TOLERANT:
                return Activity(line, Part.LIBRARIES, package)
        if packages and packages[-1] in _WAITING:
            return Activity(line, Part.WAITING)
        if is_timed:
            return Activity(line, Part.PYTHON)
        if line is not NO_LINE and keeps_numpy(frame):
            return Activity(line, Part.LIBRARIES)
        if origins.NUMPY in found:
            return Activity(line, Part.NUMPY)
        if callees and not is_in_operator:
            return Activity(line, Part.PYTHON)
        return self._in_compiled_code(line, is_in_operator)


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _is_in_operator(frame: FrameType) -> bool:
    """The interpreter never pauses at one, so C code has given up the lock, as NumPy does."""
    return dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith(_OPERATORS)
