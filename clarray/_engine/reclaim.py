"""Freeing the buffers that only pending values keep alive, when an allocation has failed."""

import contextlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any
from weakref import ref

from .._runtime.limits import memory_remedies
from .evaluate import store
from .graph import Node, live_pending, new_node, nodes_below
from .state import state

if TYPE_CHECKING:
    from .._runtime.memory import Buffer, Pool


def orphans(root: Node) -> set["Buffer"]:
    """The buffers that `root` reads and that no array has any more."""
    return {n.buffer for n in nodes_below(root) if n.buffer is not None and n.is_orphan()}


def bytes_of(buffers: Iterable["Buffer"]) -> int:
    return sum(buffer.nbytes for buffer in buffers)


def _store_values_that_pin_memory(pool: "Pool") -> None:
    for promise in list(state.promises.values()):
        try:
            promise.run_alone(_copied(promise.root, {}))
        except MemoryError:
            return
        state.promises.pop(promise.result.buffer, None)
    for storage in sorted(_worth_storing(pool), key=lambda storage: storage.layout.nbytes):
        with contextlib.suppress(MemoryError):
            _store_a_copy(storage)


def _worth_storing(pool: "Pool") -> set[Any]:
    """Each orphan's readers, if together they take less memory than storing them would free."""
    readers: dict[Buffer, set[Any]] = {}
    for storage, node in live_pending().items():
        if storage.backend.pool is pool:
            for buffer in orphans(node):
                readers.setdefault(buffer, set()).add(storage)
    chosen: set[Any] = set()
    for group in readers.values():
        freed = bytes_of(buffer for buffer, others in readers.items() if others <= group)
        if freed > sum(storage.layout.nbytes for storage in group):
            chosen |= group
    return chosen


def _store_a_copy(storage: Any) -> None:
    """The failed allocation may be for a kernel under way, whose Nodes must not change."""
    node = storage.value
    twin = _copied(node, {})
    store(storage.backend, twin)
    twin.owner = ref(storage)
    if storage.value is node:  # unless another thread has updated it
        storage.value = twin


def _copied(node: Node, copies: dict[Node, Node]) -> Node:
    if node.args and node not in copies:
        args = tuple([_copied(x, copies) if type(x) is Node else x for x in node.args])
        twin = copies[node] = new_node(node.operation, args, node.layout, node.weight, node.oldest)
        twin.offset, twin.computed = node.offset, node.computed
    return copies.get(node, node)


memory_remedies.append(_store_values_that_pin_memory)
