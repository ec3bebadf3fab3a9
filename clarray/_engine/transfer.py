"""Copies between host arrays and Storages."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy

from .._meta.layout import Layout, dense, dense_like, layout_of
from .._runtime.devices import lock
from .access import readable, writable
from .evaluate import copy_node, store
from .graph import Storage, View, new_leaf, node_of

if TYPE_CHECKING:
    from .._runtime.backend import Backend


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
    return Storage(node, backend)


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
