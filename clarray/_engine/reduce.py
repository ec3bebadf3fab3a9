"""Reductions, which absorb their pending operand. They run at once, unless they can be promised."""

from functools import partial
from typing import TYPE_CHECKING

from .._meta.layout import Layout, Shape, dense, index_dtype, strided
from .._meta.reducers import Reducer
from .._meta.settings import settings
from .._runtime.devices import lock
from .._runtime.limits import GroupTooLarge, replanned
from .evaluate import copy_node, prepare, store, untangle
from .graph import Node, Storage, View, iota, new_leaf, node_of, storage_of
from .keeping import mark_stored, values_to_keep
from .plans.common import SMALL
from .plans.reduction import run_reduction
from .plans.rows import SHORTEST_ROW, longest_row
from .plans.tiers import is_cold
from .promises import Promise, make, promises
from .rows import keep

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
        root = copy_node(node_of(view), dense(reducer.accumulator, layout.shape))
        if _may_wait(backend, layout, axes, reducer, order):
            return storage_of(_promised(backend, root, axes, reducer, order), backend)
        return storage_of(_run(backend, axes, reducer, order, None, root), backend)


def _run(
    backend: "Backend",
    axes: Shape,
    reducer: Reducer,
    order: Shape,
    result: "Buffer | None",
    root: Node,
) -> Node:
    (operand,), layout = root.args, root.layout
    roots: tuple[Node, ...] = (root,)
    if reducer.finds_position:
        roots += (iota(_positions(layout.shape, axes)),)
    trace = prepare(backend, roots, layout)
    # Only small reductions add in the same order on both tiers.
    is_small = layout.size <= SMALL or settings.tier is not None
    cold = is_small and is_cold(backend, trace.steps, layout.size)
    if cold and operand.args:
        store(backend, operand)
        trace = prepare(backend, roots, layout)
    kept = values_to_keep(backend, trace, layout, (operand,))
    task = backend, trace, kept, reducer, layout.shape, axes, order, cold, result
    try:
        node = run_reduction(*task)
    except GroupTooLarge:
        node = replanned(run_reduction)(*task)
    mark_stored(trace, kept)
    return node


def _may_wait(
    backend: "Backend", layout: Layout, axes: Shape, reducer: Reducer, order: Shape
) -> bool:
    """Whether this reduces rows that one kernel could hold while it computes on their results."""
    if axes != (layout.ndim - 1,) or layout.size <= SMALL or not backend.gpu_schedules:
        return False
    return (
        SHORTEST_ROW <= layout.shape[-1] <= longest_row(backend, layout.dtype.itemsize)
        and layout.strides[-1] == 1
        and layout.ndim > 1
        and order == tuple(range(layout.ndim))
        and not (reducer.finds_position or reducer.ordered)
        and settings.fusion
        and settings.tier != "generic"
        and not (backend.pool.shared or backend.pool.is_crowded)
    )


def _promised(backend: "Backend", root: Node, axes: Shape, reducer: Reducer, order: Shape) -> Node:
    if len(promises) >= _MAX_PROMISES:
        keep(promises[0])
    if root.args[0].args:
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
