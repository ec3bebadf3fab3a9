"""Lets `ndarray` stand for NumPy's class: as a base class, and in `isinstance`."""

import sys
import weakref
from typing import Any

import numpy

from .._meta.settings import settings

_declared: weakref.WeakSet[type] = weakref.WeakSet()


class ArrayType(type):
    def __new__(
        cls, name: str, bases: tuple[type, ...], members: dict[str, Any], **options: Any
    ) -> Any:
        """`class A(ndarray)` makes a subclass of NumPy's array, whose hooks need host memory."""
        if not any(isinstance(base, ArrayType) for base in bases):
            return super().__new__(cls, name, bases, members, **options)
        bases = tuple(numpy.ndarray if isinstance(base, ArrayType) else base for base in bases)
        subclass = type(name, bases, members, **options)
        _declared.add(subclass)
        recognise_host_arrays()
        return subclass


def recognise_host_arrays() -> None:
    """Done on demand, since it slows every `isinstance(x, ndarray)` that fails."""
    ArrayType.__instancecheck__ = _is_instance  # type: ignore[assignment,method-assign]
    ArrayType.__subclasscheck__ = _is_subclass  # type: ignore[assignment,method-assign]


def _is_instance(cls: type, value: Any) -> bool:
    return type(value) is cls or (isinstance(value, numpy.ndarray) and _counts(type(value)))


def _is_subclass(cls: type, kind: type) -> bool:
    return kind is cls or (issubclass(kind, numpy.ndarray) and _counts(kind))


def _counts(host_class: type) -> bool:
    # clarray's own code asks in order to tell the device's arrays from the host's.
    if sys._getframe(2).f_globals.get("__name__", "").partition(".")[0] == "clarray":
        return False
    return settings.running_script or any(base in _declared for base in host_class.__mro__)
