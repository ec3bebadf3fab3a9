"""What a profile suggests changing."""

import os
from collections.abc import Callable, Iterator

from ..._array.precision import has_kept_float64_on_host
from ..._meta.origins import left_to_numpy
from ..._meta.settings import settings
from ..._runtime.devices import open_backends
from ..._runtime.profiling import Part
from .clock import Line
from .lines import LineProfile, Work

# The share of the wall time from which something is worth a note.
_NOTABLE = 0.1
_ROUND_TRIPS = 4
_MANY = 1000
_SMALL_CALL_SECONDS = 1e-5

Place = Callable[[Line], str]


def notes(profile: LineProfile, place: Place) -> list[str]:
    """`place` names a line."""
    kinds = (_float64, _kept_numpy, _round_trips, _by_line, _libraries, _first_run, _unopened)
    return [note for kind in kinds for note in kind(profile, place)]


def _is_notable(profile: LineProfile, seconds: float) -> bool:
    """Builds and imports, which a longer run would dwarf, must not hide what recurs."""
    once = sum(map(profile.seconds, (Part.BUILDS, Part.OPENING, Part.IMPORTS)))
    return seconds >= _NOTABLE * (profile.wall - once)


def _float64(profile: LineProfile, place: Place) -> Iterator[str]:
    if has_kept_float64_on_host():
        yield (
            "The device has no float64, so NumPy did that work. Use float32, or set "
            "CLARRAY_FLOAT64=narrow."
        )


def _kept_numpy(profile: LineProfile, place: Place) -> Iterator[str]:
    if names := ", ".join(sorted(map(os.path.basename, left_to_numpy))):
        yield (
            f"{names} kept NumPy, for a compiler such as Numba. Put the compiled functions in a "
            "module of their own, and the rest can use the device."
        )


def _round_trips(profile: LineProfile, place: Place) -> Iterator[str]:
    lines = profile.lines
    down = max(lines, key=lambda line: lines[line].bytes_to_host)
    up = max(lines, key=lambda line: lines[line].bytes_to_device)
    trips = min(lines[down].downloads, lines[up].uploads)
    if trips >= _ROUND_TRIPS and _is_notable(profile, profile.seconds(Part.TRANSFERS)):
        yield (
            f"Data moves back and forth, {trips:,} times: to the host at {place(down)}, and to the "
            f"device at {place(up)}. Take the step that needs the host out of the loop."
        )


def _by_line(profile: LineProfile, place: Place) -> Iterator[str]:
    for line, work in sorted(profile.lines.items(), key=lambda item: -item[1].wall):
        for function, count in work.fallbacks.items():
            yield f"{place(line)}: {function} ran on the host, x{count}: it has no device path."
        if _is_notable(profile, work.wall) and (advice := _advice(work)):
            yield f"{place(line)}: {advice}"


def _advice(work: Work) -> str | None:
    if work.uses_lent_array:
        return (
            "other code holds this array's memory, which keeps it on the host. Give that code a "
            "copy, or delete the object that holds it."
        )
    if work.single_elements >= _MANY and 2 * work.single_elements > work.launches:
        return (
            f"{work.single_elements:,} single elements read or written on the device. "
            "Use whole-array operations, or loop over a host copy (x.tolist())."
        )
    calls = work.numpy_calls
    if calls >= _MANY and work.seconds[Part.NUMPY] < calls * _SMALL_CALL_SECONDS:
        return f"{calls:,} calls on small arrays, which no device speeds up. Make fewer and larger."
    return None


def _libraries(profile: LineProfile, place: Place) -> Iterator[str]:
    for name, seconds in sorted(profile.libraries.items(), key=lambda item: -item[1]):
        if _is_notable(profile, seconds):
            yield f"{seconds:.2f} s went to {name}. Installed libraries keep NumPy."


def _first_run(profile: LineProfile, place: Place) -> Iterator[str]:
    if (seconds := profile.seconds(Part.BUILDS)) >= _NOTABLE * profile.wall:
        yield f"{seconds:.2f} s went to building kernels. The next run loads them from the cache."


def _unopened(profile: LineProfile, place: Place) -> Iterator[str]:
    if settings.placement == "auto" and not open_backends():
        yield (
            "No device was used: the work on large arrays would not have paid for opening one. "
            "CLARRAY_PLACEMENT=device uses it regardless."
        )
