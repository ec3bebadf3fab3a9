"""Plans for reductions: the choice of schedule, and how the work is split."""

import math
from typing import TYPE_CHECKING, NamedTuple

from ..._codegen.body import Access, Fusion, Operand, Step
from ..._codegen.reduction import Reduction, reduction_source
from ..._meta.dtypes import DType
from ..._meta.layout import Layout, Shape, collapse, dense
from ..._meta.reducers import Reducer
from ..._runtime.limits import plan_cache
from ..graph import LOAD, Node, new_leaf
from ..trace import Trace
from .common import (
    MAX_PLANS,
    SMALL,
    Operands,
    Plan,
    ceil_div,
    ceil_power_of_two,
    classify,
    describe,
    extent_values,
    floor_power_of_two,
    pad_rank,
    stride_values,
    widest_vector,
)

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

_GPU_ITEMS_PER_UNIT = 4096
_CPU_PIECE = 1024
_CPU_CHUNK = 2**16


class _Problem(NamedTuple):
    reducer: Reducer
    steps: tuple[Step, ...]
    roots: tuple[int, ...]
    stored: tuple[int, ...]
    operands: Operands
    shape: Shape
    axes: Shape
    order: Shape
    generic: bool  # whether one kernel is to serve every layout
    may_split: bool


class _Passes(NamedTuple):
    result: Layout
    first: Plan
    partials: list[Layout]
    second: Plan | None


def run_reduction(
    backend: "Backend",
    trace: Trace,
    outputs: dict[int, Node],
    reducer: Reducer,
    shape: Shape,
    axes: Shape,
    order: Shape,
    generic: bool,
) -> Node:
    nodes = [*trace.leaves, *outputs.values()]
    problem = _Problem(
        reducer, trace.steps, trace.roots, tuple(outputs), describe(nodes),
        shape, axes, order, generic, not reducer.ordered,
    )  # fmt: skip
    passes = _plan(backend, backend.gpu_schedules, problem)
    if passes.second is None:
        result = new_leaf(backend, passes.result)
        passes.first.run(backend, nodes, trace.scalars, result.buffer)
    else:
        partials = [new_leaf(backend, layout) for layout in passes.partials]
        passes.first.run(backend, nodes, trace.scalars, *[node.buffer for node in partials])
        result = new_leaf(backend, passes.result)
        passes.second.run(backend, partials, [], result.buffer)
    return result


@plan_cache(MAX_PLANS)
def _plan(backend: "Backend", on_gpu: bool, problem: _Problem) -> _Passes:
    kept = [axis for axis in range(len(problem.shape)) if axis not in problem.axes]
    order = tuple(kept.index(axis) for axis in problem.order if axis in kept)
    result = dense(problem.reducer.result, tuple(problem.shape[axis] for axis in kept), order)
    first, splits = _Planner(backend, on_gpu, problem).plan()
    if splits == 1:
        return _Passes(result, first, [], None)

    dtypes: list[DType] = [problem.steps[root][0].output for root in problem.roots]
    shape = (splits, result.size)
    partials = [dense(dtype, shape) for dtype in dtypes]
    second = _Problem(
        problem.reducer, tuple((LOAD[dtype],) for dtype in dtypes), tuple(range(len(dtypes))), (),
        Operands(tuple(partials), (True,) * len(dtypes)), shape, (0,), (0, 1), False, False,
    )  # fmt: skip
    return _Passes(result, first, partials, _Planner(backend, on_gpu, second).plan()[0])


