"""The value of a Storage on its device: a graph of Nodes.

A Node is one of these, told apart by its operation's name:

| Name     | `args`           | Meaning                                                      |
|----------|------------------|--------------------------------------------------------------|
| load     |                  | a leaf: `layout` at `offset` in `buffer`                     |
| iota     |                  | each element is its own address under `layout` and `offset`  |
| table    |                  | `buffer` from `offset` on, as the first argument of a gather |
| address  |                  | like a load, but never read: the first argument of a wrap    |
| view     | a Node           | `layout` at `offset` in the memory that the Node will fill   |
| gather   | a table, indices | the table's elements at the indices                          |
| wrap     | see `wrapped`    | a load whose addresses jump back at one index of one axis    |
| any other| Nodes or scalars | a row of the operation table, broadcast to `layout`          |

A scalar is `bytes`. A Node with arguments is pending; once stored, it turns into a leaf in place.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

from .._meta.dtypes import DEVICE_DTYPES
from .._meta.layout import Layout, distinct_bytes
from .._meta.operations import Operation, copy_as, typed
from .state import state
from .thresholds import thresholds

if TYPE_CHECKING:
    from .._runtime.backend import Backend
    from .._runtime.buffer import Buffer

LOAD = {dtype: typed("load", (), dtype) for dtype in DEVICE_DTYPES}
VIEW = typed("view", (), DEVICE_DTYPES[0])


def nobody() -> None:
    """Stands in for the weak reference of a Node that never had a Storage."""


# A graph has no cycle, so the collector need not know its Nodes.
@cython.no_gc
@cython.freelist(64)
@cython.cclass
class Node:
    """Made by `new_node`, since an `__init__` would slow down every recorded operation."""

    __slots__ = (
        "operation", "args", "layout", "offset", "buffer", "owner", "weight", "oldest", "computed",
        "watch",
    )  # fmt: skip

    if TYPE_CHECKING:
        operation: Operation
        args: tuple[Any, ...]
        layout: Layout
        offset: int
        buffer: Any
        owner: Callable[[], Any]  # a weak reference to its Storage
        weight: float  # the cost of the operations below, counting shared ones each time
        oldest: int  # the serial number of the oldest pending Node below
        computed: bool  # whether a kernel has computed it without storing it
        watch: Any  # of an extra output that nothing has read yet

    def is_shared(self) -> bool:
        """Whether this is a leaf in memory that another library holds too."""
        return self.buffer is not None and bool(self.buffer.is_shared)

    def is_orphan(self) -> bool:
        """Whether no array has this leaf's buffer any more."""
        storage = self.owner()
        return storage is None or storage.value is None or storage.value.buffer is not self.buffer

    def note_read(self) -> None:
        if self.watch is not None:
            self.watch.was_read = True
            self.watch = None

    def become_leaf(self, buffer: "Buffer") -> None:
        self.buffer = buffer
        self.operation = LOAD[self.layout.dtype]
        self.args = ()


def new_node(
    operation: Operation, args: tuple[Any, ...], layout: Layout, weight: float, oldest: int
) -> Node:
    node = Node.__new__(Node)
    node.operation = operation
    node.args = args
    node.layout = layout
    node.offset = 0
    node.buffer = None
    node.owner = nobody
    node.weight = weight
    node.oldest = oldest
    node.computed = False
    node.watch = None
    return node


def live_pending() -> dict[Any, Node]:
    """The Storages whose value is pending, oldest first. Drops the others from the list.

    Other threads record without the lock. Whatever they derive from a value is appended before
    that value dies or is replaced, so this finds the one Node or the other.
    """
    live: dict[Any, Node] = {}
    pending, references, count = state.pending, [], 0
    while count < len(pending):
        storage = pending[count]()
        node = None if storage is None else storage.value
        if node is not None and node.args:
            if storage not in live:
                references.append(pending[count])
            live[storage] = node
        count += 1
    pending[:count] = references
    return live


def leaf(buffer: "Buffer", layout: Layout, offset: int = 0) -> Node:
    node = new_node(LOAD[layout.dtype], (), layout, 0, 0)
    node.buffer = buffer
    node.offset = offset
    return node


def new_leaf(backend: "Backend", layout: Layout) -> Node:
    return leaf(backend.pool.allocate(layout.nbytes), layout)


def iota(layout: Layout, offset: int = 0) -> Node:
    node = new_node(typed("iota", (), layout.dtype), (), layout, 0, 0)
    node.offset = offset
    return node


def view_node(base: Node, layout: Layout, offset: int) -> Node:
    if base.args:
        node = new_node(VIEW, (base,), layout, base.weight, base.oldest)
        node.offset = offset
    else:
        node = leaf(base.buffer, layout, offset)
        node.owner = base.owner
        base.note_read()
    return node


def reader_of(base: Node, name: str, layout: Layout, offset: int) -> Node:
    """A table or an address in the buffer of a leaf."""
    node = view_node(base, layout, offset)
    node.operation = typed(name, (), layout.dtype)
    return node


def copy_node(source: Any, layout: Layout) -> Node:
    """A Node without a Storage that casts and broadcasts a Node or a scalar to `layout`."""
    if type(source) is bytes or not source.args:
        return new_node(copy_as(layout.dtype), (source,), layout, 1, 0)
    return new_node(copy_as(layout.dtype), (source,), layout, source.weight + 1, source.oldest)


def original_of(node: Node) -> Node:
    """The leaf whose buffer has the very bytes of a pending copy, or else `node` itself."""
    source, layout = node.args[0], node.layout
    if node.operation is not copy_as(layout.dtype) or type(source) is not Node:
        return node
    is_exact = source.operation is LOAD[layout.dtype] and source.layout is layout
    return source if is_exact and not source.offset else node


def are_equal(first: Any, second: Any, depth: int = 4) -> bool:
    """Whether two Nodes or scalars are seen, within so many levels, to have the same values."""
    if first is second or type(first) is bytes or type(second) is bytes:
        return bool(first == second)
    if first.layout.shape != second.layout.shape or first.offset != second.offset or not depth:
        return False
    if first.operation is not second.operation or first.buffer is not second.buffer:
        return False
    if first.layout.moves != second.layout.moves or first.layout.dtype != second.layout.dtype:
        return False
    pairs = zip(first.args, second.args, strict=True)
    return all(are_equal(a, b, depth - 1) for a, b in pairs)


def nodes_below(root: Node, found: dict[Node, None] | None = None) -> dict[Node, None]:
    """`root` and every Node that it depends on, each after its arguments, added to `found`."""
    # No nested function here: a recursive closure is a cycle, and would keep buffers alive.
    found = {} if found is None else found
    for arg in root.args:
        if type(arg) is Node and arg not in found:
            if arg.args:
                nodes_below(arg, found)
            else:
                found[arg] = None
    found[root] = None
    return found


def worth_storing(node: Node) -> bool:
    """False for a light value that is no more to read again than its stored form would be.

    That is one made of less memory, such as an outer sum, or of about as much which live arrays
    hold anyway, such as `x - x.mean()`.
    """
    if node.weight > thresholds.light_weight:
        return True
    own, read, pins_memory, seen = node.layout.nbytes, 0, False, set()
    for below in nodes_below(node):
        if below.buffer is not None and (below.buffer, below.layout, below.offset) not in seen:
            seen.add((below.buffer, below.layout, below.offset))
            size = distinct_bytes(below.layout)
            read += size
            pins_memory = pins_memory or (8 * size > own and below.is_orphan())
    return read > own + own // 8 or (read >= own and pins_memory)
