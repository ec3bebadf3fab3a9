"""Replacing objects wherever a program's own data refers to them."""

import contextlib
import gc
import sys
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from types import (
    CellType,
    FrameType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any


class Substitution:
    """Tests go by `type`, since `isinstance` would run the code of any proxy that it met."""

    def __init__(
        self,
        pairs: list[tuple[Any, Any]],
        convert: Callable[[Any], Any],
        is_own_module: Callable[[Mapping[str, Any]], bool],
    ) -> None:
        """`convert` gives the replacement for any other instance of a class of clarray's."""
        # Holding the old object keeps its id from being used again.
        self._known = {id(old): (old, new) for old, new in pairs}
        self._convert = convert
        self._is_own_module = is_own_module

    def apply(self, roots: Iterable[Any]) -> None:
        waiting, seen = list(roots), {}
        while waiting:
            holder = waiting.pop()
            if id(holder) not in seen and self._may_enter(holder):
                seen[id(holder)] = holder
                parts = _parts_of(holder)
                if any(self._replaced(part) is not part for part in parts):
                    self._rewrite(holder)
                waiting += parts

    def _may_enter(self, holder: Any) -> bool:
        kind = type(holder)
        if id(holder) in self._known and self._known[id(holder)][1] is not holder:
            return kind in (partial, MethodType) or issubclass(kind, tuple)
        if issubclass(kind, type):
            module = sys.modules.get(holder.__module__)
            return module is not None and self._is_own_module(vars(module))
        return not issubclass(kind, (ModuleType, FrameType)) and not _is_clarrays(kind)

    def _replaced(self, value: Any) -> Any:
        if id(value) not in self._known:
            if (new := self._rebuilt(value)) is value:
                return value
            self._known[id(value)] = value, new
        return self._known[id(value)][1]

    def _rebuilt(self, value: Any) -> Any:
        """What cannot be changed in place is made anew."""
        kind = type(value)
        if kind is tuple or (issubclass(kind, tuple) and hasattr(kind, "_make")):
            items = [self._replaced(item) for item in value]
            if any(new is not old for new, old in zip(items, value, strict=True)):
                return tuple.__new__(kind, items)
        elif kind is partial:
            function, args = self._replaced(value.func), self._replaced(value.args)
            if function is not value.func or args is not value.args:
                keywords = {key: self._replaced(item) for key, item in value.keywords.items()}
                return partial(function, *args, **keywords)
        elif kind is MethodType:
            if (owner := self._replaced(value.__self__)) is not value.__self__:
                return getattr(owner, value.__name__, value)
        elif _is_clarrays(kind):
            return self._convert(value)
        return value

    def _rewrite(self, holder: Any) -> None:
        kind = type(holder)
        if issubclass(kind, dict):
            self._put_all(dict.items(holder), partial(dict.__setitem__, holder))
        elif issubclass(kind, (list, deque)):
            self._put_all(enumerate(holder), holder.__setitem__)
        elif kind is CellType:
            holder.cell_contents = self._replaced(holder.cell_contents)
        elif kind is FunctionType:
            holder.__defaults__ = self._replaced(holder.__defaults__)
        elif issubclass(kind, type):
            self._put_all(vars(holder).items(), partial(type.__setattr__, holder))
            return
        with contextlib.suppress(AttributeError):
            attributes = object.__getattribute__(holder, "__dict__")
            self._put_all(attributes.items(), attributes.__setitem__)
        for base in kind.__mro__:
            for slot in vars(base).values() if "__slots__" in vars(base) else ():
                with contextlib.suppress(AttributeError):
                    if type(slot) is MemberDescriptorType:
                        slot.__set__(holder, self._replaced(slot.__get__(holder)))

    def _put_all(self, items: Iterable[tuple[Any, Any]], put: Callable[[Any, Any], Any]) -> None:
        for key, old in list(items):
            if (new := self._replaced(old)) is not old:
                put(key, new)


def _parts_of(holder: Any) -> list[Any]:
    kind = type(holder)
    if kind is FunctionType:  # without its module's variables
        parts = [holder.__defaults__, holder.__kwdefaults__, holder.__closure__, vars(holder)]
    else:
        parts = list(vars(holder).values()) if issubclass(kind, type) else gc.get_referents(holder)
    return list(filter(gc.is_tracked, parts))


def _is_clarrays(kind: type) -> bool:
    return str(kind.__module__).partition(".")[0] == "clarray"
