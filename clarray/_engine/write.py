"""Giving an array, or a part of one, the value of an operation."""

from typing import Any

from .._meta.layout import Layout, dense
from .._meta.operations import Operation, copy_as
from .._meta.views import same_elements
from .._runtime.devices import lock
from .access import stored_node
from .evaluate import prepare, run
from .graph import Node, copy_node, leaf, new_leaf
from .plans.margins import margins_around
from .readers import readers_of, release, touches
from .record import record, replace_value
from .rules.patches import is_patch, try_patch
from .rules.stencils import is_most_of, write_to_new_buffer
from .storage import Storage, View
from .trace import Trace


def assign(target: View, source: Node | bytes) -> None:
    """`target[...] = source`, with a cast. The source broadcasts to the target."""
    layout = target._present_layout()
    if not (is_patch(layout, source) and _patch(target, source)):
        update(target, copy_as(layout.dtype), (source,))


def _patch(target: View, source: Node | bytes) -> bool:
    """False if the write is to take the usual way after all."""
    storage, layout = target._storage, target._present_layout()
    with lock:
        whole = storage.present_node()
        if layout.nbytes >= whole.layout.nbytes:
            return False
        part = leaf(stored_node(target).buffer, layout, target._start)
        storage.leave_host()
        release(part)
        return try_patch(storage._backend, part, source)


def update(target: View, operation: Operation, args: tuple[Any, ...]) -> None:
    """Make the operation's result, which has the target's dtype, the target's value."""
    storage, layout = target._storage, target._present_layout()
    node = storage.present_node()
    whole, backend = node.layout, storage._backend
    storage.leave_host()
    if not target._start and _is_all_of(layout, whole) and not _must_stay(storage):
        replace_value(storage, record(backend, operation, args, whole))
    elif layout.size:
        _write(target, record(backend, operation, args, layout))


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
        trace = None
        if is_most_of(whole, part):
            trace = prepare(backend, (root,), layout)
            if _reads_elsewhere(trace, part) or readers_of(part):
                margins = margins_around(whole.layout, layout, part.offset)
                if margins is not None and not _must_stay(storage):
                    write_to_new_buffer(storage, trace, part, margins)
                    return
        if release(part) or trace is None:
            trace = prepare(backend, (root,), layout)
        if _reads_elsewhere(trace, part):
            temporary = new_leaf(backend, dense(layout.dtype, layout.shape))
            run(backend, trace, (temporary,), root.args)
            trace = Trace((copy_node(temporary, layout),))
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
