"""Storages whose memory another library holds too.

Such a Storage keeps its buffer for good, and nothing that reads it stays pending. There is one for
each OpenCL buffer, so that views of it are known to overlap. Callers hold the lock.
"""

from typing import TYPE_CHECKING, Any

from .._meta.dtypes import UINT8
from .._meta.layout import dense
from .access import writable
from .graph import leaf
from .state import state
from .storage import Storage, View, device_storage

if TYPE_CHECKING:
    from .._runtime.backend import Backend
    from .._runtime.buffer import Buffer


def exported(view: View) -> "Buffer":
    buffer = writable(view)
    view._storage.backend.pool.give_up(buffer)
    view._storage.is_shared = True
    state.shared[buffer.handle.int_ptr] = view._storage
    return buffer


def imported(backend: "Backend", handle: Any) -> Storage:
    storage = state.shared.get(handle.int_ptr)
    if storage is None:
        buffer = backend.pool.adopt(handle)
        node = leaf(buffer, dense(UINT8, (buffer.nbytes,)))
        storage = state.shared[handle.int_ptr] = device_storage(backend, node)
        storage.is_shared = True
    return storage
