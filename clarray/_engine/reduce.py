"""Reductions, which absorb their pending operand. They run at once, unless they can be promised."""

from functools import partial
from typing import TYPE_CHECKING

from .._meta.layout import Layout, Shape, dense, index_dtype, strided
from .._meta.reducers import Reducer
from .._meta.settings import settings
from .._runtime.devices import lock
from .._runtime.limits import replanned
from .access import node_of
from .evaluate import prepare, store, untangle
from .graph import VIEW, Node, copy_node, iota, new_leaf, nodes_below
from .plans.reduction import plan_reduction
from .rules.extra_outputs import extra_outputs, mark_stored
from .rules.promises import Promise, may_promise
from .rules.row_kernels import fulfil
from .rules.tiers import is_cold
from .state import state
from .storage import Storage, View, device_storage
from .thresholds import thresholds

if TYPE_CHECKING:
    from .._runtime.backend import Backend
    from .._runtime.buffer import Buffer


def reduce(view: View, axes: Shape, reducer: Reducer, order: Shape) -> Storage:
    """Reduce a non-empty array over the sorted `axes`, walking its axes in `order`, slowest first.

    The result keeps the order of the remaining axes.
    """
    backend, layout = view._storage.backend, view._layout
    with lock:
        root = copy_node(node_of(view), dense(reducer.accumulator, layout.shape))
        if thresholds.promises and may_promise(backend, layout, axes, reducer, order):
            return device_storage(backend, _promised(backend, root, axes, reducer, order))
        return device_storage(backend, _run(backend, axes, reducer, order, None, root))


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
    is_small = layout.size <= thresholds.small or settings.tier is not None
    cold = is_small and is_cold(backend, trace.structure, layout.size)
    if cold and operand.args:
        store(backend, operand)
        trace = prepare(backend, roots, layout)
    extras = extra_outputs(backend, trace, layout, (operand,))
    plan = plan_reduction(backend, trace, extras, reducer, layout.shape, axes, order, cold)
    node = plan.run(backend, [*trace.leaves, *extras.values()], trace.scalars, result)
    mark_stored(trace, extras)
    return node


def _promised(backend: "Backend", root: Node, axes: Shape, reducer: Reducer, order: Shape) -> Node:
    if len(state.promises) >= thresholds.promises:
        fulfil(next(iter(state.promises)))
    if VIEW in [node.operation for node in nodes_below(root)]:
        untangle(backend, (root,), root.layout)
    result = new_leaf(backend, dense(reducer.result, root.layout.shape[:-1]))
    run_alone = partial(_run, backend, axes, reducer, order, result.buffer)
    state.promises[result.buffer] = Promise(backend, root, reducer, result, run_alone)
    return result


def _positions(shape: Shape, axes: Shape) -> Layout:
    """The layout of an iota that numbers the elements of each result in C order."""
    strides, count = [0] * len(shape), 1
    for axis in reversed(axes):
        strides[axis] = count
        count *= shape[axis]
    return strided(index_dtype(count), shape, tuple(strides))
