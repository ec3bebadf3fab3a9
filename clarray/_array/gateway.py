"""Calls in which NumPy may do anything with its arguments: it gets them on loan."""

import sys
from collections.abc import Callable
from typing import Any

import numpy

from .._engine.storage import View
from .._meta.dtypes import on_device
from .._meta.settings import settings
from .._meta.signals import Foreign, NeedsNumPy, NoDevicePath
from .._runtime import profiling
from .._runtime.devices import Device, current_device, lock
from .wrapping import (
    CLASSES,
    StandIn,
    adopted,
    is_foreign,
    is_host_array,
    is_records,
    lend,
    replaced,
)

# Work on fewer elements would have been NumPy's anyway, and is not worth a warning.
_NOTABLE_SIZE = 2**16
_warned: set[str] = set()


def call_numpy(
    name: str,
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    reason: type[NeedsNumPy] = NoDevicePath,
) -> Any:
    """NumPy answers a call for which there is no device path, and it is counted."""
    found: list[Any] = []
    replaced((args, tuple(kwargs.values())), found.append)
    if any(map(is_foreign, found)):
        reason = Foreign
    has_arrays = any(isinstance(value, View) for value in found)
    if has_arrays:
        count_fallback(name, reason, found)
    result = call_on_loans(function, args, kwargs, None if reason is Foreign else home_of(found))
    if not has_arrays:
        results: list[Any] = []
        replaced(result, results.append)
        if any(isinstance(value, View) for value in results):
            count_fallback(name, reason, [*found, *results])
    return result


def home_of(found: list[Any]) -> Device:
    for item in found:
        if isinstance(item, View):
            return item._storage.device
    return current_device()


def count_fallback(name: str, reason: type[NeedsNumPy], found: list[Any]) -> None:
    if settings.placement == "host":
        return
    is_gap = reason is NoDevicePath and all(on_device(x.dtype) for x in found if is_host_array(x))
    if is_gap and settings.fallback == "error":
        raise NotImplementedError(
            f"{name} has no device path for these arguments, and CLARRAY_FALLBACK=error"
        )
    arrays = [x for x in found if isinstance(x, View)]
    if settings.placement == "auto" and sum(x._size for x in arrays) < _NOTABLE_SIZE:
        return
    profiling.count_fallback(name)
    if is_gap and settings.fallback == "warn" and name not in _warned:
        _warned.add(name)
        message = f"{name} ran on the host with NumPy (CLARRAY_FALLBACK=ignore hides this)"
        profiling.warn(message, UserWarning)


def call_on_loans(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any], home: Device | None
) -> Any:
    """The result's arrays are adopted, with this home. Without one, they stay NumPy's."""
    call = _CallOnLoans(home)
    try:
        holder = [_with_converted(call.for_numpy, function, args, kwargs)]
    except ValueError as error:
        # In code that imports clarray, `__array__` gives one of our arrays, which NumPy refuses.
        if "__array__ method not producing an array" not in str(error):
            raise
        holder = [_with_converted(call.offered_for_numpy, function, args, kwargs)]
    write_back_shared(call.found)
    call.private = private_arrays(holder)
    return replaced(holder[0], call.for_user)


def _with_converted(convert: Any, function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    named = {key: replaced(value, convert) for key, value in kwargs.items()}
    return function(*replaced(args, convert), **named)


class _CallOnLoans:
    """Compiled, nested functions would form a cycle, and the loans last until it is collected."""

    def __init__(self, home: Device | None) -> None:
        self._home = home
        self._loans: dict[int, Any] = {}
        self._originals: dict[int, View] = {}
        self.found: list[Any] = []
        self.private: set[int] = set()

    def for_numpy(self, value: Any) -> Any:
        if isinstance(value, View):
            if id(value) not in self._loans:
                host = self._loans[id(value)] = _lent_for_a_call(value)
                self.found.append(value)
                if is_host_array(host):
                    self._originals[id(host)] = value
            return self._loans[id(value)]
        if is_records(value):
            value = value._lent()
        if is_host_array(value):
            self.found.append(value)
        if isinstance(value, StandIn):
            return value._original
        if isinstance(value, Device):
            return "cpu"
        return numpy.ndarray if value is CLASSES[numpy.ndarray] else value

    def offered_for_numpy(self, value: Any) -> Any:
        is_array = isinstance(value, (View, numpy.ndarray, numpy.generic))
        offers_array = hasattr(type(value), "__array__") and not is_array
        return self.for_numpy(value.__array__() if offers_array else value)

    def for_user(self, value: Any) -> Any:
        if id(value) in self._originals:
            return self._originals[id(value)]
        # Whatever else NumPy has made keeps the loans that it needs.
        if self._home is None or type(value) not in CLASSES or not on_device(value.dtype):
            return value
        return adopted(value, self.found, self._home, id(value) in self.private)


def _lent_for_a_call(array: View) -> Any:
    if not array._storage.is_shared:
        return lend(array)
    array._storage.bring_to_host()
    return array._host_view()


def write_back_shared(arrays: list[Any]) -> None:
    """After NumPy may have written to the host's copy of a buffer that pyopencl holds too."""
    for array in arrays:
        if isinstance(array, View) and array._storage.is_shared:
            from .._engine.moves import copy_to_device

            with lock:
                copy_to_device(array._storage)


def _references(holder: Any, position: int) -> int:
    return sys.getrefcount(holder[position])


def _references_to_base(view: numpy.ndarray) -> int:
    return sys.getrefcount(view.base)


# What these report when there is one reference differs between Pythons.
_ONE = _references([numpy.empty(1)], 0)
_ONE_TO_BASE = _references_to_base(numpy.empty(1)[:])


def private_arrays(holder: Any) -> set[int]:
    """The ids of NumPy's arrays in nested lists and tuples, whose memory nothing else reaches."""
    private = set()
    for position in range(len(holder)):
        if _references(holder, position) == _ONE:
            if isinstance(holder[position], (list, tuple)):
                private |= private_arrays(holder[position])
            elif type(holder[position]) is numpy.ndarray and has_own_memory(holder[position]):
                private.add(id(holder[position]))
    return private


def has_own_memory(array: numpy.ndarray) -> bool:
    if array.base is None:
        return _is_dense_owner(array)
    is_owner = type(array.base) is numpy.ndarray and _is_dense_owner(array.base)
    return is_owner and _references_to_base(array) == _ONE_TO_BASE


def _is_dense_owner(array: Any) -> bool:
    return array.flags.owndata and (array.flags.forc or array.ravel("K").base is not None)
