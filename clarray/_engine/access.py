"""The only ways to an array's buffer: `readable`, `writable`, and `update` with an operation."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from .._meta.dtypes import scalar_bytes
from .._meta.layout import Layout, dense, index_dtype, strided
from .._meta.operations import Operation, copy_as, typed
from .._meta.views import overlap, same_elements
from .._runtime.devices import lock
from .defer import record, replace_value
from .evaluate import copy_node, prepare, run, store
from .graph import Node, iota, leaf, live_pending, new_leaf, nodes_below, pending
from .plans.margins import Margins, margins_around
from .promises import promises
from .rows import keep, keep_all
from .storage import Storage, View
from .trace import Trace

if TYPE_CHECKING:
    from .._runtime.memory import Buffer

Answer = TypeVar("Answer")

# Searching for readers may pass this many unrelated Nodes before they are stored to be rid of them.
_MAX_SEARCH_DEBT = 20_000
_search_debt = 0
# Below this, the launch that copies the margins costs more than the saved pass is worth.
_MIN_RENAMED_SIZE = 2**18


def readable(view: View) -> "Buffer":
    """The buffer with the array's present value. Use it before releasing the lock."""
    storage = view._storage
    if storage.node.args:
        store(storage.backend, storage.node)
    buffer: Buffer = storage.node.buffer
    if buffer.promise is not None:
        keep(buffer.promise)
    if buffer.watch is not None:
        buffer.watch.was_read = True
    return buffer


def writable(view: View) -> "Buffer":
    """Like `readable`, once no pending value reads the buffer any more."""
    buffer = readable(view)
    view._storage.leave_host()
    _release(buffer)
    return buffer


def remembered(view: View, question: Any, work_out: Callable[[], Answer]) -> Answer:
    """The answer to a question about the array's values, kept until they change."""
    question = question, view._layout, view._offset
    with lock:
        buffer = readable(view)
        if buffer.memo is None or buffer.memo[0] != question or buffer.is_shared:
            buffer.memo = question, work_out()
        answer: Answer = buffer.memo[1]
        return answer


def table_of(view: View) -> Node:
    """The first argument of a gather, whose indices count from the array's first element."""
    with lock:
        dtype = view._layout.dtype
        node = leaf(readable(view), dense(dtype, ()), view._offset)
        node.operation, node.owner = typed("table", (), dtype), view._storage.node.owner
        return node


def wrapped(view: View, axis: int, shift: int) -> tuple[Operation, tuple[Any, ...]]:
    """The operation and arguments that roll an array by 0 < `shift` < its extent along `axis`.

    The arguments are the addresses moved back by `shift`, the index along the axis, `shift`, and
    the jump that brings the addresses of the indices below `shift` back into the array.
    """
    layout = view._layout
    operation, along, scalars = _wrapping(layout, axis, shift)
    with lock:
        moved = leaf(readable(view), layout, view._offset - shift * layout.strides[axis])
        moved.operation, moved.owner = typed("address", (), layout.dtype), view._storage.node.owner
    return operation, (moved, iota(along), *scalars)


@lru_cache(maxsize=256)
def _wrapping(layout: Layout, axis: int, shift: int) -> tuple[Operation, Layout, tuple[bytes, ...]]:
    jump = layout.strides[axis] * layout.shape[axis]
    index = index_dtype(max(abs(jump), layout.shape[axis]))
    return (
        typed("wrap", (layout.dtype, index, index, index), layout.dtype),
        strided(index, layout.shape, tuple([int(k == axis) for k in range(layout.ndim)])),
        (scalar_bytes(shift, index), scalar_bytes(jump, index)),
    )


def assign(target: View, source: Node | bytes) -> None:
    """`target[...] = source`, with a cast. The source broadcasts to the target."""
    update(target, copy_as(target._layout.dtype), (source,))


def fill_together(targets: Sequence[View], sources: tuple[Node, ...]) -> None:
    """Write parts of one shape of a new array, which nothing reads yet, in one kernel."""
    backend, part = targets[0]._storage.backend, targets[0]._layout
    layout = dense(part.dtype, part.shape)
    with lock:
        leaves = tuple([leaf(readable(view), view._layout, view._offset) for view in targets])
        roots = tuple([copy_node(source, layout) for source in sources])
        run(backend, prepare(backend, roots, layout), leaves, sources)


