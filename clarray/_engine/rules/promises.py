"""Reductions along rows that have their result's buffer, but have not run yet.

What follows such a reduction often reads the same rows again, as in a softmax, and then one kernel
can do both. To the graph the result is a leaf like any other. Whatever is about to read a buffer
fulfils its promise first, and a write fulfils them all; `row_kernels.py` does that.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..._meta.layout import Layout, Shape
from ..._meta.reducers import Reducer
from ..._meta.settings import settings
from ..graph import Node
from ..plans.whole_rows import longest_row
from ..thresholds import thresholds

if TYPE_CHECKING:
    from ..._runtime.backend import Backend


@dataclass(slots=True, eq=False)
class Promise:
    backend: "Backend"
    root: Node  # casts the operand for the reducer; no view of a pending value is below it
    reducer: Reducer
    result: Node
    # Runs it in a reduction's own kernel, with the given root.
    run_alone: Callable[[Node], object]


def may_promise(
    backend: "Backend", layout: Layout, axes: Shape, reducer: Reducer, order: Shape
) -> bool:
    """Whether this reduces rows that one kernel could hold while it computes on their results."""
    if layout.ndim < 2 or axes != (layout.ndim - 1,) or not backend.gpu_schedules:
        return False
    return (
        layout.size > thresholds.small
        and thresholds.promised_row <= layout.shape[-1] <= longest_row(backend, layout.itemsize)
        and layout.strides[-1] == 1
        and order == tuple(range(layout.ndim))
        # Merging the moments of a few elements for each work-item costs more than a second pass.
        and not (reducer.finds_position or reducer.finds_moments or reducer.ordered)
        and settings.fusion
        and settings.tier != "generic"
        and not (backend.pool.shared or backend.pool.is_crowded)
    )
