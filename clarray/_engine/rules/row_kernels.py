"""Fulfilling promises: those over one shape in one kernel, with a value that reads them."""

from typing import TYPE_CHECKING

from ..._codegen.body import Step
from ..._meta.layout import Layout, broadcast_strides
from ..._meta.operations import copy_as, typed
from ..._runtime.limits import replanned
from ..graph import Node
from ..plans.common import describe
from ..plans.whole_rows import plan_rows
from ..state import state
from ..thresholds import thresholds
from ..trace import Trace
from .extra_outputs import extra_outputs, mark_stored
from .promises import Promise

if TYPE_CHECKING:
    from ..._runtime.backend import Backend
    from ..._runtime.buffer import Buffer


def fulfil(buffer: "Buffer") -> None:
    """If the buffer is promised, run its reduction, and with it the others over the same shape."""
    promise = state.promises.get(buffer)
    if promise is None or run_rows(promise.backend, promise.root.layout):
        return
    while buffer in state.promises:
        oldest = next(iter(state.promises.values()))
        oldest.run_alone(oldest.root)
        state.promises.pop(oldest.result.buffer, None)


def fulfil_all() -> None:
    while state.promises:
        fulfil(next(reversed(state.promises)))


@replanned
def run_rows(
    backend: "Backend", domain: Layout, value: Node | None = None, target: Node | None = None
) -> bool:
    """If one kernel can, fulfil the promises over the domain and write `value` to `target`."""
    promises = state.promises.values()
    group = [x for x in promises if x.root.layout.shape == domain.shape and x.backend is backend]
    roots = tuple([promise.root for promise in group] + ([value] if value else []))
    if len(roots) < 2 or domain.strides[-1] != 1:
        return False
    trace = Trace(roots)
    steps = _with_reductions(trace, group, domain.ndim)
    if steps is None or len(steps) > thresholds.row_kernel_steps or not trace.fits(backend, domain):
        return False
    reducers = tuple([(root, x.reducer) for root, x in zip(trace.roots, group, strict=False)])
    leaves = [node for node in trace.leaves if node not in trace.promised]
    operands = tuple([promise.root.args[0] for promise in group])
    extras = extra_outputs(backend, trace, domain, () if value else operands)
    outputs = {**extras, trace.roots[-1]: target} if target else extras
    nodes = [*leaves, *outputs.values()]
    plan = plan_rows(backend, steps, reducers, tuple(outputs), describe(nodes), domain.shape)
    if plan is None:
        return False
    plan.run(backend, nodes, trace.scalars, tuple([promise.result.buffer for promise in group]))
    for promise in group:
        state.promises.pop(promise.result.buffer, None)
    mark_stored(trace, extras)
    return True


def _with_reductions(trace: Trace, group: list[Promise], ndim: int) -> tuple[Step, ...] | None:
    """The steps, in which each promised leaf takes its reduction's value from within the kernel.

    None if some row reads another's result, or that of a reduction outside the group.
    """
    steps = list(trace.steps)
    for root, promise in zip(trace.roots, group, strict=False):
        reducer = promise.reducer
        steps[root] = (typed("total", (reducer.accumulator,), reducer.result), *steps[root][1:])
    for node in trace.promised:
        promise = state.promises[node.buffer]
        result = promise.result.layout
        if promise not in group or node.operation is not promise.result.operation or node.offset:
            return None
        if broadcast_strides(node.layout, ndim) != (*broadcast_strides(result, ndim - 1), 0):
            return None
        steps[trace.nodes.index(node)] = (copy_as(result.dtype), trace.roots[group.index(promise)])
    return tuple(steps)
