"""Which of the values that the user still holds become extra outputs of a kernel."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from .._meta.layout import Layout
from .graph import Node, new_leaf, nobody, worth_storing
from .storage import Storage
from .trace import Trace

if TYPE_CHECKING:
    from .._runtime.backend import Backend

# Leaving an output out takes another build, which only this much saved memory traffic repays.
_MIN_WATCHED_SIZE = 2**18
_WASTED_TIMES = 6
_MAX_WATCHES = 4096


class Watch:
    """What has become of one extra output of one kernel, over all its runs.

    A loop that names a temporary looks as if it needed it. Only its history shows that it does not.
    """

    __slots__ = ("was_read", "wasted", "owner")

    def __init__(self) -> None:
        self.was_read = False
        self.wasted = 0
        self.owner: Callable[[], Storage | None] = nobody  # of the latest output

    def expects_waste(self) -> bool:
        if self.owner is not nobody:
            storage = self.owner()
            buffer = storage and storage.value and storage.value.buffer
            self.wasted += not buffer or buffer.watch is not self
            self.owner = nobody
        return self.wasted >= _WASTED_TIMES and not self.was_read


_watches: dict[object, Watch] = {}


def values_to_keep(
    backend: "Backend", trace: Trace, domain: Layout, transient: tuple[Node, ...]
) -> dict[int, Node]:
    """New leaves for the steps that become extra outputs.

    The `transient` Nodes look held only because a caller's frame has them. They are stored once
    they, or a part of them, turn out to be used a second time.
    """
    kept = {}
    for number in trace.held:
        node = trace.nodes[number]
        if number in trace.roots or node.layout.size != domain.size:
            continue
        if node in transient and not trace.repeats_work:
            node.computed = True
            continue
        if not worth_storing(node):
            continue
        watch = _watch_of(trace, number) if domain.size >= _MIN_WATCHED_SIZE else None
        if watch and watch.expects_waste() and not node.computed:
            node.computed = True
            continue
        try:
            kept[number] = new_leaf(backend, node.layout)
        except MemoryError:  # these values can stay pending
            break
        if watch:
            kept[number].buffer.watch, watch.owner = watch, node.owner
    return kept


def mark_stored(trace: Trace, kept: dict[int, Node]) -> None:
    for number, target in kept.items():
        trace.nodes[number].become_leaf(target.buffer)


def _watch_of(trace: Trace, number: int) -> Watch:
    key = trace.steps, number
    if (watch := _watches.get(key)) is None:
        if len(_watches) >= _MAX_WATCHES:
            _watches.clear()
        watch = _watches[key] = Watch()
    return watch
