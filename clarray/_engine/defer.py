"""Recording operations, and the bounds on how much may stay pending."""

from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import ref

from .._meta.layout import Layout
from .._meta.operations import Operation
from .._meta.settings import settings
from .._runtime.devices import lock, open_backends
from .evaluate import store
from .graph import LIGHT, VIEW, Node, live_pending, new_node, nodes_below, pending
from .promises import promises
from .reclaim import bytes_of, orphans
from .rows import keep, keep_all
from .storage import Storage, View, device_storage, device_view

if TYPE_CHECKING:
    from .._runtime.backend import Backend

MAX_NODES = 100
_MAX_PENDING = 64
_REVIEW_EVERY_VALUES = 256
# Light, but many times slower than an addition.
_DIVISIONS = frozenset(["divide", "reciprocal", "sqrt"])
_MANY_DIVISIONS = 2**22

Kind = TypeVar("Kind", bound=View)

_serials = count()


def defer(
    backend: "Backend",
    operation: Operation,
    args: tuple[Any, ...],
    layout: Layout,
    kind: type[Kind],
) -> Kind:
    """A new array of the class `kind`, whose value is pending."""
    node = record(backend, operation, args, layout)
    storage = device_storage(backend, node)
    if settings.fusion and not backend.pool.shared:
        node.owner = owner = ref(storage)
        pending.append(owner)
    else:
        replace_value(storage, node)
    array: Kind = device_view(kind, storage, layout, 0, None, True)
    return array


def replace_value(storage: Storage, node: Node) -> None:
    """Give a Storage a new pending value. Whatever reads the old one goes on reading it."""
    node.owner = owner = ref(storage)
    if settings.fusion and not (storage.backend.pool.shared and _reads_shared_memory(node)):
        # No call comes between these lines, so neither Ctrl-C nor another thread can.
        storage.value = node
        pending.append(owner)
    else:
        with lock:
            store(storage.backend, node)
            storage.value = node


def _reads_shared_memory(node: Node) -> bool:
    """Another library can write there at any time, so such a value cannot wait."""
    args = node.args  # Cython 3.3.0 miscompiles a loop over a parameter's attribute here
    return any(type(arg) is Node and arg.is_shared() for arg in args)


def record(backend: "Backend", operation: Operation, args: tuple[Any, ...], layout: Layout) -> Node:
    if len(pending) > _REVIEW_EVERY_VALUES or backend.pool.has_grown:
        _review(backend)
    oldest = serial = next(_serials)
    weight = operation.cost
    for arg in args:
        if type(arg) is Node and arg.args:
            if arg.layout.size < layout.size and _is_too_slow_to_broadcast(arg, layout.size):
                with lock:
                    store(backend, arg.args[0] if arg.operation is VIEW else arg)
                continue
            weight += arg.weight
            if arg.oldest < oldest:
                oldest = arg.oldest
    node = new_node(operation, args, layout, weight, oldest)
    # Both are upper bounds on the number of Nodes: the first is close for a tree, and the second
    # for a recurrence.
    if weight > MAX_NODES and serial - oldest > MAX_NODES:
        with lock:
            _shorten(backend, node, serial)
    return node


def _is_too_slow_to_broadcast(node: Node, size: int) -> bool:
    """Whether repeating a pending value's work for `size` elements is worse than a launch."""
    if node.weight > LIGHT:
        return True
    if size < _MANY_DIVISIONS or size < 16 * node.layout.size:
        return False
    nodes = nodes_below(node)
    # Storing what reads a promised result would keep its rows from sharing a kernel.
    is_promised = any(n.buffer is not None and n.buffer.promise for n in nodes)
    return not is_promised and any(n.operation.name in _DIVISIONS for n in nodes)


def force(storage: Storage) -> None:
    with lock:
        if (node := storage.value) is None:
            return
        store(storage.backend, node)
        if node.buffer.promise is not None:
            keep(node.buffer.promise)


def finish(storages: list[Storage]) -> None:
    """Store these values, or with none all that are pending, and wait for the devices."""
    with lock:
        # Newest first: older values that they depend on come along as extra outputs.
        for storage in storages or list(live_pending())[::-1]:
            try:
                force(storage)
            except MemoryError:
                if settings.forces_device:
                    raise
                storage.claim_for_host()
        if not storages:
            keep_all()
        for backend in open_backends():
            backend.finish()


def _shorten(backend: "Backend", root: Node, serial: int) -> None:
    """Store the older part of a graph that has grown too large.

    A cut at a value that the user has named falls at the same place in every turn of a loop, so
    the loop needs one kernel rather than one for each of its operations.
    """
    for reference in pending[: -MAX_NODES // 2 : -1]:
        storage = reference()
        if storage is None or (node := storage.value) is None or node in root.args or not node.args:
            continue
        if node.oldest == root.oldest and node.weight > MAX_NODES // 2:
            store(storage.backend, node)
            break
    args = root.args  # as in `_reads_shared_memory`
    while _weigh_again(root, serial) > MAX_NODES // 2:
        operands = (arg for arg in args if type(arg) is Node and arg.args)
        node = max(operands, key=lambda arg: arg.weight)
        store(backend, node.args[0] if node.operation is VIEW and node.args[0].args else node)


def _weigh_again(root: Node, serial: int) -> int:
    """Count the pending Nodes below `root`, and take what is stored out of their estimates."""
    nodes = [node for node in nodes_below(root) if node.args]
    for node in nodes:
        weight = node.operation.cost
        for arg in node.args:
            if type(arg) is Node and arg.args:
                weight += arg.weight
        node.weight = weight
        node.oldest = serial - len(nodes)
    return len(nodes)


def _review(backend: "Backend") -> None:
    with lock:
        live = live_pending()
        if len(live) > _MAX_PENDING:
            for storage in list(live)[: -_MAX_PENDING // 2]:
                force(storage)
        if backend.pool.has_grown:
            if any(orphans(promise.root) for promise in promises):
                keep_all()
            for storage, node in live.items():
                if bytes_of(orphans(node)) > 4 * node.layout.nbytes + 2**16:
                    force(storage)
            backend.pool.mark_reviewed()
