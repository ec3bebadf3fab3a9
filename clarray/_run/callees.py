"""Whether a call, or an object, belongs to a library that needs NumPy's own arrays."""

import functools
import sys
import types
from typing import Any

import numpy

from .._array.wrapping import StandIn
from .._meta.origins import (
    CLARRAY,
    LIBRARY,
    NUMPY,
    OWN,
    STANDARD,
    known,
    origin_of,
    origin_of_module,
)
from .._namespace import Mirror
from .appliers import APPLIERS

# What a callee needs: nothing, NumPy's arrays, or a hand-off for the function that it applies.
_DIRECT, _LENDING, _APPLYING = 0, 1, 2
# An attribute may also be one that is read without running any code, or be unforeseeable.
_STORED, _COMPUTED = 3, 4

_DISPATCHING = (numpy.ufunc, type(numpy.sum))
_C_MEMBERS = (types.MethodDescriptorType, types.WrapperDescriptorType)
_C_FUNCTIONS = (types.BuiltinFunctionType, types.MethodWrapperType)
_Function, _Method, _Module = types.FunctionType, types.MethodType, types.ModuleType
_MOST_CLASSES = 1024
_ABSENT = object()
_classes: dict[Any, Any] = {}


class Class:
    """What is known about the instances of a class."""

    def __init__(self, kind: type) -> None:
        self.kind = kind
        self.members: dict[str, int] = {}
        origins = [origin_of_module(getattr(base, "__module__", None)) for base in kind.__mro__]
        self.is_own = origins[0] is OWN
        self.is_ours = origins[0] is CLARRAY
        self.is_applier = origins[0] is STANDARD and kind.__qualname__ in APPLIERS
        is_dispatching = kind in _DISPATCHING
        self.is_library = not (self.is_ours or is_dispatching) and _has_library(kind, origins)
        # NumPy's array takes ours as a key or a value, and holds it as it is among objects.
        self.converts_items = self.is_library and kind is not numpy.ndarray

    def member(self, name: str) -> int:
        found = self.members.get(name)
        if found is None:
            found = self.members[name] = self._look_up(name)
        return found

    def _look_up(self, name: str) -> int:
        kind = self.kind
        is_hooked = type(_inherited(kind, "__getattribute__")) is not types.WrapperDescriptorType
        if is_hooked or issubclass(kind, (type, super)):
            return _COMPUTED
        member = _inherited(kind, name)
        if member is _ABSENT or type(member) is types.MemberDescriptorType:
            return _STORED if _inherited(kind, "__getattr__") is _ABSENT else _COMPUTED
        if not hasattr(type(member), "__get__"):
            return _STORED
        if type(member) in (staticmethod, classmethod):
            member = member.__func__
        return _needs_of_method(member, self) if callable(member) else _COMPUTED


def _has_library(kind: type, origins: list[str]) -> bool:
    # A class that C code makes without naming its module claims to be built in.
    if kind.__module__ == "builtins" and _is_from_extension(kind):
        return True
    return LIBRARY in origins or NUMPY in origins


def _is_from_extension(kind: type) -> bool:
    return bool(kind.__flags__ & (1 << 9)) and not issubclass(kind, BaseException)  # a heap type


def _inherited(kind: type, name: str) -> Any:
    for base in kind.__mro__:
        if name in vars(base):
            return vars(base)[name]
    return _ABSENT


def class_of(kind: Any) -> Class:
    key = kind if type(kind) is type else id(kind)  # a metaclass may redefine equality
    found = _classes.get(key)
    if found is None:
        if len(_classes) >= _MOST_CLASSES:
            _classes.clear()
        found = _classes[key] = Class(kind)
    return found  # type: ignore[no-any-return]


def origin_of_globals(namespace: Any) -> str:
    """`origin_of`, without a call of Python where the answer is known."""
    file = namespace.get("__file__")
    origin = known.get(file if type(file) is str else namespace.get("__name__"))
    return origin_of(namespace) if origin is None else origin


