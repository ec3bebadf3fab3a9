"""Plans for fused elementwise kernels: the choice of schedule, vector width and geometry."""

import math
from typing import TYPE_CHECKING, Any

from ..._codegen.body import Access, Fusion, Operand
from ..._codegen.elementwise import cpu_source, gpu_source, tiled_source
from ..._meta.layout import collapse
from ..._runtime.limits import plan_cache
from ..._runtime.watchdog import fused_work
from ..graph import Node
from ..rules.tiers import can_go_on_while_building
from ..structure import Structure
from ..thresholds import thresholds
from ..trace import Trace
from .common import (
    Operands,
    Plan,
    add_extents,
    add_strides,
    axis_names,
    ceil_div,
    ceil_power_of_two,
    classify,
    describe,
    named_tuple,
    need_wide_index,
    pad_rank,
    strides_of,
    widest_vector,
)

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

_WARP = 32
_LONG_ROW = 256
_CPU_TILE = 32
# An axis shorter than this is not worth a tile, nor a CPU's vector.
_SHORT = 8


def run_fused(backend: "Backend", trace: Trace, outputs: dict[int, Node]) -> None:
    """`outputs` maps steps to leaves. The last of them gives the shape of the domain."""
    nodes, stored = trace.leaves + list(outputs.values()), tuple(outputs)
    plan = _plan(backend, backend.gpu_schedules, trace.structure, stored, describe(nodes))
    plan.run(backend, nodes, trace.scalars, ())


@plan_cache(thresholds.plans)
def _plan(
    backend: "Backend",
    on_gpu: bool,
    structure: Structure,
    stored: tuple[int, ...],
    operands: Operands,
) -> Plan:
    planner = _Planner(backend, structure, stored, operands)
    transposed = planner.move_transposed_axis()
    if not on_gpu:
        return planner.cpu(bool(transposed))
    return planner.tiled(transposed) if transposed else planner.gpu()


