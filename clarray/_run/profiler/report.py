"""A profile as tables, in text and in HTML."""

import html
import linecache
import os
from typing import Any, NamedTuple

from ..._runtime.profiling import Part
from .clock import NO_LINE, Line
from .lines import LineProfile, Work
from .notes import Place, notes

_ROWS = 12
_SOURCE_WIDTH = 44


class Table(NamedTuple):
    sides: str  # for each column, "<" or ">"
    rows: list[tuple[str, ...]]  # the headings first

    def as_text(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        formats = [f"{side}{width}" for side, width in zip(self.sides, widths, strict=True)]
        return "\n".join("  ".join(map(format, row, formats)).rstrip() for row in self.rows)

    def as_html(self) -> str:
        def cell(text: str, side: str, tag: str) -> str:
            style = f"text-align: {'left' if side == '<' else 'right'}"
            return f'<{tag} style="{style}">{html.escape(text)}</{tag}>'

        rows = [
            "".join(cell(*x, "td" if position else "th") for x in zip(row, self.sides, strict=True))
            for position, row in enumerate(self.rows)
        ]
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def in_file(line: Line) -> str:
    return f"{os.path.basename(line[0])}:{line[1]}"


class Report:
    def __init__(self, profile: LineProfile, place: Place = in_file) -> None:
        self._profile, self._place = profile, place
        self._tables = [self._by_line(), self._by_part()]
        self._notes = notes(profile, self._name)

    def __str__(self) -> str:
        paragraphs = [table.as_text() for table in self._tables]
        return "\n\n".join([*paragraphs, "\n".join(f"- {x}" for x in self._notes)]).rstrip()

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{html.escape(note)}</li>" for note in self._notes)
        return "".join(table.as_html() for table in self._tables) + f"<ul>{items}</ul>"

    def _name(self, line: Line) -> str:
        return "start and end" if line == NO_LINE else self._place(line)

    def _by_line(self) -> Table:
        lines = self._profile.lines
        ranked = sorted(lines, key=lambda x: -max(lines[x].wall, lines[x].kernel_seconds))
        headings = "line", "wall s", "mostly", "ran on", "kernel s", "launches"
        rows: list[tuple[str, ...]] = [(*headings, "to device", "to host", "source")]
        rows += [self._row(line, lines[line]) for line in ranked[:_ROWS]]
        if rest := ranked[_ROWS:]:
            seconds = sum(lines[line].wall for line in rest)
            rows.append((f"{len(rest)} more", f"{seconds:.3f}", *[""] * 7))
        return Table("<><<>>>><", rows)

    def _row(self, line: Line, work: Work) -> tuple[str, ...]:
        return (
            self._name(line),
            f"{work.wall:.3f}",
            max(Part, key=lambda part: work.seconds[part]) if work.wall else "-",
            _side(work),
            f"{work.kernel_seconds:.3f}" if work.launches else "-",
            f"{work.launches:,}" if work.launches else "-",
            _size(work.bytes_to_device),
            _size(work.bytes_to_host),
            linecache.getline(*line).strip()[:_SOURCE_WIDTH],
        )

    def _by_part(self) -> Table:
        profile, details = self._profile, self._details()
        rows: list[tuple[str, ...]] = [("part", "wall s", "share", "")]
        for part in sorted(Part, key=profile.seconds, reverse=True):
            if seconds := profile.seconds(part):
                share = f"{seconds / profile.wall:.0%}"
                rows.append((part, f"{seconds:.3f}", share, details.get(part, "")))
        return Table("<>><", [*rows, ("wall time", f"{profile.wall:.3f}", "", "")])

    def _details(self) -> dict[Part, str]:
        profile, lines = self._profile, self._profile.lines.values()
        libraries = sorted(profile.libraries, key=lambda name: -profile.libraries[name])
        busy = sum(work.kernel_seconds for work in lines)
        up, down = _size(profile.bytes_to_device), _size(profile.bytes_to_host)
        return {
            Part.NUMPY: f"{sum(work.numpy_calls for work in lines):,} calls",
            Part.KERNELS: f"{profile.launches:,} launches, which ran for {busy:.3f} s",
            Part.TRANSFERS: f"{up} to the device, {down} to the host",
            Part.BUILDS: f"{profile.builds - profile.loads} from source",
            Part.LOADS: f"{profile.loads} built in earlier runs",
            Part.LIBRARIES: ", ".join(libraries[:4]),
        }


def _side(work: Work) -> str:
    on_host = work.numpy_calls or work.seconds[Part.NUMPY] or work.seconds[Part.LIBRARIES]
    if work.device_calls or work.launches:
        return "both" if on_host else "device"
    return "host" if on_host else "-"


def _size(nbytes: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if nbytes >= scale:
            return f"{nbytes / scale:.1f} {unit}"
    return f"{nbytes} B"
