"""Reductions, which absorb their pending operand. They run at once, unless they can be promised."""

from functools import partial
from typing import TYPE_CHECKING

from .._meta.layout import Layout, Shape, dense, index_dtype, strided
from .._meta.reducers import Reducer
from .._meta.settings import settings
from .._runtime.devices import lock
from .._runtime.limits import plan_cache, replanned
from .access import readable
from .evaluate import copy_node, prepare, store, untangle
from .graph import (
    LOAD,
    VIEW,
    Node,
    iota,
    leaf,
    new_leaf,
    new_node,
    node_of,
    nodes_below,
    storage_of,
)
from .keeping import mark_stored, values_to_keep
from .plans.common import GPU_ACCESS_BYTES, MAX_PLANS, SMALL
from .plans.reduction import Passes, plan_reduction
from .plans.rows import SHORTEST_ROW, longest_row
from .plans.tiers import is_cold
from .promises import Promise, make, promises
from .rows import keep
from .storage import Storage, View
from .trace import Trace

if TYPE_CHECKING:
    from .._runtime.backend import Backend
    from .._runtime.memory import Buffer

_MAX_PROMISES = 4


def reduce(view: View, axes: Shape, reducer: Reducer, order: Shape) -> Storage:
    """Reduce a non-empty array over the sorted `axes`, walking its axes in `order`, slowest first.

    The result keeps the order of the remaining axes.
    """
    backend, layout = view._storage.backend, view._layout
    with lock:
        if _may_wait(backend, layout, axes, reducer, order):
            result = _promised(backend, _cast(node_of(view), reducer), axes, reducer, order)
        elif view._storage.node.args or layout.size <= SMALL or settings.tier:
            result = _run(backend, axes, reducer, order, None, _cast(node_of(view), reducer))
        else:
            result = _run_on_stored(view, axes, reducer, order)
    return storage_of(result, backend)


def _cast(operand: Node, reducer: Reducer) -> Node:
    return copy_node(operand, dense(reducer.accumulator, operand.layout.shape))


def _roots(root: Node, axes: Shape, reducer: Reducer) -> tuple[Node, ...]:
    return (root, iota(_positions(root.layout.shape, axes))) if reducer.finds_position else (root,)


@replanned
def _run(
    backend: "Backend",
    axes: Shape,
    reducer: Reducer,
    order: Shape,
    result: "Buffer | None",
    root: Node,
) -> Node:
    (operand,), layout, roots = root.args, root.layout, _roots(root, axes, reducer)
    trace = prepare(backend, roots, layout)
    # Only small reductions add in the same order on both tiers.
    is_small = layout.size <= SMALL or settings.tier is not None
    cold = is_small and is_cold(backend, trace.steps, layout.size)
    if cold and operand.args:
        store(backend, operand)
        trace = prepare(backend, roots, layout)
    kept = values_to_keep(backend, trace, layout, (operand,))
    plan = plan_reduction(backend, trace, kept, reducer, layout.shape, axes, order, cold)
    node = plan.run(backend, [*trace.leaves, *kept.values()], trace.scalars, result)
    mark_stored(trace, kept)
    return node


@replanned
def _run_on_stored(view: View, axes: Shape, reducer: Reducer, order: Shape) -> Node:
    """The same without a trace, which would delay the kernel of the commonest case."""
    backend, layout, offset = view._storage.backend, view._layout, view._offset
    task = layout, offset % GPU_ACCESS_BYTES, axes, reducer, order
    plan, positions = _plan_for_stored(backend, backend.gpu_schedules, *task)
    return plan.run(backend, [leaf(readable(view), layout, offset), *positions], [], None)


@plan_cache(MAX_PLANS)
def _plan_for_stored(
    backend: "Backend",
    on_gpu: bool,
    layout: Layout,
    offset: int,
    axes: Shape,
    reducer: Reducer,
    order: Shape,
) -> tuple[Passes, list[Node]]:
    """The plan, and its operands after the first. `on_gpu` is only a part of the key."""
    operand = new_node(LOAD[layout.dtype], (), layout, 0, 0)
    operand.offset = offset
    trace = Trace(_roots(_cast(operand, reducer), axes, reducer))
    plan = plan_reduction(backend, trace, {}, reducer, layout.shape, axes, order, False)
    return plan, trace.leaves[1:]


def _may_wait(
    backend: "Backend", layout: Layout, axes: Shape, reducer: Reducer, order: Shape
) -> bool:
    """Whether this reduces rows that one kernel could hold while it computes on their results."""
    if axes != (layout.ndim - 1,) or layout.size <= SMALL or not backend.gpu_schedules:
        return False
    return (
        SHORTEST_ROW <= layout.shape[-1] <= longest_row(backend, layout.dtype.itemsize)
        and layout.ndim > 1
        and layout.strides[-1] == 1
        and order == tuple(range(layout.ndim))
        # Merging the moments of a few elements for each work-item costs more than a second pass.
        and not (reducer.finds_position or reducer.finds_moments or reducer.ordered)
        and settings.fusion
        and settings.tier != "generic"
        and not (backend.pool.shared or backend.pool.is_crowded)
    )


def _promised(backend: "Backend", root: Node, axes: Shape, reducer: Reducer, order: Shape) -> Node:
    if len(promises) >= _MAX_PROMISES:
        keep(promises[0])
    if VIEW in [node.operation for node in nodes_below(root)]:
        untangle(backend, (root,), root.layout)
    result = new_leaf(backend, dense(reducer.result, root.layout.shape[:-1]))
    run_alone = partial(_run, backend, axes, reducer, order, result.buffer)
    make(Promise(backend, root, reducer, result, run_alone))
    return result


def _positions(shape: Shape, axes: Shape) -> Layout:
    """The layout of an iota that numbers the elements of each result in C order."""
    strides, count = [0] * len(shape), 1
    for axis in reversed(axes):
        strides[axis] = count
        count *= shape[axis]
    return strided(index_dtype(count), shape, tuple(strides))
