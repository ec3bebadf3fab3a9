"""Waiting for devices, and copying from them."""

from typing import Any

import numpy

from .._array.classes import Array
from .._meta.settings import settings
from .._runtime.devices import lock, open_backends


def asnumpy(x: Any) -> numpy.ndarray:
    """A writable copy of one of our arrays on the host. Anything else goes to `numpy.asarray`."""
    return x.to_numpy() if isinstance(x, Array) else numpy.asarray(x)


def synchronize(*arrays: Any) -> None:
    """Compute these arrays' pending values (with none: every array's), and wait for the devices."""
    if not open_backends():
        return
    storages = [array._storage for array in arrays if isinstance(array, Array)]
    if arrays and all(storage.is_on_host for storage in storages):
        return
    from .._engine.defer import force
    from .._engine.graph import live_pending
    from .._engine.rows import keep_all

    with lock:
        # Newest first: older values that they depend on come along as extra outputs.
        for storage in storages if arrays else reversed(live_pending()):
            try:
                force(storage)
            except MemoryError:
                if settings.placement == "device":
                    raise
                storage.claim_for_host()
        if not arrays:
            keep_all()
        for backend in open_backends():
            backend.finish()
