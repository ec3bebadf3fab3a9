"""No element changes while a live pending value reads it. Callers hold the lock."""

from typing import Any

from .._meta.views import may_overlap
from .evaluate import store
from .graph import Node, live_pending, original_of
from .rules.row_kernels import fulfil_all
from .state import state
from .thresholds import thresholds

# A search may pass this many unrelated Nodes for free.
_SHORT_SEARCH = 64


def release(target: Node) -> bool:
    """Make a leaf's elements free to change. Tells whether that took storing any pending value."""
    has_stored = bool(state.promises)
    if has_stored:
        fulfil_all()
    while readers := readers_of(target):
        has_stored = True
        # After `old = u.copy()`, what is made of `old` reads the elements only through it.
        copies = {key: node for key, node in readers.items() if original_of(node) is not node}
        readers = copies or readers
        # Larger values may read the elements only through the smallest, as an outer product does.
        smallest = min([node.layout.size for node in readers.values()])
        # Newest first: older values that they depend on come along as extra outputs.
        for storage, node in reversed(readers.items()):
            if node.layout.size == smallest:
                store(storage.backend, node)
    if state.search_debt > thresholds.search_debt:
        state.search_debt, has_stored = 0, True
        for storage, node in reversed(live_pending().items()):
            store(storage.backend, node)
    return has_stored


def readers_of(target: Node) -> dict[Any, Node]:
    """The Storages, with their values, that must be stored before the leaf's elements change."""
    readers: dict[Any, Node] = {}
    if not state.pending:
        return readers
    verdicts: dict[Node, bool] = {}
    for storage, node in live_pending().items():
        if _reads(node, target, verdicts):
            readers[storage] = node
    if len(verdicts) > _SHORT_SEARCH:
        state.search_debt += max(0, list(verdicts.values()).count(False) - _SHORT_SEARCH)
    return readers


def touches(source: Node, target: Node) -> bool:
    """Whether a Node without arguments may read any element of the leaf `target`."""
    if source.buffer is not target.buffer:
        return False
    if source.operation.name != "load":
        return True
    return may_overlap(source.layout, source.offset, target.layout, target.offset)


def _reads(node: Node, target: Node, verdicts: dict[Node, bool]) -> bool:
    args = node.args
    if not args:
        return touches(node, target)
    verdict = verdicts.get(node)
    if verdict is None:
        verdict = False
        for arg in args:
            if type(arg) is Node and _reads(arg, target, verdicts):
                verdict = True
                break
        verdicts[node] = verdict
    return verdict
