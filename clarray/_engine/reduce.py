"""Reductions, which run at once and absorb their pending operand."""

from .._meta.layout import Layout, Shape, dense, index_dtype, strided
from .._meta.reducers import Reducer
from .._meta.settings import settings
from .._runtime.devices import lock
from .._runtime.limits import GroupTooLarge, replanned
from .evaluate import copy_node, prepare, store
from .graph import Node, Storage, View, iota, node_of, storage_of
from .keeping import mark_stored, values_to_keep
from .plans.common import SMALL
from .plans.reduction import run_reduction
from .plans.tiers import is_cold


def reduce(view: View, axes: Shape, reducer: Reducer, order: Shape) -> Storage:
    """Reduce a non-empty array over the sorted `axes`, walking its axes in `order`, slowest first.

    The result keeps the order of the remaining axes.
    """
    backend, layout = view._storage.backend, view._layout
    with lock:
        operand = node_of(view)
        roots: tuple[Node, ...] = (copy_node(operand, dense(reducer.accumulator, layout.shape)),)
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
        task = backend, trace, kept, reducer, layout.shape, axes, order, cold
        try:
            result = run_reduction(*task)
        except GroupTooLarge:
            result = replanned(run_reduction)(*task)
        mark_stored(trace, kept)
    return storage_of(result, backend)


def _positions(shape: Shape, axes: Shape) -> Layout:
    """The layout of an iota that numbers the elements of each result in C order."""
    strides, count = [0] * len(shape), 1
    for axis in reversed(axes):
        strides[axis] = count
        count *= shape[axis]
    return strided(index_dtype(count), shape, tuple(strides))
