"""The only ways to an array's buffer: `readable`, `writable`, and `write` for a pending value."""

from typing import TYPE_CHECKING

from .._meta.layout import Layout, dense, strided
from .._meta.operations import typed
from .._meta.views import overlap, same_elements
from .._runtime.devices import lock
from .defer import record, replace_value
from .evaluate import copy_node, prepare, run, store
from .graph import Node, Storage, View, leaf, live_pending, new_leaf, nodes_below, pending
from .trace import Trace

if TYPE_CHECKING:
    from .._runtime.memory import Buffer

# Searching for readers may pass this many unrelated Nodes before they are stored to be rid of them.
_MAX_SEARCH_DEBT = 20_000
_search_debt = 0
# Below this, copying the margins costs more launches than the saved pass is worth.
_MIN_RENAMED_SIZE = 2**18


def readable(view: View) -> "Buffer":
    """The buffer with the array's present value. Use it before releasing the lock."""
    storage = view._storage
    store(storage.backend, storage.node)
    buffer: Buffer = storage.node.buffer
    return buffer


def writable(view: View) -> "Buffer":
    """Like `readable`, once no pending value reads the buffer any more."""
    buffer = readable(view)
    _store_all(_readers_of(buffer))
    return buffer


def table_of(view: View) -> Node:
    """The first argument of a gather, whose indices count from the array's first element."""
    with lock:
        dtype = view._layout.dtype
        node = leaf(readable(view), dense(dtype, ()), view._offset)
        node.operation, node.owner = typed("table", (), dtype), view._storage.node.owner
        return node


def covers_storage(view: View) -> bool:
    layout, whole = view._layout, view._storage.node.layout
    return not view._offset and (
        layout is whole
        or (
            layout.dtype == whole.dtype
            and layout.shape == whole.shape
            and same_elements(layout, whole)
        )
    )


def assign(target: View, source: Node | bytes) -> None:
    """`target[...] = source`, with a cast. The source broadcasts to the target."""
    storage, layout = target._storage, target._layout
    if covers_storage(target):
        whole = storage.node.layout
        operation = copy_node(source, whole).operation
        replace_value(storage, record(storage.backend, operation, (source,), whole))
    else:
        write(target, copy_node(source, dense(layout.dtype, layout.shape)))


def write(target: View, root: Node) -> None:
    """Compute `root`, a new Node of the target's shape and dtype, into the target's memory."""
    if not target._layout.size:
        return
    storage, layout, backend = target._storage, target._layout, target._storage.backend
    with lock:
        buffer = readable(target)
        trace = prepare(backend, (root,), layout)
        destination = leaf(buffer, layout, target._offset)
        readers = _readers_of(buffer)
        if readers or _reads_elsewhere(trace, destination):
            if (margins := _margins(storage.node.layout, layout, target._offset)) is not None:
                _write_to_new_buffer(storage, trace, destination, margins)
                return
            _store_all(readers)
            trace = prepare(backend, (root,), layout)
            if _reads_elsewhere(trace, destination):
                temporary = new_leaf(backend, root.layout)
                run(backend, trace, temporary, root.args)
                trace = Trace((copy_node(temporary, root.layout),))
        run(backend, trace, destination, root.args)


def _store_all(storages: list[Storage]) -> None:
    for storage in reversed(storages):
        store(storage.backend, storage.node)


def _readers_of(buffer: "Buffer") -> list[Storage]:
    """The Storages to store before the buffer changes."""
    global _search_debt
    if not pending:
        return []
    live = live_pending()
    nodes: dict[Node, None] = {}
    for storage in live:
        nodes_below(storage.node, nodes)
    reading: set[Node] = set()
    for node in nodes:
        if node.buffer is buffer or not reading.isdisjoint(node.args):
            reading.add(node)
    _search_debt += max(0, len(nodes) - len(reading) - 64)
    if _search_debt > _MAX_SEARCH_DEBT:
        _search_debt = 0
        return live
    return [storage for storage in live if storage.node in reading]


def _reads_elsewhere(trace: Trace, target: Node) -> bool:
    """Whether computing one element may read what is written for another."""
    for node in trace.leaves:
        if node.buffer is not target.buffer:
            continue
        if node.operation.name == "table":
            return True
        if node.offset == target.offset and same_elements(node.layout, target.layout):
            continue
        if overlap(node.layout, node.offset, target.layout, target.offset):
            return True
    return False


def _margins(whole: Layout, box: Layout, offset: int) -> list[tuple[Layout, int]] | None:
    """The slabs of `whole` around `box`, if that is a large box that takes up most of it."""
    if box.size < _MIN_RENAMED_SIZE or 2 * box.size < whole.size:
        return None
    if box.dtype != whole.dtype or box.strides != whole.strides:
        return None
    slabs = []
    shape, corner = list(whole.shape), 0
    for axis in whole.axis_order():
        extent, stride = whole.shape[axis], whole.strides[axis]
        start = offset // stride % extent
        end = start + box.shape[axis]
        if end > extent:
            return None
        for first, last in ((0, start), (end, extent)):
            if last > first:
                shape[axis] = last - first
                slab = strided(whole.dtype, tuple(shape), whole.strides)
                slabs.append((slab, corner + first * stride))
        shape[axis], corner = box.shape[axis], corner + start * stride
    return slabs


def _write_to_new_buffer(
    storage: Storage, trace: Trace, old: Node, margins: list[tuple[Layout, int]]
) -> None:
    """A stencil update in one pass: readers keep the old buffer, and the array gets a new one."""
    backend = storage.backend
    new = new_leaf(backend, storage.node.layout)
    run(backend, trace, leaf(new.buffer, old.layout, old.offset), trace.nodes[-1].args)
    for layout, offset in margins:
        copy = copy_node(leaf(old.buffer, layout, offset), layout)
        run(backend, Trace((copy,)), leaf(new.buffer, layout, offset))
    new.owner = storage.node.owner
    storage.node = new
