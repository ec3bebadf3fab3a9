"""The launches of a transform of smooth length. kernels/fft/lines.cl explains a pass."""

import struct
from collections.abc import Callable
from enum import IntFlag
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from ..._array.classes import Array
from ..._array.make import allocate
from ..._engine.launch import KernelFile, Written
from ..._engine.plans.common import ceil_div, floor_power_of_two
from ..._meta.dtypes import COMPLEX64, DType, real_dtype
from ..._runtime.limits import plan_cache, replanned
from . import tables
from .factors import generic_radices, line_lengths, specialised_radices

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

_PASS = struct.Struct("6q9I4x2i")  # the struct Pass
_MAX_STAGES = 5
_MAX_GENERIC_LINE = 1024
_MAX_LOCAL_BYTES = 47 * 2**10
# The least that neighbouring work-items should read in one piece: in a transform that is then done
# in a single pass, and in one that takes several anyway.
_SECTOR_BYTES = 32
_SEGMENT_BYTES = 64


class Option(IntFlag):
    NONE = 0
    REAL_SOURCE = 1
    HERMITIAN_SOURCE = 2
    WEIGHTED_SOURCE = 4
    TWIDDLED = 8
    WEIGHTED_TARGET = 16
    HERMITIAN_TARGET = 32
    REAL_TARGET = 64


class End(NamedTuple):
    """How a transform reads its source or writes its target."""

    strides: tuple[int, int, int]  # outer, position, inner
    positions: int  # the others are zero in a source, and dropped from a target
    options: Option = Option.NONE
    conjugated: bool = False


class Batch(NamedTuple):
    """`outer * inner` forward transforms of `length` complex values of `dtype`."""

    dtype: DType
    outer: int
    length: int
    inner: int
    period: int  # the length that the user asked for, which Bluestein's algorithm pads
    specialised: bool

    def scratch(self, backend: "Backend") -> Array:
        return allocate(backend, self.dtype, (self.outer, self.length, self.inner))

    def scratch_end(self) -> End:
        return End((self.length * self.inner, self.inner, 1), self.length)


class _Schedule(NamedTuple):
    kernels: KernelFile
    name: str
    lines: int  # of a work-group
    team: int  # the work-items of a line
    roots: Callable[[int], numpy.ndarray]
    arguments: tuple[Any, ...] = ()


class _Pass(NamedTuple):
    schedule: _Schedule
    length: int
    span: int
    groups: int
    description: bytes


@replanned
def run(
    batch: Batch,
    source: Array,
    reading: End,
    target: Array,
    writing: End,
    scale: float = 1,
    before: Array | None = None,
    after: Array | None = None,
) -> None:
    """Transform `source * conj(before)`, and store it times `after * scale` in `target`."""
    backend, dtype = source._storage.backend, batch.dtype
    real = "f" if dtype == COMPLEX64 else "d"
    plan = _plan(backend, backend.gpu_schedules, batch, reading, writing)
    for step in plan:
        schedule, is_last = step.schedule, step is plan[-1]
        result = target if is_last else batch.scratch(backend)
        # The roots also stand in for the tables that this pass does not read.
        turns = roots = tables.table(backend, dtype, schedule.roots, step.length)
        if step.span > 1:
            turns = tables.table(backend, dtype, tables.turns, step.span * step.length)
        weights = [roots if x is None else x for x in (before, after)]
        schedule.kernels.launch(
            schedule.name,
            step.groups,
            schedule.lines * schedule.team,
            *(source, Written(result), roots, turns, *weights),
            *(step.description, struct.pack(real, scale if is_last else 1), *schedule.arguments),
        )
        source = result


