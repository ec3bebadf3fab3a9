"""A value that the user still holds is stored by the kernel that computes it anyway."""

from typing import TYPE_CHECKING

from ..._meta.layout import Layout
from ..graph import Node, new_leaf, worth_storing
from ..thresholds import thresholds
from ..trace import Trace
from .unread_outputs import watch_of

if TYPE_CHECKING:
    from ..._runtime.backend import Backend


def extra_outputs(
    backend: "Backend", trace: Trace, domain: Layout, transient: tuple[Node, ...]
) -> dict[int, Node]:
    """New leaves for the steps that are worth storing on the way.

    The `transient` Nodes look held only because a caller's frame has them. They are stored once
    they, or a part of them, turn out to be used a second time.
    """
    extras = {}
    for number in trace.held:
        node = trace.nodes[number]
        if number in trace.roots or node.layout.size != domain.size:
            continue
        if node in transient and not trace.repeats_work:
            node.computed = True
            continue
        if domain.size < thresholds.extra_output_size or not worth_storing(node):
            continue
        watch = watch_of(trace.structure, number, domain.size)
        if watch is not None and watch.expects_waste() and not node.computed:
            node.computed = True
            continue
        try:
            extras[number] = new_leaf(backend, node.layout)
        except MemoryError:  # these values can stay pending
            break
        extras[number].watch = watch
    return extras


def mark_stored(trace: Trace, extras: dict[int, Node]) -> None:
    for number, target in extras.items():
        node = trace.nodes[number]
        node.become_leaf(target.buffer)
        if target.watch is not None:
            target.watch.follow(node)
