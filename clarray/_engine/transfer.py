"""Copies of an array's elements to and from the host, which move no Storage."""

from typing import TYPE_CHECKING, Any

import numpy

from .._meta.layout import dense, dense_like, layout_of
from .._runtime.devices import lock
from .access import node_of, readable
from .evaluate import store
from .graph import copy_node, leaf
from .moves import empty_host, uploaded
from .readers import release
from .storage import Storage, View, device_storage

if TYPE_CHECKING:
    from .._runtime.backend import Backend


def upload(backend: "Backend", host: numpy.ndarray) -> Storage:
    """A copy of `host` that keeps the order of its axes in memory."""
    if host.flags.c_contiguous:
        layout = dense(host.dtype, host.shape)
    else:
        host = host if host.flags.f_contiguous else host.copy(order="K")
        layout = dense_like(layout_of(host), host.dtype)
    with lock:
        return device_storage(backend, uploaded(backend, host, layout))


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
        host = empty_host(layout)
        backend.download(buffer, offset * layout.dtype.itemsize, host)
    return host


def read_element(view: View, offset: int) -> Any:
    """The NumPy scalar at `offset` in the buffer."""
    element = numpy.empty(1, view._layout.dtype)
    with lock:
        view._storage.backend.download(readable(view), offset * element.nbytes, element)
    return element[0]


def write_element(view: View, offset: int, element: numpy.ndarray) -> None:
    """Write a 0-d host array of the view's dtype at `offset` in the buffer."""
    with lock:
        buffer = readable(view)
        view._storage.leave_host()
        release(leaf(buffer, dense(element.dtype, ()), offset))
        view._storage.backend.upload_bytes(buffer, offset * element.nbytes, element.tobytes())
