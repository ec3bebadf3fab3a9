"""Plans for reductions: the choice of schedule, and how the work is split."""

from __future__ import annotations

import math
import struct
from functools import cache
from typing import TYPE_CHECKING, Any

from ..._codegen.body import Fusion
from ..._codegen.reduction import (
    MAX_SPLIT_GROUPS,
    PARTIALS_PER_ITEM,
    Reduction,
    Splitting,
    partials_source,
    reduction_source,
)
from ..._codegen.totals import Total
from ..._meta.dtypes import DType
from ..._meta.layout import Shape, collapse, reduced_layout
from ..._meta.operations import COSTLY
from ..._meta.primitives import bit_length
from ..._meta.reducers import Reducer
from ..._runtime.limits import plan_cache
from ..graph import Node, leaf
from ..structure import Structure
from ..thresholds import thresholds
from ..trace import Trace
from .common import (
    GPU_ACCESS_BYTES,
    Operands,
    Plan,
    Variant,
    axis_names,
    ceil_div,
    ceil_power_of_two,
    classify,
    describe,
    floor_power_of_two,
    need_wide_index,
    operands_of,
    pad_rank,
    product,
    strides_of,
    widest_vector,
)

if TYPE_CHECKING:
    from ..._runtime.backend import Backend
    from ..._runtime.buffer import Buffer

_GPU_ITEMS_PER_UNIT = 4096  # two waves of work-items for each compute unit
_GPU_UNITS_PER_ITEM = 16  # enough to outweigh the merging of a team's totals
_GPU_TOTAL_BYTES = 64  # larger vectors of totals take too many registers
_GPU_NEIGHBOURS = 32
_CPU_ITEMS_PER_UNIT = 16
_CPU_PIECE = 1024
_CPU_CHUNK = 2**16
_CPU_BATCH = 8
_SHORT_ROW = 16
_LAST_MERGES, _SECOND_PASS = Splitting.LAST_MERGES, Splitting.SECOND_PASS


def plan_reduction(
    backend: Backend,
    trace: Trace,
    outputs: dict[int, Node],
    reducer: Reducer,
    shape: Shape,
    axes: Shape,
    order: Shape,
    generic: bool,
) -> Passes:
    """With `generic`, one kernel is to serve every layout."""
    operands = describe(trace.leaves + list(outputs.values()))
    return _plan(
        backend, backend.gpu_schedules, reducer, trace.structure, trace.roots, tuple(outputs),
        operands, shape, axes, order, generic,
    )  # fmt: skip


@plan_cache(thresholds.plans)
def _plan(*problem: Any) -> Passes:
    return Passes(_Planner(*problem))


class Passes:
    def __init__(self, planner: _Planner) -> None:
        self.result = planner.result
        self._first, splits = planner.plan()
        self._partial_bytes = planner.partial_bytes(splits)
        needs_second = splits > 1 and not planner.last_merges
        self._second = _SecondPass(planner, self.result.size, splits) if needs_second else None

    def run(
        self,
        backend: Backend,
        operands: list[Node],
        scalars: list[bytes],
        result: Buffer | None,
    ) -> Node:
        result = result or backend.pool.allocate(self.result.nbytes)
        if not self._partial_bytes:
            self._first.run(backend, operands, scalars, (result,))
        elif self._second is None:
            partials = backend.pool.allocate(self._partial_bytes)
            self._first.run(backend, operands, scalars, (result, partials))
        else:
            partials = backend.pool.allocate(self._partial_bytes)
            self._first.run(backend, operands, scalars, (partials,))
            self._second.run(backend, partials, result)
        return leaf(result, self.result)


