"""`clarray run --profile`: the device's work, by the line of the user's code that asked for it."""

import linecache
import os
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from .._meta.origins import is_own_module
from .._runtime.profiling import profile

Line = tuple[str, int]

_ROWS = 12
_MANY_ELEMENTS = 1000
# What a command costs the host, and a byte the bus, roughly. They only rank the lines.
_COMMAND_NANOSECONDS = 20_000
_BYTES_PER_NANOSECOND = 8


@dataclass
class _Work:
    launches: int = 0
    bytes_to_device: int = 0
    bytes_to_host: int = 0
    waits: int = 0
    single_elements: int = 0
    fallbacks: Counter[str] = field(default_factory=Counter)

    def commands(self) -> int:
        return self.launches + self.waits + self.fallbacks.total()


class LineProfile(profile):
    """Prints its table when its block ends. A fused kernel counts at the line that needs it."""

    def __init__(self) -> None:
        super().__init__()
        self._work: defaultdict[Line, _Work] = defaultdict(_Work)

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        sys.stdout.flush()
        print(f"\n{self}", file=sys.stderr)

    def _launched(self, name: Any, event: Any) -> None:
        line = _own_line()
        self._work[line].launches += 1
        super()._launched(line, event)

    def _transferred(self, to_host: int, to_device: int) -> None:
        super()._transferred(to_host, to_device)
        work = self._work[_own_line()]
        work.bytes_to_host += to_host
        work.bytes_to_device += to_device
        work.waits += to_host > 0

    def _reached_element(self) -> None:
        self._work[_own_line()].single_elements += 1

    def _fell_back(self, function: str) -> None:
        self._work[_own_line()].fallbacks[function] += 1

    def __str__(self) -> str:
        self._read_events(0)
        lines = sorted(self._work, key=self._cost, reverse=True)
        # However light, a line that left the device is what the reader is looking for.
        shown = [x for rank, x in enumerate(lines) if rank < _ROWS or self._work[x].fallbacks]
        headings = ("device ms", "launches", "to device", "to host", "waits", "on host")
        rows = [("line", *headings, "source"), *map(self._row, shown)]
        width = max(len(row[0]) for row in rows)
        text = [
            f"{place:<{width}}{''.join(f'{cell:>11}' for cell in cells)}  {source}".rstrip()
            for place, *cells, source in rows
        ]
        if len(lines) > len(shown):
            text.append(f"and {len(lines) - len(shown)} lighter lines")
        text.append(
            f"total: {self._nanoseconds.total() / 1e6:.1f} ms on the device, {self.launches} "
            f"launches, {self.builds} builds, {_size(self.bytes_to_device)} to the device, "
            f"{_size(self.bytes_to_host)} to the host"
        )
        return "\n".join([*text, *(note for line in shown for note in self._notes(line))])

    def _cost(self, line: Line) -> float:
        work = self._work[line]
        moving = (work.bytes_to_device + work.bytes_to_host) / _BYTES_PER_NANOSECOND
        commands = max(work.commands(), work.single_elements)
        return self._nanoseconds[line] + commands * _COMMAND_NANOSECONDS + moving

    def _row(self, line: Line) -> tuple[str, ...]:
        work = self._work[line]
        return (
            _place(line),
            f"{self._nanoseconds[line] / 1e6:.1f}",
            str(work.launches),
            _size(work.bytes_to_device),
            _size(work.bytes_to_host),
            str(work.waits),
            str(work.fallbacks.total()),
            linecache.getline(*line).strip()[:48],
        )

    def _notes(self, line: Line) -> list[str]:
        work = self._work[line]
        notes = [
            f"{_place(line)}: {function} ran on the host, x{count}"
            for function, count in work.fallbacks.items()
        ]
        if work.single_elements >= _MANY_ELEMENTS and 2 * work.single_elements > work.launches:
            notes.append(
                f"{_place(line)}: {work.single_elements:,} single elements read or written. "
                "Use whole-array operations, or loop over a host copy (x.tolist())."
            )
        return notes


def _own_line() -> Line:
    """The innermost line of the user's code, so a library's work counts at the call of it."""
    frame: Any = sys._getframe(1)
    while frame and not is_own_module(frame.f_globals):
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("<library>", 0)


def _place(line: Line) -> str:
    return f"{os.path.basename(line[0])}:{line[1]}"


def _size(nbytes: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if nbytes >= scale:
            return f"{nbytes / scale:.1f} {unit}"
    return f"{nbytes} B"
