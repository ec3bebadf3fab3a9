"""Dask arrays whose chunks are device arrays. Importing this module registers them with Dask."""

import functools as _functools
from typing import Any as _Any

import dask as _dask
import dask.array as _da
import numpy as _numpy
from dask.array import backends as _backends
from dask.array import dispatch as _dispatch
from dask.sizeof import sizeof as _sizeof

import clarray as _clarray

from ._array.classes import SCALAR_CLASSES as _SCALAR_CLASSES
from ._array.functions import routine as _routine
from ._dask_hooks import register_sizeof as _register_sizeof
from ._runtime.devices import find_device as _find_device
from .random import RandomState as _RandomState

__all__ = ["local_cluster"]

_asarray, _empty = _routine("asarray"), _routine("empty")


def local_cluster(devices: _Any = None, **options: _Any) -> _Any:
    """Start a `distributed` cluster on this machine with one worker process for each device.

    `devices` defaults to every GPU, or where there is none to the best CPU device. `options` go to
    each `distributed.Nanny`, such as `nthreads` or `memory_limit`. It listens on loopback only.
    """
    import distributed

    if devices is None:
        devices = [d for d in _clarray.devices() if d.kind == "gpu"] or _clarray.devices()[:1]
    elif isinstance(devices, str):  # one name, not a list of letters
        devices = [devices]
    workers = {}
    for number, device in enumerate(map(_find_device, devices)):
        environment = {**options.get("env", {}), "CLARRAY_DEVICE": str(device.index)}
        settings = {"nthreads": 1, "host": "127.0.0.1", **options, "env": environment}
        workers[number] = {"cls": distributed.Nanny, "options": settings}
    scheduler = {"host": "127.0.0.1", "port": 0, "dashboard_address": "127.0.0.1:0"}
    return distributed.SpecCluster(workers, {"cls": distributed.Scheduler, "options": scheduler})


class _PCG64(_numpy.random.PCG64):
    """Dask draws with the `default_rng` of the package that defines the bit generator."""


def _created_like(argument: str, name: str) -> _Any:
    """Dask's function `name`, with an empty device array as its `argument`."""

    def create(*args: _Any, **kwargs: _Any) -> _Any:
        if kwargs.get(argument) is None:
            kwargs[argument] = _empty(0)
        with _dask.config.set({"array.backend": "numpy"}):
            return getattr(_da, name)(*args, **kwargs)

    return staticmethod(create)


class _Backend(_backends.ArrayBackendEntrypoint):
    """What `dask.config.set({"array.backend": "clarray"})` selects."""

    ones = _created_like("meta", "ones")
    zeros = _created_like("meta", "zeros")
    empty = _created_like("meta", "empty")
    full = _created_like("meta", "full")
    arange = _created_like("like", "arange")
    RandomState = _RandomState
    default_bit_generator = _PCG64

    @classmethod
    def to_backend_dispatch(cls) -> _Any:
        return _asarray

    @classmethod
    def to_backend(cls, data: _Any, **kwargs: _Any) -> _Any:
        if isinstance(data._meta, _clarray.ndarray):
            return data
        return data.map_blocks(_functools.partial(_asarray, **kwargs))


def _register() -> None:
    _register_sizeof(_sizeof)
    for kind in (_clarray.ndarray, *_SCALAR_CLASSES.values()):
        _da.register_chunk_type(kind)
        _dispatch.percentile_lookup.register(
            kind, _dispatch.percentile_lookup.dispatch(_numpy.ndarray)
        )
        _dispatch.to_numpy_dispatch.register(kind, _clarray.asnumpy)
        _dispatch.empty_lookup.register(kind, _empty)
    _backends.array_creation_dispatch.register_backend("clarray", _Backend())


_register()
