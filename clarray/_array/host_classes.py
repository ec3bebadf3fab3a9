"""Lets `ndarray` stand for NumPy's class: as a base class, and in `isinstance`."""

import functools
import sys
from types import FrameType, FunctionType
from typing import Any

import numpy

from .._meta.settings import settings

# What only NumPy's class has, for its subclasses to extend.
_HOOKS = ("__array_finalize__", "__array_wrap__", "__setstate__")


class _HostBase(numpy.ndarray):
    """Takes the place of `ndarray` among the bases of a user's class."""

    def view(self, *args: Any, **kwargs: Any) -> Any:
        keywords = {name: _numpys(value) for name, value in kwargs.items()}
        return numpy.ndarray.view(self, *map(_numpys, args), **keywords)


def _numpys(value: Any) -> Any:
    return numpy.ndarray if isinstance(value, ArrayType) else value


class ArrayType(type):
    def __new__(
        cls, name: str, bases: tuple[type, ...], members: dict[str, Any], **options: Any
    ) -> Any:
        """`class A(ndarray)` makes a subclass of NumPy's array, whose hooks need host memory."""
        if not any(isinstance(base, ArrayType) for base in bases):
            return super().__new__(cls, name, bases, members, **options)
        recognise_host_arrays()
        ArrayType.__getattribute__ = _member_for_either  # type: ignore[assignment,method-assign]
        bases = tuple(_HostBase if isinstance(base, ArrayType) else base for base in bases)
        return type(name, bases, members, **options)


def _member_for_either(cls: type, name: str) -> Any:
    """A subclass calls `ndarray.method(self)` with a host array."""
    if name in _HOOKS:
        return getattr(numpy.ndarray, name)
    ours = type.__getattribute__(cls, name)
    is_method = isinstance(ours, FunctionType) and name != "__new__"
    if is_method and hasattr(numpy.ndarray, name) and not _is_ours(sys._getframe(1)):
        return _method_for_either(name, ours)
    return ours


@functools.cache
def _method_for_either(name: str, ours: Any) -> Any:
    @functools.wraps(ours)
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        chosen = getattr(_HostBase, name) if isinstance(self, numpy.ndarray) else ours
        return chosen(self, *args, **kwargs)

    return method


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
    if _is_ours(sys._getframe(2)):
        return False
    return settings.running_script or issubclass(host_class, _HostBase)


def _is_ours(frame: FrameType) -> bool:
    return bool(frame.f_globals.get("__name__", "").partition(".")[0] == "clarray")