class _SecondPass:
    """Merges `splits` partial totals for each result."""

    def __init__(self, planner: _Planner, results: int, splits: int) -> None:
        group = planner.group
        team = min(group, ceil_power_of_two(splits // 4))
        per_group = group // team if group > 1 else PARTIALS_PER_ITEM
        self._kernel = planner.backend.compiler.program(
            partials_source, planner.totals.single, group
        ).main
        self._sizes = [ceil_div(results, per_group) * group], [group]
        divisor = planner.reducer.divisor
        self._parameters = struct.pack("4q", results, splits, team.bit_length() - 1, divisor)

    def run(self, backend: Backend, partials: Buffer, result: Buffer) -> None:
        backend.launch(self._kernel, *self._sizes, (partials, result, self._parameters))


class _Share:
    """How the work is shared out."""

    def __init__(
        self, schedule: str, targets_per_group: int, team: int, splits: int, batch: int
    ) -> None:
        self.schedule = schedule
        self.targets_per_group = targets_per_group
        self.team = team  # the work-items of a group that share a target
        self.splits = splits  # the groups that share a target
        self.batch = batch


class _Planner:
    """A target is a result, or a piece of a row of results. A unit is one step of its loop."""

    def __init__(
        self,
        backend: Backend,
        on_gpu: bool,
        reducer: Reducer,
        structure: Structure,
        roots: tuple[int, ...],
        stored: tuple[int, ...],
        operands: Operands,
        shape: Shape,
        axes: Shape,
        order: Shape,
        generic: bool,
    ) -> None:
        self.backend, self.on_gpu, self.reducer, self.generic = backend, on_gpu, reducer, generic
        self.structure, self.roots, self.stored = structure, roots, stored
        self.layouts, self.aligned = operands
        self.result = reduced_layout(reducer.result, shape, axes, order)
        self.size = product(shape)
        self.work = self.size * structure.work_per_element
        self.is_small = self.size <= thresholds.small
        self.group = backend.group_size if on_gpu else 1
        self.last_merges = on_gpu and backend.nvidia_generation >= 7
        walked = [axis for axis in order if axis in axes]
        position = structure.steps[roots[1]][0].output if len(roots) > 1 else None
        # No program holds the divisor, and a small sum shares its program with the mean.
        divides = reducer.divisor != 1 or self.is_small
        is_rising = position is None or walked == sorted(walked)
        self.totals = _totals_of(reducer[:-1], divides, position, is_rising)
        strides = strides_of(self.layouts, len(shape))
        kept = collapse(shape, strides, [axis for axis in order if axis not in axes])
        reduced = collapse(shape, strides, walked)
        moving = [axis for axis in order if shape[axis] > 1]
        self.along_rows = not self.totals.is_ordered and (not moving or moving[-1] in axes)
        if self.along_rows and not self.is_small and _has_sliding_windows(kept, reduced):
            self.along_rows = False

        inner = reduced if self.along_rows else kept
        pad_rank(inner[0], inner[1], 1, len(strides))
        self.columns, inner_strides = inner[0].pop(), inner[1].pop()
        if generic:
            pad_rank(kept[0], kept[1], 2 if self.along_rows else 1, len(strides))
            pad_rank(reduced[0], reduced[1], 1 if self.along_rows else 2, len(strides))
        self.kept, self.reduced = kept[0], reduced[0]
        self.strides = kept[1] + reduced[1] + [inner_strides]
        self.width = self._width()
        self.pieces = ceil_div(self.columns, self.width if on_gpu else _CPU_PIECE)
        self.targets = product(self.kept) * (1 if self.along_rows else self.pieces)
        self.units = product(self.reduced) * (self.pieces if self.along_rows else 1)

    def _width(self) -> int:
        width = widest_vector(self.structure, self.layouts, self.on_gpu)
        if self.is_small:
            # The same for both tiers, so that both add in the same order.
            return 1 if self.on_gpu else min(width, 8)
        if self.on_gpu:
            room = min(_GPU_TOTAL_BYTES, self.backend.local_bytes // self.group)
            width = min(width, floor_power_of_two(room // self.totals.nbytes))
        if self.on_gpu and self.columns % width and self.columns < 16 * width:
            return math.gcd(self.columns, width)
        return min(width, ceil_power_of_two(self.columns))

    def plan(self) -> tuple[Plan, int]:
        """The plan, and the number of partial totals that it writes for each result."""
        share = self._share_on_gpu() if self.on_gpu else self._share_on_cpu()
        step = share.team * share.batch
        units_per_split = ceil_div(self.units, share.splits * step) * step
        splits = ceil_div(self.units, units_per_split)

        variant = self._variant(share, splits > 1)
        named = {
            "columns": self.columns,
            "targets": self.targets,
            "target_pieces": self.pieces,
            "targets_per_item": share.targets_per_group,
            "results": product(self.kept) * (1 if self.along_rows else self.columns),
            "splits": splits,
            "units": self.units,
            "units_per_split": units_per_split,
            "team_bits": bit_length(share.team) - 1,
            "divisor": self.reducer.divisor,
        }
        fields = variant.packed(named, self.strides, self.kept + self.reduced + [self.pieces])
        groups = ceil_div(self.targets, share.targets_per_group)
        return Plan(self.backend, variant, fields, self.work, groups, self.group, splits), splits

    def partial_bytes(self, splits: int) -> int:
        """Room for every split's totals, with rows padded to whole vectors."""
        padded = product(self.kept) * (1 if self.along_rows else self.columns + self.width)
        return splits * padded * self.totals.nbytes if splits > 1 else 0

    def _share_on_gpu(self) -> _Share:
        group, units = self.group, self.units
        batch, is_small = self._batch_on_gpu(), self.is_small
        if self.totals.is_ordered:
            return _Share("gpu", group, 1, 1, batch)
        if self.along_rows and (units == 1 or units * self.width < 4) and not is_small:
            return _Share("gpu_short", group * batch, 1, 1, batch)
        # Moments are costly to merge, so fewer work-items take more elements each.
        effort = 8 if self.totals.finds_moments else 1
        # Each piece of a long launch must fill the device by itself.
        pieces = 1 + int(self.work / self.backend.longest_launch)
        items = pieces * self.backend.compute_units * _GPU_ITEMS_PER_UNIT
        wanted = ceil_div(items // effort, self.targets)
        team = min(ceil_power_of_two(wanted), floor_power_of_two(units // 2))
        if self.along_rows:
            for_whole_lines = min(8, floor_power_of_two(units // 3))
            for_long_rows = floor_power_of_two(units // (_GPU_UNITS_PER_ITEM * effort))
            team = min(max(team, for_whole_lines, for_long_rows), group)
        else:
            # Neighbours must take enough neighbouring targets to read whole lines.
            team = min(team, group // min(group, _GPU_NEIGHBOURS, ceil_power_of_two(self.pieces)))
        most_splits = units // team // _GPU_UNITS_PER_ITEM
        if most_splits <= 2 or is_small or self.targets * team > MAX_SPLIT_GROUPS * group:
            return _Share("gpu", group // team, team, 1, batch)
        return _Share("gpu", group // team, team, min(ceil_div(wanted, team), most_splits), batch)

    def _batch_on_gpu(self) -> int:
        """Enough loads in flight to keep memory busy, and no more: each lengthens the build."""
        if self.structure.cost >= 2 * COSTLY:
            return 1
        is_narrow = self.width * self.structure.loaded_bytes < GPU_ACCESS_BYTES
        return 4 if is_narrow or self.totals.finds_moments else 2

    def _share_on_cpu(self) -> _Share:
        work = self.size // self.targets or 1
        per_item, splits = max(1, _CPU_CHUNK // 4 // work), ceil_div(work, _CPU_CHUNK)
        if self.along_rows:
            return _Share("cpu_rows", per_item, 1, splits, 1)
        if self.totals.is_ordered:
            splits = 1
        splits = min(
            splits, ceil_div(_CPU_ITEMS_PER_UNIT * self.backend.compute_units, self.targets)
        )
        # Finding a row among several axes takes divisions, which a batch repeats for each vector.
        batch = _CPU_BATCH if len(self.reduced) < 2 else 1
        return _Share("cpu_columns", per_item, 1, splits, batch)

    def _variant(self, share: _Share, is_split: bool) -> Variant:
        width = self.width
        accesses = classify(self.strides, self.aligned if self.on_gpu else 0, width)
        if self.generic:  # strided, and moving along every axis
            accesses = classify([[2] * len(accesses)] * len(self.strides), 0, 1)
        ragged = width > 1 and (not self.on_gpu or self.columns % width != 0)
        wide_index = not self.on_gpu or need_wide_index(self.layouts, self.size)
        splitting = _LAST_MERGES if self.last_merges else _SECOND_PASS
        is_alone = self.on_gpu and share.team == 1 and not self.is_small and not is_split
        return _built(
            self.backend, self.totals, self.structure, self.stored, accesses, len(self.reduced),
            (width, ragged, wide_index), share.schedule, self.roots, len(self.kept),
            self.along_rows, splitting if is_split else None, self.group, share.batch, is_alone,
        )  # fmt: skip


@plan_cache(thresholds.plans)
def _built(
    backend: Backend,
    totals: _Totals,
    structure: Structure,
    stored: tuple[int, ...],
    accesses: tuple[int, ...],
    reduced: int,
    vectors: tuple[int, bool, bool],
    schedule: str,
    roots: tuple[int, ...],
    kept: int,
    along_rows: bool,
    splitting: Splitting | None,
    group: int,
    batch: int,
    is_alone: bool,
) -> Variant:
    axes = axis_names("k", kept) + axis_names("r", reduced)
    fusion = Fusion(structure.steps, stored, operands_of(accesses, axes), axes, *vectors)
    reduction = Reduction(
        schedule, totals.single, fusion, roots, kept, along_rows, splitting, group, _CPU_PIECE,
        batch, is_alone,
    )  # fmt: skip
    return Variant(backend.compiler.program(reduction_source, reduction), fusion, (*axes, "piece"))


def _has_sliding_windows(kept: Any, reduced: Any) -> bool:
    """Whether short rows overlap, so that neighbouring results read neighbouring elements too."""
    if not kept[0] or not reduced[0] or not reduced[0][-1] < _SHORT_ROW <= kept[0][-1]:
        return False
    return max(map(abs, kept[1][-1])) == 1


class _Totals:
    """A running total, with what a planner asks of it. It hashes by identity."""

    def __init__(
        self, undivided: tuple[Any, ...], divides: bool, position: DType | None, rising: bool
    ) -> None:
        reducer = Reducer(*undivided)
        self.single = Total("single", reducer, divides=divides)
        if position is not None:
            self.single = self.single._replace(position=position, rising=rising)
        self.nbytes = self.single.nbytes
        self.is_ordered, self.finds_moments = reducer.ordered, reducer.finds_moments


_totals_of = cache(_Totals)
