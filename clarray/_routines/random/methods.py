"""A method of a generator: its single draws are NumPy's, and its arrays are placed."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

import numpy

from ..._array import costs, work
from ..._array.calls import Routine, host_is_open
from ..._array.estimates import Cost
from ..._array.work import count_of
from ..._array.wrapping import PLAIN, adopted
from ..._engine.storage import View
from ..._meta.settings import IS_COMPILED, settings
from ..._runtime.devices import entered_devices
from .callers import needs_host_arrays

PLAIN.update([numpy.random.Generator, numpy.random.RandomState])

_NUMBERS = frozenset([bool, int, float, type(None), numpy.int64, numpy.float64])
_SMALL_DRAW = 2**13
# What a device can draw, bit for bit, of a seeded stream, and where NumPy draws only the indices.
_JUMPING = ("random", "uniform")
_PICKING = ("choice", "permutation", "shuffle")
_WITHOUT_KERNEL = ("hypergeometric", "vonmises", "zipf", "bytes", "random_integers")


class _Ways:
    """The Routines of one method, for each kind of stream."""

    def __init__(self, base: type, name: str) -> None:
        self._base, self._name, self._original = base, name, getattr(base, name)
        self._parameters = list(inspect.signature(self._original).parameters)
        written = costs.second_argument if name == "shuffle" else None
        by_rule = Cost(self._measure, 8, launches=3, cpu_speedup=1.2, written=written)
        on_host = Cost(None, side="host", written=written)
        seeded = Cost(None, side="data", written=written) if name in _PICKING else on_host
        jumps = name in _JUMPING and base is numpy.random.Generator
        self.free = self._routine(True, on_host if name in _WITHOUT_KERNEL else by_rule)
        self.seeded = self._routine(False, seeded)
        self.jumping = self._routine(False, Cost(self._measure, 2, 3, 1.2) if jumps else seeded)
        self.insisting = [
            self._routine(x, Cost(None, side="device", written=written)) for x in (0, 1)
        ]

    def _routine(self, is_parallel: Any, cost: Cost) -> Routine:
        on_device = functools.partial(self._on_device, bool(is_parallel))
        return Routine(f"random.{self._name}", self._original, cost, on_device)

    def _on_device(self, is_parallel: bool, host: Any, /, *args: Any, **kwargs: Any) -> Any:
        from .device_paths import draw

        return draw(host, is_parallel, self._name, self._parameters[1:], args, kwargs)

    def _measure(self, found: work.Found, args: work.Args, kwargs: work.Keywords) -> float:
        if self._name in ("rand", "randn"):
            return count_of(args[1:])
        size = kwargs.get("size")
        if size is None and len(args) > self._size_at:
            size = args[self._size_at]
        if self._name == "permutation" and not found and len(args) > 1:
            size = args[1]
        return work.total(found, args, kwargs) if size is None else count_of(size)

    @functools.cached_property
    def _size_at(self) -> int:
        return self._parameters.index("size") if "size" in self._parameters else sys.maxsize


def method_of(owner: type, name: str) -> Callable[..., Any]:
    base: Any = owner.__base__
    original = getattr(base, name)
    # The most arguments with which a call on numbers gives a number, and the Routines.
    most_for_number: Any = None
    ways: Any = None

    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        nonlocal most_for_number, ways
        if ways is None:
            most_for_number, ways = _most_for_number(original), _Ways(base, name)
        host = self._host
        if not kwargs and len(args) <= most_for_number and _are_numbers(args):
            return original(host, *args)
        if needs_host_arrays(sys._getframe(0 if IS_COMPILED else 1)):  # noqa: SIM102
            if not any([isinstance(x, View) for x in (*args, *kwargs.values())]):  # noqa: C419
                return original(host, *args, **kwargs)
        is_plain = not (self._may_be_marked or settings.narrows_float64) and host_is_open()
        if is_plain and _is_small_draw(args, kwargs, most_for_number):
            draws = original(host, *args, **kwargs) if kwargs else original(host, *args)
            return adopted(draws, [], entered_devices.get()[-1], True)
        if settings.placement == "host":
            return ways.seeded(host, *args, **kwargs)
        is_marked = self._may_be_marked and self._is_marked()
        is_free = self._is_unobserved()
        if is_marked or settings.forces_device or settings.narrows_float64:
            return ways.insisting[is_marked or is_free](host, *args, **kwargs)
        if is_free:
            return ways.free(host, *args, **kwargs)
        return (ways.jumping if self._can_jump else ways.seeded)(host, *args, **kwargs)

    functools.update_wrapper(method, original, ("__name__", "__doc__"))
    method.__module__, method.__qualname__ = owner.__module__, f"{owner.__name__}.{name}"
    return method


def _most_for_number(original: Any) -> int:
    parameters = list(inspect.signature(original).parameters)[1:]
    return min([k for k, name in enumerate(parameters) if name in ("size", "args")], default=-1)


def _is_small_draw(args: tuple[Any, ...], kwargs: dict[str, Any], size_at: int) -> bool:
    """Whether there are only numbers and a shape, which is too small to ask the rule."""
    if kwargs:
        size = kwargs.get("size")
        is_plain = len(kwargs) == 1 and size is not None and _are_numbers(args)
    elif size_at == 0 and _are_numbers(args):  # such as `rand(2, 3)`
        size, is_plain = args, True
    else:
        is_plain = 0 <= size_at == len(args) - 1 and _are_numbers(args[:size_at])
        size = args[size_at] if is_plain else None
    return is_plain and count_of(size) < _SMALL_DRAW


def _are_numbers(values: tuple[Any, ...]) -> bool:
    for value in values:  # noqa: SIM110  (a generator would cost more than the draw)
        if type(value) not in _NUMBERS:
            return False
    return True
