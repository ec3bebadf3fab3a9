"""Turning pending values into kernel launches. Callers hold the lock."""

import time
from typing import TYPE_CHECKING

from .._meta.layout import Layout
from .._runtime.jobs import StillBuilding
from .._runtime.limits import GroupTooLarge, replanned
from .graph import Node, new_leaf
from .plans.fused import run_fused
from .plans.generic import run_generic
from .rules.extra_outputs import extra_outputs, mark_stored
from .rules.row_kernels import fulfil, run_rows
from .rules.tiers import is_cold
from .rules.view_pushdown import pushed, should_push
from .trace import Trace

if TYPE_CHECKING:
    from .._runtime.backend import Backend


def store(backend: "Backend", node: Node) -> None:
    """Compute a pending Node, and make it a leaf."""
    if not node.args:
        return
    layout = node.layout
    target = new_leaf(backend, layout)
    if layout.size:
        trace = untangle(backend, (node,), layout)
        if trace.promised:
            if run_rows(backend, layout, node, target):
                node.become_leaf(target.buffer)
                return
            trace = prepare(backend, (node,), layout)
        if not node.args:  # a promise that was fulfilled on the way has stored it
            return
        run(backend, trace, (target,))
    node.become_leaf(target.buffer)


def run(
    backend: "Backend", trace: Trace, targets: tuple[Node, ...], transient: tuple[Node, ...] = ()
) -> None:
    """Write each of the trace's roots to its leaf, along with any extra outputs."""
    domain = targets[0].layout
    extras = extra_outputs(backend, trace, domain, transient)
    outputs = extras.copy()
    for position, root in enumerate(trace.roots):
        outputs[root] = targets[position]
    if is_cold(backend, trace.structure, domain.size) or not _try_fused(backend, trace, outputs):
        try:
            run_generic(backend, trace, outputs)
        except MemoryError:  # a fused kernel needs no temporaries
            while not _try_fused(backend, trace, outputs):
                time.sleep(0.01)
    if extras:
        mark_stored(trace, extras)


def _try_fused(backend: "Backend", trace: Trace, outputs: dict[int, Node]) -> bool:
    try:
        try:
            run_fused(backend, trace, outputs)
        except GroupTooLarge:  # the wrapper stays off the usual path, where microseconds count
            replanned(run_fused)(backend, trace, outputs)
    except StillBuilding:
        return False
    return True


def prepare(backend: "Backend", roots: tuple[Node, ...], domain: Layout) -> Trace:
    """The trace of `roots`, after storing whatever cannot be a part of their kernel."""
    while True:
        trace = untangle(backend, roots, domain)
        if not trace.promised:
            return trace
        fulfil(trace.promised[0].buffer)


def untangle(backend: "Backend", roots: tuple[Node, ...], domain: Layout) -> Trace:
    """Like `prepare`, but leaves may still be promised."""
    while True:
        trace = Trace(roots)
        if trace.views:
            _resolve_views(backend, trace, domain.size)
        elif not trace.fits(backend, domain) and (part := _part_to_split_off(trace)):
            store(backend, part)
        else:
            return trace


def _resolve_views(backend: "Backend", trace: Trace, domain_size: int) -> None:
    """Either store each viewed value, or replace its views with graphs of their own."""
    by_base: dict[Node, dict[tuple[Layout, int], list[Node]]] = {}
    for view in trace.views:
        by_base.setdefault(view.args[0], {}).setdefault((view.layout, view.offset), []).append(view)
    direct = set(trace.nodes)
    for base, views in by_base.items():
        if base.args and not should_push(base, len(views), domain_size, base in direct):
            store(backend, base)
    for base, views in by_base.items():
        if not base.args:
            continue
        graphs = [graph for view in views if (graph := pushed(base, *view))]
        if len(graphs) < len(views):
            store(backend, base)
            continue
        base.computed = True
        for graph, equal_views in zip(graphs, views.values(), strict=True):
            for view in equal_views:
                view.operation, view.args, view.layout = graph.operation, graph.args, graph.layout
                view.offset = 0


def _part_to_split_off(trace: Trace) -> Node | None:
    """About half of the trace."""
    below: list[int] = []  # as a set of bits, the steps that each step depends on
    for number, step in enumerate(trace.steps):
        below.append(1 << number)
        for argument in step[1:]:
            below[number] |= below[argument] if argument >= 0 else 0
    inner = [k for k, step in enumerate(trace.steps) if len(step) > 1 and k not in trace.roots]
    middle = min(inner, key=lambda k: abs(2 * below[k].bit_count() - len(below)), default=None)
    return None if middle is None else trace.nodes[middle]