@plan_cache(256)
def _plan(
    backend: "Backend", gpu_schedules: bool, batch: Batch, reading: End, writing: End
) -> list[_Pass]:
    plan, span = [], 1
    for length in _line_lengths(backend, batch):
        lines_each = batch.length // length
        lines = batch.outer * lines_each * batch.inner
        source = reading if span == 1 else batch.scratch_end()
        target = writing if span == lines_each else batch.scratch_end()
        options = source.options | target.options | (Option.TWIDDLED if span > 1 else Option.NONE)
        if batch.specialised:
            neighbours = batch.inner * lines_each, batch.inner * span
            schedule = _specialised(backend, batch.dtype, length, options, *neighbours)
        else:
            schedule = _generic(backend, gpu_schedules, batch.dtype, length)
        description = _PASS.pack(
            *(*source.strides, *target.strides, lines, batch.inner, lines_each, span),
            *(batch.period, source.positions, target.positions),
            *(tables.fine_bits(span * length), options),
            *(-1 if end.conjugated else 1 for end in (source, target)),
        )
        plan.append(_Pass(schedule, length, span, ceil_div(lines, schedule.lines), description))
        span *= length
    return plan


def _line_lengths(backend: "Backend", batch: Batch) -> list[int]:
    if not batch.specialised:
        return line_lengths(batch.length, _generic_capacity(backend, batch.dtype))
    capacity, itemsize = _specialised_capacity(backend, batch.dtype), batch.dtype.itemsize
    together = min(batch.inner, _SECTOR_BYTES // itemsize)
    if _pitch(batch.length) * together <= capacity and _fits_stages(batch.length):
        return [batch.length]
    return line_lengths(batch.length, min(batch.length - 1, capacity * itemsize // _SEGMENT_BYTES))


def _fits_stages(length: int) -> bool:
    return len(specialised_radices(length)) <= _MAX_STAGES


def _generic_capacity(backend: "Backend", dtype: DType) -> int:
    """The longest line, of which local memory holds two."""
    return min(_MAX_GENERIC_LINE, floor_power_of_two(backend.local_bytes // (2 * dtype.itemsize)))


def _specialised_capacity(backend: "Backend", dtype: DType) -> int:
    return min(backend.local_bytes, _MAX_LOCAL_BYTES) // dtype.itemsize


def _pitch(length: int) -> int:
    """PITCH of kernels/fft/specialised.cl."""
    return (length + length // 16) | 1


def _types(dtype: DType) -> dict[str, Any]:
    return {"T": dtype, "S": real_dtype(dtype), "S_BITS": 4 * dtype.itemsize}


def _generic(backend: "Backend", gpu_schedules: bool, dtype: DType, length: int) -> _Schedule:
    capacity = _generic_capacity(backend, dtype)
    team = lines = 1
    if gpu_schedules:
        team = min(length, backend.group_size)
        lines = min(backend.group_size // team, capacity // length)
    radices = bytes(generic_radices(length)).ljust(8, b"\0")
    arguments = struct.pack("I", length), struct.pack("I", team), radices
    kernels = KernelFile(backend, "fft/generic.cl", **_types(dtype), CAPACITY=capacity)
    return _Schedule(kernels, "fft_generic", lines, team, tables.roots, arguments)


def _specialised(
    backend: "Backend",
    dtype: DType,
    length: int,
    options: Option,
    source_neighbours: int,
    target_neighbours: int,
) -> _Schedule:
    """The neighbours are the lines that lie side by side in memory."""
    radices = specialised_radices(length)
    room = _specialised_capacity(backend, dtype) // _pitch(length)
    butterflies = length // max(radices)
    lines = max(1, backend.group_size // butterflies)
    if source_neighbours > 1:
        lines = max(lines, _SEGMENT_BYTES // dtype.itemsize)
    lines = min(lines, room, backend.group_size)
    if source_neighbours > 1:
        lines = floor_power_of_two(lines)  # so that the pieces are aligned
    laps = ceil_div(butterflies, backend.group_size // lines)
    team = ceil_div(butterflies, laps)
    kernels = KernelFile(
        backend,
        "fft/specialised.cl",
        **_types(dtype),
        **{f"RADIX_{k}": radices[k] if k < len(radices) else 1 for k in range(_MAX_STAGES)},
        LENGTH=length,
        LINES=lines,
        TEAM=team,
        OPTIONS=int(options),
        LOAD_ACROSS=source_neighbours > 1,
        STORE_ACROSS=target_neighbours > 1,
    )
    return _Schedule(kernels, "fft_specialised", lines, team, tables.roots_and_twiddles)
