"""Source of the reduction kernels.

A total is a struct: the value, for argmax and argmin its position, and for a compensated sum its
error, which starts as zero. `lanes_t` holds vectors and `single_t` scalars.
"""

from typing import NamedTuple

import numpy

from .._meta.dtypes import BOOL, INT64, DType
from .._meta.operations import COSTLY, typed
from .._meta.reducers import Reducer
from . import expressions, templates
from .body import Body, Fusion, Source, locate, title
from .expressions import stored_type, value_type


class Reduction(NamedTuple):
    reducer: Reducer
    fusion: Fusion
    roots: tuple[int, ...]  # the steps that give an element's value, and its position
    kept: int  # how many of the fusion's axes are kept; the others are reduced
    along_rows: bool  # whether the innermost axis is a reduced one
    partial: bool  # whether whole totals are written, for a second pass
    group: int  # the work-items of a group on a GPU; 0 on a CPU
    piece: int  # the columns that a CPU's work-item takes at a time
    alone: bool  # whether a GPU's teams have one member
    one_unit: bool  # whether each target is made of one vector


def reduction_source(reduction: Reduction) -> Source:
    reducer, fusion = reduction.reducer, reduction.fusion
    body = Body(fusion)
    fields = dict(zip(("value", "position"), map(body.dtype, reduction.roots), strict=False))
    kept, reduced = list(fusion.axes[: reduction.kept]), list(fusion.axes[reduction.kept :])
    (reduced if reduction.along_rows else kept).append("piece")
    outputs = _outputs(reduction, fields)
    cheap = sum(step[0].cost for step in fusion.steps) < 2 * COSTLY
    header = templates.definitions(
        ALONG_ROWS=reduction.along_rows,
        ORDERED=reducer.ordered,
        ALONE=reduction.alone,
        ONE_UNIT=reduction.one_unit,
        GROUP=reduction.group,
        GROUP_BITS=reduction.group.bit_length() - 1,
        PIECE=reduction.piece,
        UNROLL=4 if cheap else 1,
        NEUTRAL_LANES=f"((lanes_t){{{', '.join(_neutrals(reducer, fields, fusion.width))}}})",
    )
    members = fields | {"error": reducer.accumulator} if reducer.compensated else fields
    header += _totals("lanes", reducer, members, fusion.width)
    header += _totals("single", reducer, members, 1) + _fold(members, fusion.width)
    cpu_schedule = "cpu_rows" if reduction.along_rows else "cpu_columns"
    return body.program(
        f"reduce_{reducer.name.strip('_')}_of_{title(fusion.steps)}",
        f"reduction/{'gpu' if reduction.group else cpu_schedule}.cl",
        header,
        [f"global {stored_type(dtype)} *restrict {name}_out" for name, dtype in outputs.items()],
        locate_target=locate("target", kept, fusion.wide_index),
        locate_unit=locate("unit", reduced, fusion.wide_index),
        body="\n".join(body.statements() + _item(reduction, fields)),
        store_result="\n".join(
            _store(reducer, name, fields[name], dtype, 1 if reduction.along_rows else fusion.width)
            for name, dtype in outputs.items()
        ),
    )


def _outputs(reduction: Reduction, fields: dict[str, DType]) -> dict[str, DType]:
    if reduction.partial:
        return fields
    reducer = reduction.reducer
    return {"position": INT64} if reducer.finds_position else {"value": reducer.result}


def _neutrals(reducer: Reducer, fields: dict[str, DType], width: int) -> list[str]:
    values = [0 if reducer.ordered else reducer.neutral]
    if reducer.finds_position:
        values.append(numpy.iinfo(fields["position"]).max)
    return [expressions.literal(*pair, width) for pair in zip(values, fields.values(), strict=True)]


def _select(condition: str, first: str, second: str, dtype: DType, width: int) -> str:
    operation = typed("_where", (BOOL, dtype, dtype), dtype)
    return expressions.apply(operation, [condition, first, second], width)


def _totals(name: str, reducer: Reducer, fields: dict[str, DType], width: int) -> str:
    """The struct `{name}_t` and the function `merge_{name}`."""
    members = [f"{value_type(dtype, width)} {field};" for field, dtype in fields.items()]
    forward = expressions.apply(reducer.operation, ["a.value", "b.value"], width)
    lines = [f"a.value = {forward};"]
    if reducer.compensated:
        # Knuth's two-sum, which finds exactly what the addition rounded off.
        lines = [
            f"const {value_type(reducer.accumulator, width)} sum = {forward};",
            f"const {value_type(reducer.accumulator, width)} from_b = sum - a.value;",
            "a.error += b.error + ((a.value - (sum - from_b)) + (b.value - from_b));",
            "a.value = sum;",
        ]
    if reducer.finds_position:
        backward = expressions.apply(reducer.operation, ["b.value", "a.value"], width)
        less = typed("less", (fields["position"],) * 2, BOOL)
        earlier = expressions.apply(less, ["b.position", "a.position"], width)
        lines = [
            f"const {value_type(BOOL, width)} b_wins = {backward} | ({earlier} & ~{forward});",
            *(
                f"a.{field} = {_select('b_wins', f'b.{field}', f'a.{field}', dtype, width)};"
                for field, dtype in fields.items()
            ),
        ]
    struct = "\n".join(templates.block("typedef struct", members))
    head = f"static inline {name}_t merge_{name}({name}_t a, {name}_t b)"
    merge = "\n".join(templates.block(head, [*lines, "return a;"]))
    return f"\n{struct} {name}_t;\n\n{merge}\n"


def _fold(fields: dict[str, DType], width: int) -> str:
    """The function `fold_lanes`, which merges a vector's lanes pairwise."""
    parts = [
        f"(single_t){{{', '.join(expressions.lane(f'a.{field}', k, width) for field in fields)}}}"
        for k in range(width)
    ]
    while len(parts) > 1:
        half = len(parts) // 2
        parts = [f"merge_single({a}, {b})" for a, b in zip(parts[:half], parts[half:], strict=True)]
    head = "static inline single_t fold_lanes(lanes_t a)"
    return "\n" + "\n".join(templates.block(head, [f"return {parts[0]};"])) + "\n"


def _item(reduction: Reduction, fields: dict[str, DType]) -> list[str]:
    """Statements that make `item` of the body's values, with neutral lanes past a row's end."""
    width = reduction.fusion.width
    lines = [f"lanes_t item = {{{', '.join(f'v{root}' for root in reduction.roots)}}};"]
    if not (reduction.along_rows and reduction.fusion.ragged and width > 1):
        return lines
    numbers = expressions.lane_numbers("uchar", width)
    masked = [f"const uchar{width} exists = as_uchar{width}({numbers} < (uchar)live);"]
    neutrals = _neutrals(reduction.reducer, fields, width)
    for (field, dtype), neutral in zip(fields.items(), neutrals, strict=True):
        masked.append(
            f"item.{field} = {_select('exists', f'item.{field}', neutral, dtype, width)};"
        )
    return lines + templates.block("if (live < WIDTH)", masked)


def _store(reducer: Reducer, field: str, source: DType, target: DType, width: int) -> str:
    value = f"result.{field}"
    if reducer.compensated:  # beside an infinite value, the error is NaN
        value = f"(isfinite(result.error) ? {value} + result.error : {value})"
    value = expressions.cast(value, source, target, width)
    value = expressions.encode(value, target, width)
    if width == 1:
        return f"{field}_out[at] = {value};"
    return f"store_lanes_{stored_type(target, width)}({value}, {field}_out + at, 1, live);"
