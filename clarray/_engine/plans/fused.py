"""Plans for fused elementwise kernels: the choice of schedule, vector width and geometry."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..._codegen.body import Access, Fusion, Source
from ..._codegen.elementwise import cpu_source, gpu_source, tiled_source
from ..._meta.layout import collapse
from ..._runtime.limits import plan_cache
from ..graph import Node
from ..rules.tiers import can_go_on_while_building
from ..structure import Structure
from ..thresholds import thresholds
from ..trace import Trace
from .common import (
    Operands,
    Plan,
    Variant,
    access_of,
    axis_names,
    ceil_div,
    ceil_power_of_two,
    classify,
    describe,
    need_wide_index,
    operands_of,
    pad_rank,
    product,
    strides_of,
    widest_vector,
    with_access,
)

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

_WARP = 32
_LONG_ROW = 256
_CPU_TILE = 32
# An axis shorter than this is not worth a tile, nor a CPU's vector.
_SHORT = 8
_ALIGNED = Access.ALIGNED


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


@plan_cache(thresholds.plans)
def _built(
    backend: "Backend",
    is_optional: bool,
    structure: Structure,
    stored: tuple[int, ...],
    accesses: tuple[int, ...],
    rank: int,
    vectors: tuple[int, bool, bool, int],
    generate: Callable[..., Source],
    *options: Any,
) -> Variant:
    """`rank` counts the outer axes, and `vectors` has the last four fields of the Fusion."""
    if generate is gpu_source:
        axes = axis_names("i", rank)
        divided = (*axes, "piece")
    else:
        axes = (*axis_names("i", rank - 1), "row")
        divided = (*axes[:-1], "row_block", "column_block")
    fusion = Fusion(structure.steps, stored, operands_of(accesses, axes), axes, *vectors)
    build = backend.compiler.program_if_ready if is_optional else backend.compiler.program
    return Variant(build(generate, fusion, *options), fusion, divided)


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
        self.is_small = self.size <= thresholds.small
        strides = strides_of(self.layouts, domain.ndim)
        self.extents, self.strides = collapse(domain.shape, strides, domain.axis_order())
        pad_rank(self.extents, self.strides, 1, len(strides))
        self.wide_index = need_wide_index(self.layouts, domain.size)
        self.work = self.size * structure.work_per_element

    def move_transposed_axis(self) -> list[int]:
        """If large operands run along another axis than the result, make that axis the rows.

        Returns those operands.
        """
        if self.is_small or len(self.extents) < 2 or self.extents[-1] < _SHORT:
            return []
        fastest = {}
        for k, source in enumerate(self.structure.sources):
            if source == "load" and not -1 <= self.strides[-1][k] <= 1:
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
        accesses = classify(self.strides, self.aligned, width)
        lane_step, vector_axis = 1, len(self.extents) - 1
        if widest > 1 and not self._are_outputs_aligned(accesses):
            vector_axis, lane_step = self._unaligned_lanes()
            width = min(max(widest, 4), 8) if lane_step else 1
            self.extents.append(self.extents.pop(vector_axis))
            self.strides.append(self.strides.pop(vector_axis))
            accesses = classify(self.strides, 0, width)
            lane_step = lane_step or 1

        columns = self.extents[-1]
        self.extents[-1] = ceil_div(columns, width * lane_step) * lane_step
        # Where lanes lie apart, whole rows are too rare to be worth a kernel of their own.
        ragged = width > 1 and (columns % width != 0 or lane_step > 1 or self.is_small)
        vectors = width, ragged, self.wide_index, lane_step
        variant = self._variant(accesses, vectors, (gpu_source, vector_axis))
        units, group = product(self.extents), self.backend.group_size
        fields = variant.packed({"units": units, "columns": columns}, self.strides, self.extents)
        return Plan(self.backend, variant, fields, self.work, ceil_div(units, group), group)

    def _are_outputs_aligned(self, accesses: tuple[int, ...]) -> bool:
        for k in range(len(accesses) - len(self.stored), len(accesses)):
            if access_of(accesses[k]) != _ALIGNED:
                return False
        return True

    def _variant(
        self, accesses: tuple[int, ...], vectors: tuple[Any, ...], schedule: tuple[Any, ...]
    ) -> Variant:
        is_optional = can_go_on_while_building(self.backend, self.structure, self.size)
        kernel = self.structure, self.stored, accesses, len(self.extents) - 1, vectors
        return _built(*((self.backend, is_optional) + kernel + schedule))

    def _unaligned_lanes(self) -> tuple[int, int]:
        """The axis along which lanes lie, and how far apart; 0 apart where one lane is best.

        Neighbouring work-items must take neighbouring elements. So the lanes of a long row lie a
        warp apart, and where rows are short, each lane takes another row.
        """
        last = len(self.extents) - 1
        if self.extents[last] >= _LONG_ROW:
            return last, _WARP
        for axis in reversed(range(0 if self.is_small else last)):
            step = 1 if product(self.extents[axis + 1 :]) >= _WARP else _WARP
            if self.extents[axis] >= _WARP * step:
                return axis, step
        return last, 0

    def tiled(self, transposed: list[int]) -> Plan:
        sizes = [self.layouts[k].itemsize for k in transposed]
        tile = 64 if sum(sizes) <= 4 and min(self.extents[-2:]) >= 64 else 32
        group = self.backend.group_size
        if group < tile:
            return self.gpu()
        accesses, room = list(classify(self.strides, self.aligned, 1)), self.backend.local_bytes
        for k, size in zip(transposed, sizes, strict=True):
            room -= size * tile * (tile + 1)
            if room >= 0:
                accesses[k] = with_access(accesses[k], Access.TILED)
        vectors = 1, False, self.wide_index, 1
        variant = self._variant(tuple(accesses), vectors, (tiled_source, tile, group))
        return self._in_blocks(variant, tile, tile, group, self.work)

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
        vectors = width, width > 1, True, 1
        variant = self._variant(classify(self.strides, 0, width), vectors, (cpu_source,))
        return self._in_blocks(variant, block_rows, block_columns, 1, 0)

    def _in_blocks(
        self, variant: Variant, block_rows: int, block_columns: int, group: int, work: float
    ) -> Plan:
        """With a group for each block."""
        *outer, rows, columns = self.extents
        counts = [*outer, ceil_div(rows, block_rows), ceil_div(columns, block_columns)]
        named = {"rows": rows, "columns": columns}
        named["block_rows"], named["block_columns"] = block_rows, block_columns
        fields = variant.packed(named, self.strides, counts)
        return Plan(self.backend, variant, fields, work, product(counts), group)
