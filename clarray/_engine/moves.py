"""How a Storage's data goes from one of its homes to the other."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from weakref import ref

import numpy

from .._meta.dtypes import scalar_bytes
from .._meta.layout import Layout, dense_like
from .._meta.operations import copy_as
from .._meta.views import index_layout
from .._runtime.exiting import restore_imports
from .evaluate import store
from .graph import Node, copy_node, new_leaf
from .record import record, replace_value
from .rules.row_kernels import fulfil
from .rules.view_pushdown import pushed

if TYPE_CHECKING:
    from .._runtime.backend import Backend

# A value that does not fit into the device's memory leaves it in pieces of at most this size.
_PIECE_BYTES = 2**26


def empty_host(layout: Layout) -> numpy.ndarray:
    if layout.c_contiguous:
        return numpy.empty(layout.shape, layout.dtype)
    strides = [stride * layout.dtype.itemsize for stride in layout.strides]
    return numpy.ndarray(layout.shape, layout.dtype, strides=strides)


def uploaded(backend: "Backend", host: numpy.ndarray, layout: Layout) -> Node:
    node = new_leaf(backend, layout)
    if layout.size:
        backend.upload(node.buffer, 0, host)
    return node


def copy_to_device(storage: Any) -> None:
    """Give the Storage the value of its host memory. The caller holds the lock."""
    backend, layout = storage.backend, storage.layout
    if storage.is_shared:
        backend.upload(storage.value.buffer, 0, storage.host)
    elif storage.blank == "zeros":
        zero = scalar_bytes(0, layout.dtype)
        replace_value(storage, record(backend, copy_as(layout.dtype), (zero,), layout))
    else:
        host = numpy.asarray(storage.host)
        node = new_leaf(backend, layout) if storage.blank else uploaded(backend, host, layout)
        node.owner = ref(storage)
        storage.value = node


def copy_to_host(storage: Any) -> None:
    """Fill the Storage's host memory with its value. The caller holds the lock."""
    backend, node = storage.backend, storage.value
    if storage.host is None:
        storage.host = empty_host(node.layout)
    if not node.layout.size:
        return
    restore_imports()
    try:
        store(backend, node)
    except MemoryError:
        _download_in_pieces(backend, node, storage.host)
    else:
        _download_stored(backend, node, storage.host)


def _download_stored(backend: "Backend", node: Node, host: numpy.ndarray) -> None:
    fulfil(node.buffer)
    node.note_read()
    backend.download(node.buffer, 0, host)


def _download_in_pieces(backend: "Backend", node: Node, host: numpy.ndarray) -> None:
    """Compute a pending value for which the device has no room, and leave it pending there."""
    pool, layout = backend.pool, node.layout
    room = min(_PIECE_BYTES, min(pool.largest_buffer, pool.capacity - pool.bytes_in_use()) // 4)
    for key in _pieces(layout, max(1, room // layout.dtype.itemsize)):
        part, offset = index_layout(layout, key)
        if (graph := pushed(node, part, offset)) is None:
            raise MemoryError(f"the device has no room to compute {layout.nbytes:,} bytes")
        piece = copy_node(graph, dense_like(part, part.dtype))
        store(backend, piece)
        _download_stored(backend, piece, host[key])


def _pieces(layout: Layout, most: int) -> Iterator[tuple[Any, ...]]:
    """Keys that cut a dense array into runs of memory of at most so many elements."""
    order = [axis for axis in layout.axis_order() if layout.shape[axis] > 1]
    cut = next(k for k, axis in enumerate(order) if layout.strides[axis] <= most)
    step = most // layout.strides[order[cut]]
    key: list[Any] = [slice(None)] * layout.ndim
    for outer in numpy.ndindex(*[layout.shape[axis] for axis in order[:cut]]):
        for axis, index in zip(order, outer, strict=False):
            key[axis] = index
        for start in range(0, layout.shape[order[cut]], step):
            key[order[cut]] = slice(start, start + step)
            yield tuple(key)
