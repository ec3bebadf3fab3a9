"""Giving an array, or a part of one, the value of an operation."""

from typing import Any

from .._meta.layout import Layout, dense
from .._meta.operations import Operation, copy_as
from .._meta.views import same_elements
from .._runtime.devices import lock
from .access import stored_node
from .evaluate import prepare, run
from .graph import Node, copy_node, leaf, new_leaf
from .readers import readers_of, release, touches
from .record import record, replace_value
from .rules.stencils import margins_to_copy, write_to_new_buffer
from .state import state
from .storage import Storage, View
from .trace import Trace


def assign(target: View, source: Node | bytes) -> None:
    """`target[...] = source`, with a cast. The source broadcasts to the target."""
    update(target, copy_as(target._present_layout().dtype), (source,))


def update(target: View, operation: Operation, args: tuple[Any, ...]) -> None:
    """Make the operation's result, which has the target's dtype, the target's value."""
    storage, layout = target._storage, target._present_layout()
    node = storage.present_node()
    whole, backend = node.layout, storage._backend
    storage.leave_host()
    if not target._start and _is_all_of(layout, whole) and not _must_stay(storage):
        replace_value(storage, record(backend, operation, args, whole))
    elif layout.size:
        _write(target, record(backend, operation, args, dense(layout.dtype, layout.shape)))


def _is_all_of(part: Layout, whole: Layout) -> bool:
    if part is whole:
        return True
    return part.shape == whole.shape and part.dtype == whole.dtype and same_elements(part, whole)


def _must_stay(storage: Storage) -> bool:
    """Whether another library holds the Storage's buffer, or a second one would not fit."""
    pool = storage._backend.pool
    if not pool.shared and not pool.is_crowded:
        return False
    with lock:
        node = storage.present_node()
        return node.is_shared() or not pool.has_room_for(node.layout.nbytes)


def _write(target: View, root: Node) -> None:
    storage, layout = target._storage, target._present_layout()
    backend = storage._backend
    with lock:
        whole = stored_node(target)
        part = leaf(whole.buffer, layout, target._start)
        trace = prepare(backend, (root,), layout)
        has_readers = bool(readers_of(part))
        overlaps = _reads_elsewhere(trace, part)
        if overlaps or has_readers:
            margins = margins_to_copy(whole, part)
            if margins is not None and not _must_stay(storage):
                write_to_new_buffer(storage, trace, part, margins)
                return
        if (has_readers or state.promises or state.search_debt) and release(part):
            trace = prepare(backend, (root,), layout)
            overlaps = _reads_elsewhere(trace, part)
        if overlaps:
            temporary = new_leaf(backend, root.layout)
            run(backend, trace, (temporary,), root.args)
            trace = Trace((copy_node(temporary, root.layout),))
        run(backend, trace, (part,), root.args)


def _reads_elsewhere(trace: Trace, target: Node) -> bool:
    """Whether computing one element may read what is written for another."""
    for node in trace.leaves:
        if node.buffer is not target.buffer:
            continue
        is_in_place = node.operation.name == "load" and node.offset == target.offset
        if is_in_place and same_elements(node.layout, target.layout):
            continue
        if touches(node, target):
            return True
    return False
