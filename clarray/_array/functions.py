"""NumPy's functions and methods as users get them, by name."""

import functools
from collections.abc import Callable
from typing import Any

import numpy

from .calls import Routine
from .catalog import cost_of
from .standard import ON_HOST


def numpy_function(name: str) -> Callable[..., Any]:
    function: Any = functools.reduce(getattr, name.split("."), numpy)
    return function


@functools.cache
def routine(name: str) -> Routine:
    """For a name such as "sum", "linalg.solve" or "ndarray.sort"."""
    original = numpy_function(name)
    return presented(Routine(name, ON_HOST.get(name, original), cost_of(name), None, original))


@functools.cache
def scalar_method(name: str) -> Routine:
    """NumPy's scalars have their own versions of the array's methods."""
    of_array, member = routine(name), name.removeprefix("ndarray.")

    def on_host(scalar: Any, /, *args: Any, **kwargs: Any) -> Any:
        return getattr(scalar, member)(*args, **kwargs)

    return Routine(name, ON_HOST.get(name, on_host), of_array._cost, None, of_array._original)


def presented(function: Any) -> Any:
    """Name and document a Routine as users know it, which also lets it be pickled."""
    module, _, name = function._name.rpartition(".")
    function.__name__ = function.__qualname__ = name
    function.__module__ = f"clarray.{module}" if module else "clarray"
    function.__doc__ = function._original.__doc__
    function.__wrapped__ = function._host
    return function
