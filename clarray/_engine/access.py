"""The only ways to an array's value on its device. `write.py` has the ways to change it."""

from typing import TYPE_CHECKING

from .._meta.layout import dense
from .._runtime.devices import lock
from .evaluate import store
from .graph import Node, reader_of, view_node
from .readers import release
from .rules.row_kernels import fulfil
from .state import state
from .storage import View

if TYPE_CHECKING:
    from .._runtime.buffer import Buffer


def node_of(view: View) -> Node:
    """The present value of an array, as an argument for a Node."""
    node, layout = view._storage.present_node(), view._present_layout()
    if node.layout is layout and not view._start:
        return node
    return view_node(node, layout, view._start)


def stored_node(view: View) -> Node:
    """The leaf of the array's whole Storage, with its buffer filled. The caller holds the lock."""
    storage = view._storage
    node = storage.present_node()
    if node.args:
        store(storage._backend, node)
        node = storage.value
    if state.promises:
        fulfil(node.buffer)
    node.note_read()
    return node


def readable(view: View) -> "Buffer":
    """The buffer with the array's present value. Use it before releasing the lock."""
    buffer: Buffer = stored_node(view).buffer
    return buffer


def writable(view: View) -> "Buffer":
    """Like `readable`, once no pending value reads the buffer any more."""
    node = stored_node(view)
    view._storage.leave_host()
    release(node)
    buffer: Buffer = node.buffer
    return buffer


def table_of(view: View) -> Node:
    """The first argument of a gather, whose indices count from the array's first element."""
    with lock:
        return reader_of(stored_node(view), "table", dense(view._layout.dtype, ()), view._offset)
