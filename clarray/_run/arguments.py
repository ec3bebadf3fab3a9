"""What a library gets in the place of our objects: NumPy's, on the same memory and state."""

import functools
import types
from typing import Any

import numpy

from .._array.host_classes import ArrayType
from .._array.records import Records
from .._array.stand_ins import Extension
from .._array.wrapping import StandIn, lend
from .._engine.storage import View
from .._meta.origins import OWN
from .._namespace import Mirror
from .._runtime import profiling
from .callbacks import watch_class, watch_function
from .callees import class_of, origin_of_globals
from .containers import CallWithContainers, entries_of, items_of, put
from .offers import answer_of_device

# A longer container is searched only if its first item holds an array.
_SHORT = 32
_DEEPEST = 4
_HostArray = numpy.ndarray
_profiles = profiling.active


class Handing:
    """One hand-off. An array that occurs twice in it is lent once, so that `a is b` holds."""

    def __init__(self) -> None:
        self.loans: dict[int, Any] = {}
        # Those with a loan somewhere inside. Lists and dicts are changed in place, since the
        # library may change them too, or keep them.
        self.containers: list[Any] = []
        self.originals: dict[int, Any] = {}
        self.count = 0  # of the replacements so far

    def convert(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is float or kind is int or kind is str or kind is _HostArray or value is None:
            return value
        if issubclass(kind, View) or kind is Records:
            self.count += 1
            if id(value) not in self.loans:
                self.loans[id(value)] = value._lent() if kind is Records else lend(value)
            return self.loans[id(value)]
        if issubclass(kind, (tuple, list, dict)):
            return self._container(value, depth + 1) if depth < _DEEPEST else value
        return _counterpart(value)

    def _container(self, value: Any, depth: int) -> Any:
        items, count = items_of(value), self.count
        if len(items) > _SHORT and not _holds_array(next(iter(items)), depth):
            return value
        if isinstance(value, tuple):
            value = self._tuple(value, depth)
        else:
            for key, item in entries_of(value):
                new = self.convert(item, depth)
                if new is not item:
                    self.count += 1
                    self.originals[id(new)] = new, item
                    put(value, key, new)
        if self.count != count:
            self.containers.append(value)
        return value

    def _tuple(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is not tuple and not hasattr(kind, "_fields"):
            return value
        items = [self.convert(item, depth) for item in value]
        for position in range(len(items)):
            if items[position] is not value[position]:
                return tuple(items) if kind is tuple else kind._make(items)
        return value


def _holds_array(value: Any, depth: int) -> bool:
    kind = type(value)
    if not issubclass(kind, (tuple, list, dict)) or depth >= _DEEPEST:
        return kind is _HostArray or kind is Records or issubclass(kind, View)
    items = items_of(value)
    for item in items:
        if _holds_array(item, depth + 1):
            return True
        if len(items) > _SHORT:
            break
    return False


def _counterpart(value: Any) -> Any:
    """For what is neither an array nor a container."""
    kind = type(value)
    if kind is ArrayType or kind is Extension:
        return value.__numpy_class__()
    if kind is types.FunctionType:
        if origin_of_globals(value.__globals__) is OWN:
            watch_function(value)
    elif kind is types.MethodType:
        _counterpart(value.__func__)
    elif kind is functools.partial:
        _counterpart(value.func)
    elif class_of(kind).is_own:
        watch_class(kind)
    elif class_of(kind).is_ours:
        return _numpys(value)
    return value


def _numpys(value: Any) -> Any:
    if isinstance(value, StandIn):
        return value._original
    if isinstance(value, Mirror):
        return value.__numpy_module__()
    if hasattr(type(value), "_observed"):  # a generator; numpy.random is imported only on demand
        return value._observed()
    return value


def handed(value: Any) -> Any:
    """For good: the library keeps it, or it has no other owner."""
    return Handing().convert(value, 0)


def lending_call(callee: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """The call of a library, ready to be made without arguments, and without a frame of ours."""
    while type(callee) is functools.partial:
        callee, args, kwargs = callee.func, callee.args + args, callee.keywords | kwargs
    if answer := answer_of_device(callee, args, kwargs):
        return answer.pop
    if _profiles:
        profiling.count_library_call(callee)
    handing = Handing()
    given = [handing.convert(value, 0) for value in args]
    named = {name: handing.convert(value, 0) for name, value in kwargs.items()}
    call = functools.partial(callee, *given, **named)
    return (
        CallWithContainers(call, handing.containers, handing.originals)
        if handing.originals
        else call
    )
