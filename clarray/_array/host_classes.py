"""Lets `ndarray` stand for NumPy's class: as a constructor, as a base class and in `isinstance`."""

import functools
import sys
from typing import Any

import numpy

from .._meta.origins import CLARRAY, STANDARD, origin_of
from .._meta.settings import settings
from .._meta.signals import HostData
from .functions import routine
from .gateway import call_numpy
from .records import Records
from .stand_ins import pickle_as_numpys
from .wrapping import is_host_array, is_records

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
        ArrayType.__getattribute__ = _member_for_either  # type: ignore[assignment,method-assign]
        bases = tuple(_HostBase if isinstance(base, ArrayType) else base for base in bases)
        return type(name, bases, members, **options)

    def __call__(
        cls,
        shape: Any,
        dtype: Any = float,
        buffer: Any = None,
        offset: int = 0,
        strides: Any = None,
        order: Any = None,
    ) -> Any:
        if buffer is None and strides is None:
            return routine("empty")(shape, dtype, order)
        args = shape, dtype, buffer, offset, strides, order
        return call_numpy("ndarray", numpy.ndarray, args, {}, HostData)

    def __instancecheck__(cls, value: Any) -> bool:
        is_ours = type(value) is cls or is_records(value)
        return is_ours or (is_host_array(value) and _counts(type(value)))

    def __subclasscheck__(cls, kind: type) -> bool:
        return kind is cls or (issubclass(kind, numpy.ndarray) and _counts(kind))

    def __eq__(cls, other: object) -> bool:
        return other is cls or _passes_for_ours(other, sys._getframe(1))

    def __ne__(cls, other: object) -> bool:
        return other is not cls and not _passes_for_ours(other, sys._getframe(1))

    __hash__ = type.__hash__

    def __numpy_class__(cls) -> type:
        return numpy.ndarray


pickle_as_numpys(ArrayType)


def _passes_for_ours(kind: object, caller: Any) -> bool:
    """For `type(x) == np.ndarray`. But `singledispatch` must keep the two classes apart."""
    is_numpys = (kind is numpy.ndarray or kind is Records) and settings.running_script
    return is_numpys and origin_of(caller.f_globals) not in (STANDARD, CLARRAY)


def _counts(host_class: type) -> bool:
    return settings.running_script or issubclass(host_class, _HostBase)


def _member_for_either(cls: type, name: str) -> Any:
    """A subclass calls `ndarray.method(self)` with a host array."""
    if name in _HOOKS:
        return getattr(numpy.ndarray, name)
    ours = type.__getattribute__(cls, name)
    if name == "__new__":
        return _new_of_either
    if callable(ours) and callable(vars(numpy.ndarray).get(name)) and name != "__class_getitem__":
        return _method_for_either(name, ours)
    return ours


def members_for_either() -> dict[str, property]:
    """For ArrayType, so that `ndarray.sum(a)` takes a library's array too."""
    names = [name for name, x in vars(numpy.ndarray).items() if callable(x) and name[0] != "_"]
    return {name: property(functools.partial(_public_method, name)) for name in names}


def _public_method(name: str, cls: type) -> Any:
    ours = next(vars(base)[name] for base in cls.__mro__ if name in vars(base))
    return _method_for_either(name, ours)


def _new_of_either(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not isinstance(cls, ArrayType):
        return numpy.ndarray.__new__(cls, *args, **kwargs)
    return cls(*args, **kwargs)


@functools.cache
def _method_for_either(name: str, ours: Any) -> Any:
    @functools.wraps(ours)
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if is_records(self):
            return getattr(self, name)(*args, **kwargs)
        chosen = getattr(_HostBase, name) if is_host_array(self) else ours
        return chosen(self, *args, **kwargs)

    return method
