"""Source of the fused elementwise kernels."""

from .._meta.operations import COSTLY
from . import templates
from .body import Access, Body, Fusion, Source, locate, title
from .expressions import stored_type


def gpu_source(fusion: Fusion, vector_axis: int) -> Source:
    """Work-items follow the order of memory, in which the columns are axis `vector_axis`."""
    unit = [*fusion.axes[:vector_axis], "piece", *fusion.axes[vector_axis:]]
    return _source(Body(fusion), "gpu", unit)


def cpu_source(fusion: Fusion) -> Source:
    return _source(Body(fusion), "cpu", [*fusion.axes[:-1], "row_block", "column_block"])


def tiled_source(fusion: Fusion, tile: int, group: int) -> Source:
    body = Body(fusion)
    tiled = [(k, n) for k, n in body.loads if fusion.operands[k].inner is Access.TILED]
    cheap = sum(step[0].cost for step in fusion.steps) < COSTLY
    return _source(
        body,
        "gpu_tiled",
        [*fusion.axes[:-1], "row_block", "column_block"],
        templates.definitions(TILE=tile, GROUP=group, UNROLL=tile * tile // group if cheap else 1),
        # The spare column puts the elements of a tile's column in different banks.
        tiles="\n".join(
            f"local {stored_type(body.dtype(n))} tile{k}[TILE][TILE + 1];" for k, n in tiled
        ),
        fill_tiles="\n".join(
            f"tile{k}[down][across] = in{k}[{body.position(k)}];" for k, _ in tiled
        ),
    )


def _source(body: Body, schedule: str, unit: list[str], header: str = "", **parts: str) -> Source:
    return body.program(
        f"fused_{title(body.fusion.steps)}",
        f"elementwise/{schedule}.cl",
        header,
        [],
        locate_unit=locate("unit", unit, body.fusion.wide_index),
        body="\n".join(body.statements()),
        **parts,
    )
