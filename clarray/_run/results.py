"""A library's results: large arrays become ours, and loans turn back into their originals."""

import sys
import weakref
from typing import Any

import numpy

from .._array.gateway import has_own_memory
from .._array.wrapping import Loan, adopted
from .._meta.primitives import address_of, base_of, element_count, is_numeric
from .._runtime.devices import current_device

# A smaller array is never worth a device, and is quicker as NumPy's.
_LARGE = 2**15
_SHORT = 32
_DEEPEST = 3
_HostArray = numpy.ndarray


def original_of(host: Any) -> Any:
    """Our array, if this is the loan of it as it was made. Otherwise `host`."""
    base = base_of(host)
    if type(base) is not tuple or type(base[0]) is not Loan:
        return host
    array = base[0].array
    own = array._host_view()
    is_same = own.shape == host.shape and own.strides == host.strides and own.dtype == host.dtype
    is_same = is_same and own.flags.writeable == host.flags.writeable
    return array if is_same and address_of(own) == address_of(host) else host


def received(value: Any, is_unshared: bool, depth: int) -> Any:
    """Only what nothing else refers to is replaced, so that nobody can tell by its identity."""
    kind = type(value)
    if kind is _HostArray:
        original = original_of(value)
        if original is value and is_unshared and element_count(value) >= _LARGE:
            return _adopted(value)
        return original
    if not is_unshared or depth >= _DEEPEST:
        return value
    if kind is list or kind is dict:
        _receive_items(value, _ONE, depth)
    elif kind is tuple and len(value) <= _SHORT:
        items = list(value)
        if _receive_items(items, _ONE + 1, depth):
            return tuple(items)
    return value


def _receive_items(items: Any, unshared_count: int, depth: int) -> bool:
    """In place. Returns whether any has changed."""
    if len(items) > _SHORT and (type(items) is dict or type(items[0]) is not _HostArray):
        return False
    has_changed = False
    for key in items if type(items) is dict else range(len(items)):
        kind = type(items[key])
        if kind is _HostArray or kind is tuple or kind is list or kind is dict:
            is_unshared = _references(items, key) == unshared_count
            new = received(items[key], is_unshared, depth + 1)
            if new is not items[key]:
                items[key], has_changed = new, True
    return has_changed


def _references(items: Any, key: Any) -> int:
    return sys.getrefcount(items[key])


# What that reports for one reference differs between Pythons.
_ONE = _references([numpy.empty(1)], 0)


def _adopted(host: Any) -> Any:
    if not is_numeric(host) or not host.flags.aligned or weakref.getweakrefcount(host):
        return host
    is_private = host.flags.writeable and has_own_memory(host)
    return adopted(host, [], current_device(), is_private)