def update(target: View, operation: Operation, args: tuple[Any, ...]) -> None:
    """Make the operation's result, which has the target's dtype, the target's value."""
    storage, layout = target._storage, target._layout
    whole, pool = storage.node.layout, storage.backend.pool
    storage.leave_host()
    may_move = not ((pool.shared or pool.is_crowded) and _must_stay(storage))
    if may_move and not target._offset and (layout is whole or _is_all_of(layout, whole)):
        replace_value(storage, record(storage.backend, operation, args, whole))
    elif layout.size:
        _write(target, record(storage.backend, operation, args, dense(layout.dtype, layout.shape)))


def _must_stay(storage: Storage) -> bool:
    """Whether another library holds the Storage's buffer, or a second one would not fit."""
    with lock:
        node = storage.node
        return node.is_shared() or not storage.backend.pool.has_room_for(node.layout.nbytes)


def _is_all_of(part: Layout, whole: Layout) -> bool:
    return part.shape == whole.shape and part.dtype == whole.dtype and same_elements(part, whole)


def _write(target: View, root: Node) -> None:
    storage, layout, backend = target._storage, target._layout, target._storage.backend
    with lock:
        buffer = readable(target)
        trace = prepare(backend, (root,), layout)
        destination = leaf(buffer, layout, target._offset)
        margins = None
        if layout.size >= _MIN_RENAMED_SIZE and not _must_stay(storage):
            margins = margins_around(storage.node.layout, layout, target._offset)
        if margins and (_reads_elsewhere(trace, destination) or _readers_of(buffer)):
            _write_to_new_buffer(storage, trace, destination, margins)
            return
        if _release(buffer):
            trace = prepare(backend, (root,), layout)
        if _reads_elsewhere(trace, destination):
            temporary = new_leaf(backend, root.layout)
            run(backend, trace, (temporary,), root.args)
            trace = Trace((copy_node(temporary, root.layout),))
        run(backend, trace, (destination,), root.args)


def _release(buffer: "Buffer") -> bool:
    """Make the buffer free to change. Tells whether that took storing any pending value."""
    buffer.memo = None
    if had_promises := bool(promises):
        keep_all()
    readers = _readers_of(buffer)
    for storage, node in reversed(readers):
        store(storage.backend, node)
    return had_promises or bool(readers)


def _readers_of(buffer: "Buffer") -> list[tuple[Storage, Node]]:
    """The values to store before the buffer changes."""
    global _search_debt
    if not pending:
        return []
    live = live_pending()
    nodes: dict[Node, None] = {}
    for node in live.values():
        nodes_below(node, nodes)
    if reading := {node for node in nodes if node.buffer is buffer}:
        for node in nodes:
            if not reading.isdisjoint(node.args):
                reading.add(node)
    _search_debt += max(0, len(nodes) - len(reading) - 64)
    if _search_debt > _MAX_SEARCH_DEBT:
        _search_debt = 0
        return list(live.items())
    return [(storage, node) for storage, node in live.items() if node in reading]


def _reads_elsewhere(trace: Trace, target: Node) -> bool:
    """Whether computing one element may read what is written for another."""
    for node in trace.leaves:
        if node.buffer is not target.buffer:
            continue
        if node.operation.name != "load":
            return True
        if node.offset == target.offset and same_elements(node.layout, target.layout):
            continue
        if overlap(node.layout, node.offset, target.layout, target.offset):
            return True
    return False


def _write_to_new_buffer(storage: Storage, trace: Trace, old: Node, margins: Margins) -> None:
    """A stencil update in one pass: readers keep the old buffer, and the array gets a new one."""
    backend = storage.backend
    new = new_leaf(backend, storage.node.layout)
    # The margins come last: the host prepares their launch while the long kernel runs.
    run(backend, trace, (leaf(new.buffer, old.layout, old.offset),), trace.nodes[-1].args)
    margins.copy(backend, old.buffer, new.buffer)
    new.owner = storage.node.owner
    storage.value = new
