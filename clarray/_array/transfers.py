"""Waiting for devices, and copying to the host."""

import functools
from collections.abc import Callable
from typing import Any

import numpy

from .._runtime.devices import open_backends
from .classes import Array


def asnumpy(x: Any) -> numpy.ndarray:
    """A writable copy of one of our arrays on the host. Anything else goes to `numpy.asarray`."""
    return x.to_numpy() if isinstance(x, Array) else numpy.asarray(x)


def synchronize(*arrays: Any) -> None:
    """Compute these arrays' pending values (with none: every array's), and wait for the devices."""
    if not open_backends():
        return
    storages = [x._storage for x in arrays if isinstance(x, Array) and not x._storage.is_on_host]
    if storages or not arrays:
        _finishing()(storages)


@functools.cache
def _finishing() -> Callable[[list[Any]], None]:
    from .._engine.defer import finish

    return finish
