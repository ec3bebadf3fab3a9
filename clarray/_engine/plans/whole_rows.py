"""Plans for the kernels in which a team of work-items holds a whole row."""

import math
from typing import TYPE_CHECKING

from ..._codegen.body import Fusion, Step
from ..._codegen.rows import RowReducers, rows_source
from ..._codegen.totals import Total
from ..._meta.layout import Shape, collapse
from ..._runtime.limits import plan_cache
from ..._runtime.watchdog import fused_work
from ..thresholds import thresholds
from .common import (
    Operands,
    Plan,
    Variant,
    axis_names,
    ceil_div,
    ceil_power_of_two,
    classify,
    need_wide_index,
    operands_of,
    strides_of,
)

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

# What a work-item holds of each value, at most.
_VECTOR_BYTES, _VECTOR_LANES = 64, 16
# Neighbours must read this much together.
_SECTOR_BYTES = 32


def longest_row(backend: "Backend", itemsize: int) -> int:
    return backend.group_size * _widest(itemsize)


def _widest(itemsize: int) -> int:
    return min(_VECTOR_LANES, _VECTOR_BYTES // itemsize)


@plan_cache(thresholds.plans)
def plan_rows(
    backend: "Backend",
    steps: tuple[Step, ...],
    reducers: RowReducers,
    stored: tuple[int, ...],
    operands: Operands,
    shape: Shape,
) -> Plan | None:
    """None where the rows are too long for a group's registers, or its local memory too small."""
    columns, group, layouts = shape[-1], backend.group_size, operands[0]
    itemsize = max(4, *(step[0].output.itemsize for step in steps if step[0].name != "total"))
    total_bytes = max(8, *(Total("", reducer).nbytes for _, reducer in reducers))
    if any(dtype.kind == "c" for step in steps for dtype in (*step[0].inputs, step[0].output)):
        return None
    if columns > longest_row(backend, itemsize) or 2 * group * total_bytes > backend.local_bytes:
        return None
    sectors = ceil_div(columns * itemsize, _SECTOR_BYTES)
    width = min(_widest(itemsize), max(2, ceil_power_of_two(sectors)))
    team = ceil_power_of_two(ceil_div(columns, width))

    strides = strides_of(layouts, len(shape))
    extents, outer = collapse(shape, strides, range(len(shape) - 1))
    steps_along = [*outer, [operand[-1] for operand in strides]]
    axes, rows = axis_names("i", len(extents)), math.prod(extents)
    accesses = operands_of(classify(steps_along, 0, width), axes)
    wide_index = need_wide_index(layouts, rows * columns)
    fusion = Fusion(steps, stored, accesses, axes, width, columns < team * width, wide_index, team)
    values = {"rows": rows, "columns": columns}
    values |= {f"divisor{number}": reducer.divisor for number, reducer in reducers}
    # The source may know whether there is a divisor, but not which.
    general = tuple(
        (number, reducer._replace(divisor=min(reducer.divisor, 2))) for number, reducer in reducers
    )
    variant = Variant(backend.compiler.program(rows_source, fusion, general, group), fusion, axes)
    fields = variant.packed(values, steps_along, extents)
    work = fused_work(rows * columns, sum(step[0].cost for step in steps), itemsize)
    return Plan(backend, variant, fields, work, ceil_div(rows, group // team), group)
