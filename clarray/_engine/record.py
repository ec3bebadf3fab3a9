"""Recording operations as Nodes, within the bounds on how much may stay pending."""

from typing import TYPE_CHECKING, Any
from weakref import ref

from .._meta.layout import Layout
from .._meta.operations import Operation
from .._meta.settings import settings
from .._runtime.devices import lock
from .evaluate import store
from .graph import VIEW, Node, live_pending, new_node
from .reclaim import bytes_of, orphans
from .rules.broadcasts import is_too_slow_to_broadcast
from .rules.long_graphs import cuts
from .rules.row_kernels import fulfil, fulfil_all
from .rules.selections import unresolved
from .state import state
from .thresholds import thresholds

if TYPE_CHECKING:
    from .._runtime.backend import Backend


def record(backend: "Backend", operation: Operation, args: tuple[Any, ...], layout: Layout) -> Node:
    if len(state.pending) > thresholds.pending_list or backend.pool.has_grown:
        _review(backend)
    oldest = serial = state.serial = state.serial + 1
    weight: float = operation.cost
    for arg in args:
        if type(arg) is not Node:
            continue
        below = arg
        if not below.args:
            continue
        if below.layout.size < layout.size and is_too_slow_to_broadcast(below, layout.size):
            with lock:
                store(backend, below.args[0] if below.operation is VIEW else below)
        else:
            weight += below.weight
            oldest = min(oldest, below.oldest)
    node = new_node(operation, args, layout, weight, oldest)
    # Both are upper bounds on the number of Nodes: the first is close for a tree, and the second
    # for a recurrence.
    if weight > thresholds.graph_nodes and serial - oldest > thresholds.graph_nodes:
        with lock:
            for part in cuts(node, serial):
                store(backend, part)
    return node


def replace_value(storage: Any, node: Node) -> None:
    """Give a Storage a new pending value. Whatever reads the old one goes on reading it."""
    node.owner = owner = ref(storage)
    if settings.fusion and not (storage.backend.pool.shared and _reads_shared_memory(node)):
        # No call comes between these lines, so neither Ctrl-C nor another thread can.
        storage.value = node
        state.pending.append(owner)
    else:
        with lock:
            store(storage.backend, node)
            storage.value = node


def _reads_shared_memory(node: Node) -> bool:
    """Another library can write there at any time, so such a value cannot wait."""
    return any(type(arg) is Node and arg.is_shared() for arg in node.args)


def force(storage: Any) -> None:
    """Compute a Storage's value now, if it has one on its device."""
    with lock:
        storage.resolve()
        if (node := storage.value) is not None:
            store(storage.backend, node)
            fulfil(node.buffer)


def _review(backend: "Backend") -> None:
    with lock:
        live = live_pending()
        if len(live) > thresholds.pending_values:
            for storage in list(live)[: -thresholds.pending_values // 2]:
                force(storage)
        if backend.pool.has_grown:
            if any(orphans(promise.root) for promise in state.promises.values()):
                fulfil_all()
            for storage, node in live.items():
                if bytes_of(orphans(node)) > 4 * node.layout.nbytes + 2**16:
                    force(storage)
            backend.pool.mark_reviewed()
            for storage in unresolved():
                if storage.selection is not None and storage.selection.pins_memory():
                    storage.resolve()