class _Planner:
    """A target is a result, or a piece of a row of results. A unit is one step of its loop."""

    def __init__(self, backend: "Backend", on_gpu: bool, problem: _Problem) -> None:
        self.backend, self.on_gpu, self.problem = backend, on_gpu, problem
        shape, axes, order = problem.shape, problem.axes, problem.order
        self.size = math.prod(shape)
        strides = problem.operands.strides(len(shape))
        kept = collapse(shape, strides, [axis for axis in order if axis not in axes])
        reduced = collapse(shape, strides, [axis for axis in order if axis in axes])
        fastest = [axis for axis in order if shape[axis] > 1][-1:]
        self.along_rows = not problem.reducer.ordered and all(axis in axes for axis in fastest)

        inner = reduced if self.along_rows else kept
        pad_rank(*inner, 1, len(strides))
        self.columns, self.inner_strides = inner[0].pop(), inner[1].pop()
        if problem.generic:
            pad_rank(*kept, 2 if self.along_rows else 1, len(strides))
            pad_rank(*reduced, 1 if self.along_rows else 2, len(strides))
        self.kept, self.reduced = kept[0], reduced[0]
        self.outer_strides = kept[1] + reduced[1]
        self.width = self._width()

    def _width(self) -> int:
        problem = self.problem
        width = widest_vector(problem.steps, problem.operands, self.on_gpu)
        if self.size <= SMALL:
            # The same for both tiers, so that both add in the same order.
            return 1 if self.on_gpu else min(width, 8)
        if self.on_gpu and self.columns % width and self.columns < 16 * width:
            return math.gcd(self.columns, width)
        return min(width, ceil_power_of_two(self.columns))

    def plan(self) -> tuple[Plan, int]:
        """The plan, and the number of partial results that it writes for each result."""
        pieces = ceil_div(self.columns, self.width if self.on_gpu else _CPU_PIECE)
        targets = math.prod(self.kept) * (1 if self.along_rows else pieces)
        units = math.prod(self.reduced) * (pieces if self.along_rows else 1)
        if self.on_gpu:
            team, splits = self._share_on_gpu(targets, units)
            group, per_group = self.backend.group_size, self.backend.group_size // team
        else:
            team, group, work = 1, 1, max(1, self.size // targets)
            per_group, splits = max(1, _CPU_CHUNK // 4 // work), self._splits_on_cpu(targets, work)
        units_per_split = ceil_div(ceil_div(units, splits if self.problem.may_split else 1), team)
        units_per_split *= team
        splits = ceil_div(units, units_per_split)

        reduction = self._kernel(splits > 1, team, units)
        axes = reduction.fusion.axes
        values = stride_values([*axes, "column"], [*self.outer_strides, self.inner_strides])
        values |= extent_values([*axes, "piece"], [*self.kept, *self.reduced, pieces])
        values |= {
            "columns": self.columns,
            "targets": targets,
            "target_pieces": pieces,
            "targets_per_item": per_group,
            "results": math.prod(self.kept) * (1 if self.along_rows else self.columns),
            "units": units,
            "units_per_split": units_per_split,
            "team_bits": team.bit_length() - 1,
        }
        program = self.backend.compiler.program(reduction_source, reduction)
        groups = [ceil_div(targets, per_group), splits]
        return Plan(program, values, reduction.fusion.wide_index, groups, [group, 1]), splits

    def _share_on_gpu(self, targets: int, units: int) -> tuple[int, int]:
        """The size of the team for each target, and the number of teams."""
        if self.problem.reducer.ordered:
            return 1, 1
        group = self.backend.group_size
        wanted = ceil_div(self.backend.compute_units * _GPU_ITEMS_PER_UNIT, targets)
        if self.along_rows:
            team = max(floor_power_of_two(units // 4), ceil_power_of_two(wanted))
        else:
            # Neighbours must take enough neighbouring targets to read whole lines.
            neighbours = 32 if self.problem.may_split else 8
            team = min(
                ceil_power_of_two(wanted), group // min(neighbours, ceil_power_of_two(targets))
            )
        team = max(1, min(team, group, ceil_power_of_two(units)))
        if units // team <= 32 or self.size <= SMALL:
            return team, 1
        return team, min(ceil_div(wanted, team), units // team // 8)

    def _splits_on_cpu(self, targets: int, work: int) -> int:
        chunks = ceil_div(work, _CPU_CHUNK)
        if self.along_rows:
            return chunks
        return min(chunks, ceil_div(4 * self.backend.compute_units, targets))

    def _kernel(self, partial: bool, team: int, units: int) -> Reduction:
        problem, width = self.problem, self.width
        axes = [f"k{k}" for k in range(len(self.kept))] + [
            f"r{k}" for k in range(len(self.reduced))
        ]
        operands = classify(
            self.outer_strides,
            self.inner_strides,
            lambda k: self.on_gpu and problem.operands.aligned[k],
            width,
        )
        if problem.generic:
            operands = (Operand(Access.STRIDED, (True,) * len(axes)),) * len(operands)
        ragged = width > 1 and (not self.on_gpu or self.columns % width != 0)
        wide_index = not self.on_gpu or problem.operands.need_wide_index(self.size)
        fusion = Fusion(
            problem.steps, problem.stored, operands, tuple(axes), width, ragged, wide_index
        )
        group = self.backend.group_size if self.on_gpu else 0
        alone = self.on_gpu and team == 1 and self.size > SMALL
        return Reduction(
            problem.reducer, fusion, problem.roots, len(self.kept), self.along_rows, partial,
            group, _CPU_PIECE, alone, alone and units == 1,
        )  # fmt: skip
