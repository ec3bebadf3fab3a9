"""DLPack. Host libraries cannot share an OpenCL buffer, so data crosses as a copy."""

from typing import Any

import numpy

from .._array.classes import Array
from .._array.dispatch import implements
from .._array.make import copy_of, from_host, view_of
from .._runtime.devices import backend_of
from .creation import moved

_CPU, _OPENCL = 1, 4


def __dlpack_device__(self: Array, /) -> tuple[int, int]:
    return (_CPU, 0) if self.device.kind == "cpu" else (_OPENCL, self.device.index)


def __dlpack__(
    self: Array,
    /,
    *,
    stream: Any = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    if stream is not None:
        raise ValueError("the stream argument of __dlpack__ must be None")
    if dl_device is not None and tuple(dl_device) != (_CPU, 0):
        raise BufferError("a device array can be exported only to the host")
    if copy is False:
        raise BufferError("a device array cannot be exported without a copy")
    host = self.to_numpy()
    # A write to the copy must fail, but DLPack has no way to say so before version 1.
    host.flags.writeable = bool(copy) or max_version is None or max_version[0] < 1
    return host.__dlpack__(max_version=max_version, copy=copy)


Array.__dlpack_device__ = __dlpack_device__  # type: ignore[attr-defined]
Array.__dlpack__ = __dlpack__  # type: ignore[attr-defined]


@implements
def from_dlpack(x: Any, /, *, device: Any = None, copy: bool | None = None) -> Array:
    if isinstance(x, Array):
        backend = x._storage.backend if device is None else backend_of(device)
        if backend is x._storage.backend:
            return copy_of(x) if copy else view_of(x, x._layout)
    if copy is False:
        raise ValueError("the data cannot reach the device without a copy")
    if isinstance(x, Array):
        return moved(x, backend)
    on_host = x.__dlpack_device__()[0] == _CPU
    return from_host(backend_of(device), numpy.from_dlpack(x, device=None if on_host else "cpu"))
