"""NumPy answers a call that has no device path: copy down, call, write back, copy up."""

import weakref
from collections.abc import Callable, Iterator
from typing import Any

import numpy
from numpy.lib.array_utils import byte_bounds

from .._engine.transfer import download_bytes, upload_bytes
from .._meta.dtypes import on_device
from .._meta.layout import layout_of
from .._meta.settings import settings
from .._runtime import profiling
from .._runtime.devices import Device
from .classes import SCALAR_CLASSES, Array, ndarray, scalar
from .convert import Foreign, NeedsNumPy, NoDevicePath, as_array, backend_for, is_foreign
from .make import from_host, same_sequence, view_of, warn, wrap
from .precision import held

_warned: set[str] = set()


def call_numpy(
    name: str,
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    reason: type[NeedsNumPy] = NoDevicePath,
) -> Any:
    values = list(_flatten((args, tuple(kwargs.values()))))
    arrays = [value for value in values if isinstance(value, Array)]
    hosts = [value for value in values if isinstance(value, numpy.ndarray)]
    if any(map(is_foreign, values)):
        reason = Foreign
    is_gap = reason is NoDevicePath and all(on_device(host.dtype) for host in hosts)
    if arrays:
        _count(name, is_gap)
    trip = _RoundTrip(arrays, hosts)
    result = function(*trip.down(args), **{key: trip.down(x) for key, x in kwargs.items()})
    trip.write_back()
    if reason is Foreign:
        return trip.originals.get(id(result), result)
    if not arrays:
        if not any(map(_is_numeric_array, _flatten(result))):
            return result
        _count(name, is_gap)
    return trip.up(result)


def _count(name: str, is_gap: bool) -> None:
    if is_gap and settings.fallback == "error":
        raise NotImplementedError(
            f"{name} has no device path for these arguments, and CLARRAY_FALLBACK=error"
        )
    profiling.count_fallback(name)
    if is_gap and settings.fallback == "warn" and name not in _warned:
        _warned.add(name)
        warn(f"{name} ran on the host with NumPy (CLARRAY_FALLBACK=ignore hides this)", UserWarning)


def _flatten(value: Any) -> Iterator[Any]:
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from _flatten(item)
    else:
        yield value


def _is_numeric_array(value: Any) -> bool:
    return type(value) is numpy.ndarray and on_device(value.dtype)


class _Mirror:
    """A host copy of the run of one buffer that some arrays occupy, so that views stay views."""

    def __init__(self, arrays: list[ndarray]) -> None:
        self.array = arrays[0]
        bounds = [
            (array._offset + edge) * array.itemsize + size
            for array in arrays
            for edge, size in zip(array._layout.reach(), (0, array.itemsize), strict=True)
        ]
        # Aligned for every dtype.
        self.start = min(bounds) & -16
        self.data = download_bytes(self.array, self.start, max(bounds) - self.start)
        self.before = self.data.tobytes() if any(x._writeable for x in arrays) else None

    def host_view(self, array: ndarray) -> numpy.ndarray:
        offset = array._offset * array.itemsize - self.start
        host = numpy.ndarray(array.shape, array.dtype, self.data.data, offset, array.strides)
        host.flags.writeable = array._writeable
        return host

    def device_view(self, host: numpy.ndarray) -> ndarray | None:
        (low, high), (first, end) = byte_bounds(host), byte_bounds(self.data)
        if high <= first or low >= end:
            return None
        if low < first or high > end:
            raise ValueError("the view reaches outside the array's memory")
        offset = host.__array_interface__["data"][0] - first + self.start
        if any(distance % host.itemsize for distance in (offset, *host.strides)):
            return None
        if held(self.array._storage.backend, host.dtype) != host.dtype:
            return None
        view = view_of(self.array, layout_of(host))
        view._offset, view._writeable = offset // host.itemsize, host.flags.writeable
        return view


class _RoundTrip:
    def __init__(self, arrays: list[Array], hosts: list[numpy.ndarray]) -> None:
        self._arrays, self._hosts = arrays, hosts
        groups: dict[object, list[ndarray]] = {}
        for array in arrays:
            if isinstance(array, ndarray) and array.size:
                groups.setdefault(array._storage, []).append(array)
        self._mirrors = {storage: _Mirror(group) for storage, group in groups.items()}
        self._copies: dict[int, Any] = {}
        self.originals: dict[int, Array] = {}

    def down(self, value: Any) -> Any:
        if isinstance(value, (list, tuple)):
            items = [self.down(item) for item in value]
            changed = any(new is not old for new, old in zip(items, value, strict=True))
            return same_sequence(value, items) if changed else value
        if isinstance(value, scalar):
            return value._on_host()
        if isinstance(value, ndarray):
            if id(value) not in self._copies:
                mirror = self._mirrors[value._storage] if value.size else None
                host = mirror.host_view(value) if mirror else value.to_numpy()
                self._copies[id(value)], self.originals[id(host)] = host, value
            return self._copies[id(value)]
        if isinstance(value, Device):
            return "cpu"
        return (
            numpy.ndarray if value is ndarray else getattr(type(value), "_to_numpy", _same)(value)
        )

    def write_back(self) -> None:
        for mirror in self._mirrors.values():
            if mirror.before is not None and mirror.data.tobytes() != mirror.before:
                upload_bytes(mirror.array, mirror.start, mirror.data)

    def up(self, value: Any) -> Any:
        if isinstance(value, (list, tuple)):
            return same_sequence(value, map(self.up, value))
        if id(value) in self.originals:
            return self.originals[id(value)]
        if isinstance(value, numpy.generic) and on_device(value.dtype):
            if settings.host_scalars:
                return value
            cell = as_array(value, backend=backend_for(*self._arrays[:1]))
            return wrap(cell._storage, SCALAR_CLASSES[value.dtype.kind])
        if not isinstance(value, numpy.ndarray):
            return value
        if not _is_numeric_array(value):
            for storage, mirror in self._mirrors.items():
                if value.flags.writeable and numpy.may_share_memory(value, mirror.data):
                    _protect_while_alive(value, storage)
            return value
        # The user's own host memory, or a view of it, stays where it is.
        if any(value is host or numpy.may_share_memory(value, host) for host in self._hosts):
            return value
        for mirror in self._mirrors.values() if value.size else ():
            if (view := mirror.device_view(value)) is not None:
                return view
        array = from_host(backend_for(*self._arrays[:1]), value)
        shared = any(numpy.may_share_memory(value, m.data) for m in self._mirrors.values())
        array._writeable = value.flags.writeable and not shared
        return array


def _protect_while_alive(host: numpy.ndarray, storage: object) -> None:
    """A write to `host` would not reach the device, which matters until that array is gone."""
    host.flags.writeable = False
    alive = weakref.ref(host)

    def release() -> None:
        if (view := alive()) is not None:
            view.flags.writeable = True

    weakref.finalize(host, weakref.finalize(storage, release).detach)


def _same(value: Any) -> Any:
    return value