class _Planner:
    """Holds the collapsed domain: its last axis is the columns, and the one before the rows."""

    def __init__(
        self,
        backend: "Backend",
        structure: Structure,
        stored: tuple[int, ...],
        operands: Operands,
    ) -> None:
        self.backend, self.structure, self.stored = backend, structure, stored
        self.layouts, self.aligned = operands
        domain = self.layouts[-1]
        self.size = domain.size
        self.is_small = domain.size <= thresholds.small
        strides = strides_of(self.layouts, domain.ndim)
        self.extents, self.strides = collapse(domain.shape, strides, domain.axis_order())
        pad_rank(self.extents, self.strides, 1, len(strides))
        self.wide_index = need_wide_index(self.layouts, domain.size)
        is_optional = can_go_on_while_building(backend, structure, domain.size)
        self.build = backend.compiler.program_if_ready if is_optional else backend.compiler.program

    def move_transposed_axis(self) -> list[int]:
        """If large operands run along another axis than the result, make that axis the rows.

        Returns those operands.
        """
        if self.is_small or len(self.extents) < 2 or self.extents[-1] < _SHORT:
            return []
        fastest = {}
        for k, source in enumerate(self.structure.sources):
            if source == "load" and abs(self.strides[-1][k]) > 1:
                axis = min([(abs(s[k]), axis) for axis, s in enumerate(self.strides) if s[k]])[1]
                if axis < len(self.extents) - 1 and self.extents[axis] >= _SHORT:
                    fastest[k] = axis
        if not fastest:
            return []
        axis = next(iter(fastest.values()))
        self.extents.insert(-1, self.extents.pop(axis))
        self.strides.insert(-1, self.strides.pop(axis))
        return [k for k in fastest if fastest[k] == axis]

    def gpu(self) -> Plan:
        widest = widest_vector(self.structure, self.layouts, True)
        if self.is_small and self.structure.has_costly_step:
            widest = 1  # every lane's copy of such a function adds to the build, and saves nothing
        width = min(widest, ceil_power_of_two(self.extents[-1]))
        operands = classify(self.strides[:-1], self.strides[-1], self.aligned, width)
        lane_step, vector_axis = 1, len(self.extents) - 1
        outputs = [x[0] for x in operands[-len(self.stored) :]]
        if widest > 1 and outputs.count(Access.ALIGNED) < len(outputs):
            vector_axis, lane_step = self._unaligned_lanes()
            width = min(max(widest, 4), 8) if lane_step else 1
            self.extents.append(self.extents.pop(vector_axis))
            self.strides.append(self.strides.pop(vector_axis))
            operands = classify(self.strides[:-1], self.strides[-1], 0, width)
            lane_step = lane_step or 1

        outer, columns = self.extents[:-1], self.extents[-1]
        pieces = ceil_div(columns, width * lane_step) * lane_step
        # Where lanes lie apart, whole rows are too rare to be worth a kernel of their own.
        ragged = width > 1 and (columns % width != 0 or lane_step > 1 or self.is_small)
        axes, steps = axis_names("i", len(outer)), self.structure.steps
        fusion = named_tuple(
            Fusion, (steps, self.stored, operands, axes, width, ragged, self.wide_index, lane_step)
        )
        units, group = math.prod(outer) * pieces, self.backend.group_size
        values = {"units": units, "columns": columns}
        add_strides(values, axes + ("column",), self.strides)
        add_extents(values, axes + ("piece",), outer + [pieces])
        program = self._paced(self.build(gpu_source, fusion, vector_axis))
        return Plan(program, values, self.wide_index, (ceil_div(units, group),), (group,))

    def _paced(self, program: Any) -> Any:
        work = fused_work(self.size, self.structure.cost, self.structure.widest_value)
        return self.backend.paced(program, work)

    def _unaligned_lanes(self) -> tuple[int, int]:
        """The axis along which lanes lie, and how far apart; 0 apart where one lane is best.

        Neighbouring work-items must take neighbouring elements. So the lanes of a long row lie a
        warp apart, and where rows are short, each lane takes another row.
        """
        last = len(self.extents) - 1
        if self.extents[last] >= _LONG_ROW:
            return last, _WARP
        for axis in reversed(range(0 if self.is_small else last)):
            step = 1 if math.prod(self.extents[axis + 1 :]) >= _WARP else _WARP
            if self.extents[axis] >= _WARP * step:
                return axis, step
        return last, 0

    def tiled(self, transposed: list[int]) -> Plan:
        sizes = [self.layouts[k].itemsize for k in transposed]
        tile = 64 if sum(sizes) <= 4 and min(self.extents[-2:]) >= 64 else 32
        operands = list(classify(self.strides[:-1], self.strides[-1], self.aligned, 1))
        room = self.backend.local_bytes
        for k, size in zip(transposed, sizes, strict=True):
            room -= size * tile * (tile + 1)
            if room >= 0:
                operands[k] = Operand(Access.TILED, operands[k].moves)
        fusion, values, blocks = self._blocks(tuple(operands), 1, self.wide_index, tile, tile)
        group = self.backend.group_size
        if group < tile:
            return self.gpu()
        program = self._paced(self.build(tiled_source, fusion, tile, group))
        return Plan(program, values, self.wide_index, (blocks,), (group,))

    def cpu(self, transposed: bool) -> Plan:
        pad_rank(self.extents, self.strides, 2, len(self.layouts))
        rows, columns = self.extents[-2:]
        if columns < _SHORT and rows > columns:
            # Strided vectors along the long axis beat mostly empty ones along the short axis.
            self.extents[-2:], self.strides[-2:] = [columns, rows], self.strides[:-3:-1]
            block_rows, block_columns = columns, 1024
        elif transposed:
            block_rows, block_columns = 4 * _CPU_TILE, _CPU_TILE
        else:
            block_columns = thresholds.cpu_block
            block_rows = max(1, block_columns // columns)
        width = widest_vector(self.structure, self.layouts, False)
        if self.extents[-1] <= _SHORT:
            width = min(width, _SHORT)
        operands = classify(self.strides[:-1], self.strides[-1], 0, width)
        fusion, values, blocks = self._blocks(operands, width, True, block_rows, block_columns)
        program = self.build(cpu_source, fusion)
        return Plan(program, values, True, (blocks,), (1,))

    def _blocks(
        self,
        operands: tuple[Operand, ...],
        width: int,
        wide_index: bool,
        block_rows: int,
        block_columns: int,
    ) -> tuple[Fusion, dict[str, int], int]:
        """The kernel, its fields and its number of units, where a unit is a block."""
        *outer, rows, columns = self.extents
        names, steps = axis_names("i", len(outer)), self.structure.steps
        counts = [*outer, ceil_div(rows, block_rows), ceil_div(columns, block_columns)]
        values = {"rows": rows, "columns": columns}
        values["block_rows"], values["block_columns"] = block_rows, block_columns
        axes = names + ("row",)
        add_strides(values, axes + ("column",), self.strides)
        add_extents(values, names + ("row_block", "column_block"), counts)
        fusion = Fusion(steps, self.stored, operands, axes, width, width > 1, wide_index)
        return fusion, values, math.prod(counts)
