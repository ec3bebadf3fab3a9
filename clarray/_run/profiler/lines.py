"""What each line of the user's code took, and what it had a device do."""

import gc
import os
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..._array.calls import Routine
from ..._engine.storage import View
from ..._runtime.devices import lock, open_backends
from ..._runtime.profiling import Part, profile
from .clock import NO_LINE, Clock, Line, Timed, own_line
from .sampler import Activity, Sampler

# A smaller array would stay on the host anyway.
_LARGE = 2**16


@dataclass
class Work:
    seconds: defaultdict[Part, float] = field(default_factory=lambda: defaultdict(float))
    kernel_seconds: float = 0  # on the device, while the host may be at later lines
    numpy_calls: int = 0
    device_calls: int = 0
    launches: int = 0
    uploads: int = 0
    downloads: int = 0
    bytes_to_device: int = 0
    bytes_to_host: int = 0
    single_elements: int = 0
    uses_lent_array: bool = False
    library: str = ""  # the latest that it has called
    fallbacks: Counter[str] = field(default_factory=Counter)

    @property
    def wall(self) -> float:
        return sum(self.seconds.values())


class LineProfile(profile):
    """Complete once its block has ended. A fused kernel counts at the line that needs its value."""

    def __init__(self, start_up: float = 0) -> None:
        """`start_up` is the time that the process has already spent on imports."""
        super().__init__()
        self.lines: defaultdict[Line, Work] = defaultdict(Work)
        self.libraries: defaultdict[str, float] = defaultdict(float)
        self.wall = self.lines[NO_LINE].seconds[Part.IMPORTS] = start_up
        self._process = os.getpid()

    def __enter__(self) -> "LineProfile":
        self.wall -= time.perf_counter()
        self._clock = Clock()
        self._sampler = Sampler(self._clock, sys._getframe(1), self._in_compiled_code)
        for routine in _routines():
            routine._host = self._timed(Part.NUMPY, routine._host)
        super().__enter__()
        return self

    def __exit__(self, kind: Any = None, *exception: object) -> None:
        if self.is_forked:
            return
        try:
            if kind is None or kind is SystemExit:
                with lock:
                    for backend in open_backends():
                        backend.finish()
        finally:
            self._clock.stop()
            self.wall += time.perf_counter()
            super().__exit__()
            self._sampler.stop()
            for routine in _routines():
                if type(routine._host) is Timed:
                    routine._host = routine._host.function
            self._add_up()

    @property
    def is_forked(self) -> bool:
        return os.getpid() != self._process

    def seconds(self, part: Part) -> float:
        return sum(work.seconds[part] for work in self.lines.values())

    def _add_up(self) -> None:
        for (line, part), account in self._clock.accounts.items():
            self.lines[line].seconds[part] += account.seconds
            self.lines[line].seconds[Part.PYTHON] += account.lead_seconds
            self.lines[line].numpy_calls += account.calls if part is Part.NUMPY else 0
        for (line, part, library), seconds in self._sampler.seconds.items():
            self.lines[line].seconds[part] += seconds
            if library:
                self.libraries[library] += seconds
        # A kernel that Ctrl-C has left running is not waited for.
        self._read_events(sum(event.command_execution_status != 0 for _, event in self._events))
        for launched_at, nanoseconds in self._nanoseconds.items():
            self.lines[launched_at].kernel_seconds = nanoseconds / 1e9  # type: ignore[index]

    def _in_compiled_code(self, line: Line, is_in_operator: bool) -> Activity:
        work = self.lines.get(line) or Work()
        if is_in_operator and not work.launches:
            return Activity(line, Part.NUMPY)
        if work.library == "numpy":
            return Activity(line, Part.NUMPY)
        return Activity(line, Part.LIBRARIES if work.library else Part.PYTHON, work.library)

    def _timed(self, part: Part, function: Callable[..., Any]) -> Callable[..., Any]:
        return Timed(self._clock, part, function)

    def _placed(self, arguments: list[Any], on_device: bool) -> None:
        work = self.lines[own_line()]
        work.device_calls += on_device
        for x in arguments:
            if isinstance(x, View) and x._size >= _LARGE and x._storage.is_lent():
                work.uses_lent_array = True

    def _called_library(self, callee: Any) -> None:
        owner = getattr(callee, "__self__", None)
        module = getattr(callee, "__module__", None) or getattr(owner, "__name__", None)
        module = module or type(callee if owner is None else owner).__module__
        name = str(module).partition(".")[0]
        self.lines[own_line()].library = "compiled code" if name == "builtins" else name

    def _launched(self, name: Any, event: Any) -> None:
        line = own_line()
        self.lines[line].launches += 1
        super()._launched(line, event)

    def _transferred(self, to_host: int, to_device: int) -> None:
        super()._transferred(to_host, to_device)
        work = self.lines[own_line()]
        work.bytes_to_host += to_host
        work.bytes_to_device += to_device
        work.downloads += to_host > 0
        work.uploads += to_device > 0

    def _reached_element(self) -> None:
        self.lines[own_line()].single_elements += 1

    def _fell_back(self, function: str) -> None:
        self.lines[own_line()].fallbacks[function] += 1


def _routines() -> list[Routine]:
    """Found this way, they need no register that every other run would pay for."""
    return [x for x in gc.get_objects() if issubclass(type(x), Routine)]
