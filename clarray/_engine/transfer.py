"""Copies between host arrays and Storages."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy

from .._meta.layout import Layout, dense, dense_like, layout_of
from .._runtime.devices import lock
from .access import readable, writable
from .evaluate import copy_node, store
from .graph import Storage, View, new_leaf, node_of, storage_of

if TYPE_CHECKING:
    from .._runtime.backend import Backend

_PAGE = 4096
_MAX_PAGES = 1024


def _bytes_of(host: numpy.ndarray) -> numpy.ndarray:
    """The memory of a dense host array."""
    return host.ravel(order="K").view(numpy.uint8)


def upload(backend: "Backend", host: numpy.ndarray) -> Storage:
    """A copy of `host` that keeps the order of its axes in memory."""
    if host.flags.c_contiguous:
        layout = dense(host.dtype, host.shape)
    else:
        host = host if host.flags.f_contiguous else host.copy(order="K")
        layout = dense_like(layout_of(host), host.dtype)
    with lock:
        node = new_leaf(backend, layout)
        if layout.size:
            backend.upload(node.buffer, 0, _bytes_of(host))
    return storage_of(node, backend)


def download(view: View) -> numpy.ndarray:
    """A new host array with the array's values, and the order of its axes in memory."""
    layout, backend, offset = view._layout, view._storage.backend, view._offset
    if not layout.size:
        return numpy.empty(layout.shape, layout.dtype)
    with lock:
        if layout.is_dense():
            buffer = readable(view)
        else:
            layout, offset = dense_like(layout, layout.dtype), 0
            packed = copy_node(node_of(view), layout)
            store(backend, packed)
            buffer = packed.buffer
        host = _empty_host(layout)
        backend.download(buffer, offset * layout.dtype.itemsize, _bytes_of(host))
    return host


def _empty_host(layout: Layout) -> numpy.ndarray:
    if layout.c_contiguous:
        return numpy.empty(layout.shape, layout.dtype)
    strides = [stride * layout.dtype.itemsize for stride in layout.strides]
    return numpy.ndarray(layout.shape, layout.dtype, strides=strides)


def download_bytes(view: View, start: int, count: int) -> numpy.ndarray:
    """A run of the array's buffer, counted in bytes from the buffer's beginning."""
    data = numpy.empty(count, numpy.uint8)
    with lock:
        if count:
            view._storage.backend.download(readable(view), start, data)
    return data


def upload_bytes(view: View, start: int, data: numpy.ndarray) -> None:
    with lock:
        view._storage.backend.upload(writable(view), start, data)


def read_element(view: View, offset: int) -> Any:
    """The NumPy scalar at `offset` in the buffer. Its neighbours come too, for the next reads."""
    dtype = view._layout.dtype
    number, within = divmod(offset * dtype.itemsize, _PAGE)
    with lock:
        buffer = readable(view)
        if buffer.is_shared:  # we would not hear of a write that makes a page stale
            return download_bytes(view, offset * dtype.itemsize, dtype.itemsize).view(dtype)[0]
        if buffer.pages is None or len(buffer.pages) > _MAX_PAGES:
            buffer.pages = {}
        if (page := buffer.pages.get(number)) is None:
            page = bytearray(min(_PAGE, buffer.nbytes - number * _PAGE))
            view._storage.backend.download(buffer, number * _PAGE, numpy.frombuffer(page, "u1"))
            buffer.pages[number] = page
        return numpy.frombuffer(page, dtype, 1, within)[0]


def write_element(view: View, offset: int, element: numpy.ndarray) -> None:
    """Write a 0-d host array of the view's dtype at `offset` in the buffer."""
    start, data = offset * element.itemsize, element.tobytes()
    number, within = divmod(start, _PAGE)
    with lock:
        pages = readable(view).pages
        buffer = writable(view)
        view._storage.backend.patch(buffer, start, data)
        if pages and number in pages:
            pages[number][within : within + len(data)] = data
        buffer.pages = pages


@contextlib.contextmanager
def mapped(view: View, writing: bool = False) -> Iterator[numpy.ndarray]:
    """A host array on the array's own memory, valid inside the block, where no kernel may run."""
    layout = view._layout
    if not layout.size:
        yield numpy.empty(layout.shape, layout.dtype)
        return
    size = layout.dtype.itemsize
    strides = [stride * size for stride in layout.strides]
    with lock:
        buffer = writable(view) if writing else readable(view)
        with view._storage.backend.mapped(buffer, writing) as data:
            yield numpy.ndarray(layout.shape, layout.dtype, data, view._offset * size, strides)
