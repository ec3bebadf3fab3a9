"""The ufuncs that users see: one for each of NumPy's."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy

from .._engine.storage import View
from .calls import Routine
from .catalog import DEVICE_PATHS, cost_of
from .costs import BY_NATURE, SPECIAL
from .estimates import Cost
from .standard import ON_HOST
from .wrapping import CLASSES


def _is_number(value: Any) -> bool:
    kind = type(value)
    return kind is float or kind is int or (kind in CLASSES and kind is not numpy.ndarray)


class ufunc(Routine):
    """An elementwise function, with the arguments and methods of `numpy.ufunc`."""

    __module__ = "clarray"

    def __init__(self, original: Any, cost: Cost, find_kernels: Callable[[], Any]) -> None:
        """`find_kernels` gives the `DeviceUfunc`, which takes imports that small work is spared."""
        name = original.__name__
        host: Any = ON_HOST.get(name, original) if vars(numpy).get(name) is original else original
        Routine.__init__(self, name, host, cost, self._first_on_device, original)
        self._find_kernels = find_kernels
        self._inputs = original.nin
        self._takes_numbers = type(original) is numpy.ufunc
        self._methods: dict[str, Routine] = {}
        self.__name__ = self.__qualname__ = original.__name__
        self.__doc__ = original.__doc__
        self.__module__ = "clarray"

    def __repr__(self) -> str:
        return repr(self._original)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(f"'ufunc' object has no attribute {name!r}")
        return getattr(self._original, name)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.apply(args, kwargs)

    def apply(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if not kwargs and len(args) == self._inputs and len(args) <= 2:
            a, b = args[0], args[len(args) - 1]
            if isinstance(a, View):
                array = a
                if len(args) == 1:
                    return self.unary(array)
                return self.binary(a, b, array._storage.device)
            if isinstance(b, View):
                array = b
                return self.binary(a, b, array._storage.device)
            if self._takes_numbers and _is_number(a) and _is_number(b):
                return self._original(a) if len(args) == 1 else self._original(a, b)
        return self.call(args, kwargs)

    def reduce(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.method("reduce").call(args, kwargs)

    def accumulate(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.method("accumulate").call(args, kwargs)

    def reduceat(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.method("reduceat").call(args, kwargs)

    def outer(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.method("outer").call(args, kwargs)

    def at(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.method("at").call(args, kwargs)

    def method(self, name: str) -> Routine:
        if name not in self._methods:
            self._methods[name] = _method_of(self, name)
        return self._methods[name]

    def _first_on_device(self, /, *args: Any, **kwargs: Any) -> Any:
        self._device = self._find_kernels()
        return self._device(*args, **kwargs)


def _method_of(function: ufunc, name: str) -> Routine:
    def on_device(*args: Any, **kwargs: Any) -> Any:
        return DEVICE_PATHS[f"ufunc.{name}"](function._find_kernels(), *args, **kwargs)

    def on_host(*args: Any, **kwargs: Any) -> Any:
        return getattr(function._original, name)(*args, **kwargs)

    usual = cost_of(f"ufunc.{name}")
    cost = usual if function._cost.side == "rule" else function._cost
    if cost.written is not usual.written:
        cost = Cost(cost.measure, side=cost.side, written=usual.written)
    host = getattr(function._original, name) if function._takes_numbers else on_host
    return Routine(f"ufunc.{name}", host, cost, on_device, getattr(numpy.add, name))


def _of_numpy(original: numpy.ufunc) -> ufunc:
    def find_kernels() -> Any:
        from .ufuncs import DEVICE_UFUNCS

        return DEVICE_UFUNCS[original]

    return ufunc(original, cost_of(original.__name__), find_kernels)


UFUNCS: dict[Any, ufunc] = {
    original: _of_numpy(original)
    for original in vars(numpy).values()
    if isinstance(original, numpy.ufunc)
}


def _routed(original: Any) -> Any:
    from .special import routed

    return routed(original)


def _call_routed(original: Any, /, *args: Any, **kwargs: Any) -> Any:
    return _routed(original)(*args, **kwargs)


def of_library(original: Any) -> ufunc:
    """What runs in the place of a ufunc that is not NumPy's."""
    find_kernels = partial(_routed, original)
    name = original.__name__
    # In its Array API mode, `scipy.special` itself holds wrappers.
    homes = [sys.modules.get(home) for home in ("scipy.special", "scipy.special._ufuncs")]
    is_scipys = any([getattr(home, name, None) is original for home in homes])  # noqa: C419
    function = ufunc(
        original, SPECIAL.get(name, BY_NATURE) if is_scipys else BY_NATURE, find_kernels
    )
    if is_scipys:  # a user's ufunc, and all that its function refers to, must be free to die
        UFUNCS[original] = function
    else:  # and without waiting for the collector, as it would in a cycle with its own method
        function._device = partial(_call_routed, original)
    return function
