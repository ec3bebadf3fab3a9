"""Waiting for devices, and data that enters or leaves."""

import functools
from collections.abc import Callable
from typing import Any

import numpy

from .._array.calls import named_home
from .._array.classes import Array
from .._array.functions import routine
from .._array.wrapping import borrowed_array
from .._runtime.devices import current_device, open_backends

_DLPACK_CPU = 1


def asnumpy(x: Any) -> numpy.ndarray:
    """A writable copy of one of our arrays on the host. Anything else goes to `numpy.asarray`."""
    return x.to_numpy() if isinstance(x, Array) else numpy.asarray(x)


def from_dlpack(x: Any, /, *, device: Any = None, copy: bool | None = None) -> Any:
    """As `numpy.from_dlpack`. Memory on the host is shared, and so stays there."""
    if isinstance(x, Array):
        return routine("asarray")(x, device=device, copy=copy)[...]
    is_on_host = x.__dlpack_device__()[0] == _DLPACK_CPU
    host = numpy.from_dlpack(x, device=None if is_on_host else "cpu", copy=copy)
    array = borrowed_array(host, named_home({"device": device}) or current_device())
    return array.copy("K") if copy or not is_on_host else array


from_dlpack.__module__ = "clarray"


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
