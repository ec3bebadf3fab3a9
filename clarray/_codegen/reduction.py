"""Source of the reduction kernels.

A schedule's body gives an `$element` and its `$position`, which `take` adds to a total of vectors,
`lanes_t`. A target ends as those vectors, or along rows as their fold, a `single_t`.
"""

from enum import StrEnum
from typing import NamedTuple

from .._meta.dtypes import DType
from . import expressions, library, templates
from .body import SCALAR, Body, Fusion, Source, locate, title
from .expressions import stored_type, value_type
from .totals import Total

# The results that a CPU's work-item takes in a second pass.
PARTIALS_PER_ITEM = 1024
# A GPU's reduction is split only if its targets take at most this many groups.
MAX_SPLIT_GROUPS = 2048


class Splitting(StrEnum):
    """What becomes of the totals where several groups share a target."""

    SECOND_PASS = "another kernel merges them"
    LAST_MERGES = "the last group to finish merges them, on NVIDIA's devices alone"


class Reduction(NamedTuple):
    schedule: str  # a file of kernels/reduction
    single: Total
    fusion: Fusion
    roots: tuple[int, ...]  # the steps that give an element's value, and its position
    kept: int  # how many of the fusion's axes are kept; the others are reduced
    along_rows: bool  # whether the innermost axis is a reduced one
    splitting: Splitting | None
    group: int  # the work-items of a group
    piece: int  # the columns that a CPU's work-item takes at a time
    batch: int  # the vectors that are loaded together
    alone: bool  # whether a GPU's teams are known to have one member


def reduction_source(reduction: Reduction) -> Source:
    single, reducer, fusion = reduction.single, reduction.single.reducer, reduction.fusion
    is_partial = reduction.splitting is Splitting.SECOND_PASS
    last_merges = reduction.splitting is Splitting.LAST_MERGES
    body = Body(fusion)
    kept, reduced = list(fusion.axes[: reduction.kept]), list(fusion.axes[reduction.kept :])
    (reduced if reduction.along_rows else kept).append("piece")
    lanes = single._replace(name="lanes", width=fusion.width)
    result = single if reduction.along_rows else lanes
    source = _before_cast(fusion, reduction.roots[0])

    constants = {
        "ALONG_ROWS": reduction.along_rows,
        "ALONE": reduction.alone,
        "IDEMPOTENT": reducer.idempotent,
        "LAST_MERGES": last_merges,
        "GROUP": reduction.group,
        "GROUP_BITS": reduction.group.bit_length() - 1,
        "PIECE": reduction.piece,
        "BATCH": reduction.batch,
        "LIVE_LANES(column, end)": "(RAGGED ? min((index_t)WIDTH, (end) - (column)) : WIDTH)",
        "AS_RESULT(total)": "fold_lanes(total)" if reduction.along_rows else "total",
    }
    header = [templates.definitions(**constants), lanes.source()]
    if reduction.along_rows or is_partial:
        header.append(single.source())
    if reduction.along_rows:
        header.append(lanes.fold(single))
    if reduction.schedule == "gpu":
        header.append(result.team())
    header.append(_take(reduction.along_rows, lanes, body.dtype(source)))
    header.append(_store(result, single if is_partial else None))
    return body.program(
        f"reduce_{reducer.name.strip('_')}_of_{title(fusion.steps)}",
        f"reduction/{reduction.schedule}.cl",
        "\n".join(header),
        ["global out_t *restrict out"] + [f"global {result.name}_t *partials"] * last_merges,
        result=result.name,
        Result=f"{result.name}_t",
        max_split_groups=str(MAX_SPLIT_GROUPS),
        locate_target=locate("target", kept, fusion.wide_index),
        locate_unit=locate("unit", reduced, fusion.wide_index),
        body="\n".join(body.statements()),
        element=f"v{source}",
        position=f"v{reduction.roots[1]}" if reducer.finds_position else "(position_t)0",
    )


def partials_source(single: Total, group: int) -> Source:
    name = f"reduce_{single.reducer.name.strip('_')}_of_partials"
    values = {"name": name, "results_per_item": PARTIALS_PER_ITEM}
    parts = [
        templates.definitions(GROUP=group),
        single.source(),
        single.team(),
        _store(single, None),
        templates.fill(templates.read("reduction/partials.cl"), values),
    ]
    return Source(name, library.link("\n".join(parts)))


def _before_cast(fusion: Fusion, root: int) -> int:
    """The step that gives the element. A cast within a batch would wait for each load in turn."""
    operation, *arguments = fusion.steps[root]
    is_cast = operation.name == "_copy" and operation.inputs[0] == operation.output
    return arguments[0] if is_cast and arguments[0] != SCALAR else root


def _take(along_rows: bool, lanes: Total, source: DType) -> str:
    """The types `element_t` and `position_t`, and the function `take`."""
    reducer, width = lanes.reducer, lanes.width
    value = expressions.cast("element", source, reducer.accumulator, width)
    lines = [f"const {value_type(reducer.accumulator, width)} value = {value};"]
    if reducer.ordered:
        lines.append("if (is_first) return (lanes_t){value};")
    arguments = "value, position" if reducer.finds_position else "value"
    # Lanes past the end of a row repeat its last element.
    live = "live" if along_rows and not reducer.idempotent else "WIDTH"
    lines.append(f"return append_lanes(total, {arguments}, {live});")
    head = "take(lanes_t total, element_t element, position_t position, int live, bool is_first)"
    return (
        f"typedef {value_type(source, width)} element_t;\n"
        f"typedef {value_type(lanes.position, width)} position_t;\n\n"
        + templates.function(f"lanes_t {head}", lines)
    )


def _store(total: Total, partial: Total | None) -> str:
    """The type `out_t` and the function `store_result`, which writes results or partial totals."""
    result, width = total.reducer.result, total.width
    if partial is not None:
        lines = [
            f"if (live > {k}) to[{k}].{field} = {expressions.lane(f'total.{field}', k, width)};"
            for k in range(width)
            for field in total.fields
        ]
    elif width == 1:
        lines = [f"*to = finish_{total.name}(total, divisor);"]
    else:
        value = f"finish_{total.name}(total, divisor)"
        lines = [f"store_lanes_{stored_type(result, width)}({value}, to, 1, live);"]
    out = stored_type(result) if partial is None else f"{partial.name}_t"
    head = f"void store_result({total.name}_t total, global out_t *to, int live, long divisor)"
    return f"typedef {out} out_t;\n\n{templates.function(head, lines)}"