def origin_of_name(name: Any) -> str:
    """The same for `origin_of_module`."""
    module = sys.modules.get(name) if type(name) is str else None
    return origin_of_globals(module.__dict__) if type(module) is _Module else origin_of_module(name)


def _needs_of(callee: Any) -> int:
    kind = type(callee)
    if kind is _Function:
        return _needs_of_function(callee)
    if issubclass(kind, StandIn):
        return _DIRECT
    if kind is _Method:
        return _needs_of_method(callee.__func__, _class_behind(callee.__self__))
    if kind is _C_FUNCTIONS[0] or kind is _C_FUNCTIONS[1]:
        module, owner = getattr(callee, "__module__", None), callee.__self__
        if module is not None or owner is None:
            origin = origin_of_name(module)
            is_applier = origin is STANDARD and callee.__name__ in APPLIERS
            return _APPLYING if is_applier else _needs_by_origin(origin)
        if type(owner) is _Module:
            return _needs_by_origin(origin_of_globals(owner.__dict__))
        return _LENDING if _class_behind(owner).is_library else _DIRECT
    if issubclass(kind, type):
        if class_of(callee).is_applier:
            return _APPLYING
        return _LENDING if class_of(callee).is_library else _DIRECT
    if kind is functools.partial:
        return _needs_of(callee.func)
    if kind is _C_MEMBERS[0] or kind is _C_MEMBERS[1]:
        return _LENDING if class_of(callee.__objclass__).is_library else _DIRECT
    if not class_of(kind).is_library:
        return _DIRECT
    # All that Cython compiles has a class of the same name, whoever wrote it.
    if kind.__name__ == "cython_function_or_method":
        return _needs_by_origin(origin_of_globals(callee.__globals__))
    return _LENDING


def _class_behind(owner: Any) -> Class:
    return class_of(owner if issubclass(type(owner), type) else type(owner))


def _needs_by_origin(origin: str) -> int:
    return _LENDING if origin is LIBRARY or origin is NUMPY else _DIRECT


def _needs_of_function(function: Any) -> int:
    origin = origin_of_globals(function.__globals__)
    if origin is not STANDARD:
        return _needs_by_origin(origin)
    if function.__qualname__ in APPLIERS:
        return _APPLYING
    # A decorator of the standard library's, such as `singledispatch`.
    wrapped = function.__dict__.get("__wrapped__")
    return _DIRECT if wrapped is None else _needs_of(wrapped)


def _needs_of_method(function: Any, owner: Class) -> int:
    if owner.is_ours:
        return _DIRECT
    if type(function) is _Function and origin_of_globals(function.__globals__) is OWN:
        return _DIRECT
    return _LENDING if owner.is_library else _needs_of(function)


def is_always_direct(kind: type, path: tuple[str, ...]) -> bool:
    """Whether the owner's class alone settles that calling `owner.a.b` needs nothing."""
    if kind is _Module or kind is Mirror:
        return False
    return len(path) == 1 and class_of(kind).member(path[0]) == _DIRECT


def is_direct_member(owner: Any, path: tuple[str, ...]) -> bool:
    """Whether calling `owner.a.b` surely needs nothing, judged without running anyone's code."""
    for position in range(len(path)):
        name, kind = path[position], type(owner)
        if kind is _Module:
            owner = owner.__dict__.get(name, _ABSENT)
        else:
            member = _STORED if kind is Mirror else class_of(kind).member(name)
            if member != _STORED:
                return member == _DIRECT and position == len(path) - 1
            owner = getattr(owner, name, _ABSENT)
        if owner is _ABSENT:
            return False
    return _needs_of(owner) == _DIRECT


def is_lending(callee: Any) -> bool:
    return _needs_of(callee) == _LENDING


def is_applying(callee: Any) -> bool:
    return _needs_of(callee) == _APPLYING and type(callee) is not functools.partial
