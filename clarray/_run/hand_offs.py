# cython: binding=False, always_allow_keywords=False
"""What rewritten code calls. The directives above let the interpreter call it as it calls `len`."""

import functools
import sys
import types
import typing
from typing import Any

import numpy

from .._array.classes import ndarray
from .._array.records import Records
from .._array.stand_ins import pickled_as
from .._meta.origins import LIBRARY
from .._meta.settings import IS_COMPILED
from .._namespace import Mirror
from .appliers import APPLIERS
from .arguments import handed, lending_call
from .callees import (
    class_of,
    is_always_direct,
    is_applying,
    is_direct_member,
    is_lending,
    origin_of_globals,
)
from .containers import restore_containers, under_way
from .results import received

_HostArray = numpy.ndarray
_partial = functools.partial
_Method = types.MethodType
_references = sys.getrefcount
_SHORT = 32
_NO_MODULE = object()
# Compiled functions have no frames.
_OWN_FRAMES = 0 if IS_COMPILED else 2


class Guard:
    """A constant of one call, `owner.a.b(...)`, that says whether it can be made as it stands."""

    def __init__(self, path: tuple[str, ...]) -> None:
        self._path = path
        self._direct_class: Any = None  # the last whose instances all have a direct member
        self._direct_module: Any = _NO_MODULE  # the same for `np`

    def is_direct(self, owner: Any, /) -> bool:
        kind = type(owner)
        if kind is self._direct_class or owner is self._direct_module:
            return True
        if self._path and is_always_direct(kind, self._path):
            self._direct_class = kind
            return True
        is_direct = is_direct_member(owner, self._path)
        if is_direct and kind is Mirror:
            self._direct_module = owner
        return is_direct

    def __reduce__(self) -> tuple[Any, ...]:
        return types.SimpleNamespace, (), {"is_direct": id}


class HandOffs:
    """Its one instance is a constant of the rewritten code, so no namespace shows it."""

    def call(self, callee: Any, /, *args: Any, **kwargs: Any) -> Any:
        """The call, which the user's frame then makes: libraries look at their caller's frame."""
        if not callable(callee):
            return callee
        if is_lending(callee):
            return lending_call(callee, args, kwargs)
        if (kwargs or (args and callable(args[0]))) and is_applying(callee):
            keyword = APPLIERS.get(callee.__qualname__)
            if keyword in kwargs:
                kwargs[keyword] = _applied(kwargs[keyword])
            elif keyword is None and args:
                args = (_applied(args[0]), *args[1:])
        if kwargs:
            return _partial(callee, *args, **kwargs)
        return _Method(callee, args[0]) if _is_bindable(args) else _partial(callee, *args)

    def result(self, value: Any, /) -> Any:
        if under_way:
            restore_containers()
        kind = type(value)
        if kind is _HostArray or kind is tuple or kind is list or kind is dict:
            is_unshared = _references(value) == _UNSHARED
            return received(value, is_unshared, 0)
        return value

    def references(self, value: Any, /) -> int:
        """As `result` counts them."""
        return _references(value)

    def target(self, owner: Any, /) -> Any:
        """What to subscript, or to assign an attribute of."""
        kind = type(owner)
        if kind is ndarray or kind is list or kind is dict or not class_of(kind).converts_items:
            return owner
        return _Target(owner)

    def returned(self, value: Any, /) -> Any:
        kind = type(value)
        if kind is ndarray or kind is list or kind is dict:
            return _for_caller(value)
        if isinstance(value, tuple) and _may_hold_arrays(value):
            return _for_caller(value)
        return value

    def offered(self, value: Any, /) -> Any:
        """What `__array__` returns. NumPy's C code calls that, and takes only its own array."""
        return handed(value)

    def kind(self, kind: Any, /) -> Any:
        """For both sides of `type(x) is np.ndarray`, so that either kind of array passes."""
        return ndarray if kind is _HostArray or kind is Records else kind

    def __reduce__(self) -> tuple[Any, ...]:
        """A function that is pickled with its code will run on NumPy, and need none of this."""
        same = _partial(typing.cast, None)
        members = dict.fromkeys(["result", "target", "returned", "offered", "kind"], same)
        return types.SimpleNamespace, (), {**members, "call": _partial}


def _is_bindable(args: tuple[Any, ...]) -> bool:
    """A method is the quickest way to attach one argument, unless that is None."""
    return len(args) == 1 and args[0] is not None


def _may_hold_arrays(items: Any) -> bool:
    for item in tuple.__iter__(items) if type(items) is not tuple else items:
        kind = type(item)
        if kind is ndarray or kind is tuple or kind is list or kind is dict:
            return True
        if len(items) > _SHORT:
            break
    return False


def _for_caller(value: Any) -> Any:
    caller = sys._getframe(_OWN_FRAMES).f_back
    if caller is not None and origin_of_globals(caller.f_globals) is LIBRARY:
        return handed(value)
    return value


class _Target:
    """Stands for a library's object in one statement."""

    def __init__(self, owner: Any) -> None:
        self.__dict__["held"] = [owner]

    def __getitem__(self, key: Any) -> Any:
        return self.held[0][handed(key)]  # type: ignore[attr-defined]

    # These let go of the object first: pandas knows a chained assignment by its references.

    def __setitem__(self, key: Any, value: Any) -> None:
        self.held.pop()[handed(key)] = handed(value)  # type: ignore[attr-defined]

    def __delitem__(self, key: Any) -> None:
        del self.held.pop()[handed(key)]  # type: ignore[attr-defined]

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.held.pop(), name, handed(value))  # type: ignore[attr-defined]


def _applied(function: Any) -> Any:
    return _Applied(function) if callable(function) and is_lending(function) else function


class _Applied:
    """A library's function that `map` or a pool calls on the user's behalf."""

    def __init__(self, function: Any) -> None:
        self._function = function

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return HAND_OFFS.result([lending_call(self._function, args, kwargs)()])[0]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._function, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled_as(self._function)


HAND_OFFS = HandOffs()
# Through Python, as rewritten code calls it.
_UNSHARED = eval("hand_offs.references([])", {"hand_offs": HAND_OFFS})
