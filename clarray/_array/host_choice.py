"""Choosing the host on purpose, where its BLAS, LAPACK or FFT beats a kernel that we also have.

    if host_is_free(backend) or (host_is_allowed() and a.size < SMALL):
        return on_host("linalg.svd", numpy.linalg.svd, a)

Such a call is counted by `profile` and never warned about.
"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import numpy

from .._engine.transfer import download, mapped
from .._meta.settings import settings
from .._runtime import profiling
from .._runtime.devices import lock
from .classes import Array
from .convert import backend_for, copy_into
from .make import from_host, same_sequence, stored

if TYPE_CHECKING:
    from .._runtime.backend import Backend


def host_is_allowed() -> bool:
    """False under `CLARRAY_FALLBACK=error`, which takes the device path wherever there is one."""
    return settings.fallback != "error"


def host_is_free(backend: "Backend") -> bool:
    """Whether the host is allowed, and can work on the device's memory without a copy."""
    return backend.is_cpu and host_is_allowed()


def on_host(
    name: str, function: Callable[..., Any], *arrays: Array, out: Array | None = None
) -> Any:
    """`function(*arrays)` by NumPy, as device arrays: one, or a tuple. Scalars become 0-d arrays.

    `function` gets host arrays that it must neither change nor keep. With `out`, a new array, it
    also gets `out=` to fill, which saves the copy of the result on a CPU device.
    """
    backend = backend_for(*arrays, out)
    profiling.count_fallback(name)
    with lock, ExitStack() as maps:
        if backend.is_cpu:
            # All are stored before any is mapped, since no kernel may use a mapped buffer.
            hosts = [maps.enter_context(mapped(x)) for x in list(map(stored, arrays))]
        else:
            hosts = [download(x) for x in arrays]
        if out is None:
            return _uploaded(backend, function(*hosts))
        if backend.is_cpu:
            function(*hosts, out=maps.enter_context(mapped(out, writing=True)))
        else:
            result = numpy.empty(out.shape, out.dtype)
            function(*hosts, out=result)
            copy_into(out, result)
        return out


def _uploaded(backend: "Backend", result: Any) -> Any:
    if isinstance(result, tuple):
        return same_sequence(result, [_uploaded(backend, item) for item in result])
    return from_host(backend, numpy.asarray(result))
