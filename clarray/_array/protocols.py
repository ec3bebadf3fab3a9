"""How NumPy, the Array API, `copy` and `pickle` reach device arrays."""

import sys
from collections.abc import Callable
from typing import Any

import numpy

from .._runtime.devices import backend_of
from .classes import Array, scalar
from .convert import Foreign, HostData, is_foreign
from .dispatch import ROUTINES, fallback, routine
from .gateway import call_numpy
from .make import array_or_scalar, copy_of, for_user, from_host
from .special import routed
from .ufuncs import UFUNCS

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
_PICKLE_FORMAT = 1
_MIRRORED = ("numpy", "numpy.linalg", "numpy.fft", "numpy.lib.stride_tricks", "numpy.lib.scimath")


def _attach(function: Callable[..., Any]) -> None:
    setattr(Array, function.__name__, function)


def _is_other_duck_array(kind: type) -> bool:
    known = issubclass(kind, (Array, numpy.ndarray)) or hasattr(kind, "__pandas_priority__")
    return not known


@_attach
def __array_function__(self: Array, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
    if any(map(_is_other_duck_array, types)):
        return NotImplemented
    name = f"{function.__module__}.{function.__name__}".removeprefix("numpy.")
    # With like=, `self` is not among the arguments and is there to name the device.
    with self.device:
        if function.__module__ in _MIRRORED:
            return routine(name)(*args, **kwargs)
        # Text, records and series: the submodules that remain NumPy's own.
        return call_numpy(name, function, args, kwargs, HostData)


@_attach
def __array_ufunc__(self: Array, original: Any, method: str, *inputs: Any, **kwargs: Any) -> Any:
    foreign = [x for x in (*inputs, *kwargs.get("out", ())) if is_foreign(x)]
    if any(hasattr(x, "__array_ufunc__") and _is_other_duck_array(type(x)) for x in foreign):
        return NotImplemented
    if original in UFUNCS and not foreign:
        return getattr(UFUNCS[original], method)(*inputs, **kwargs)
    if not foreign and (special := routed(original)):
        return getattr(special, method)(*inputs, **kwargs)
    # Another library's ufunc, such as SciPy's, is no gap of ours.
    reason = Foreign if foreign else HostData
    return call_numpy(original.__name__, getattr(original, method), inputs, kwargs, reason)


@_attach
def __array_namespace__(self: Array, /, *, api_version: str | None = None) -> Any:
    if api_version is not None and api_version not in API_VERSIONS:
        raise ValueError(f'Version "{api_version}" of the Array API Standard is not supported.')
    return sys.modules["clarray"]


@_attach
def __copy__(self: Array) -> Array:
    return array_or_scalar(copy_of(self)) if isinstance(self, scalar) else copy_of(self)


@_attach
def __deepcopy__(self: Array, memo: Any) -> Array:
    copy: Array = self.__copy__()
    return copy


@_attach
def __reduce__(self: Array) -> tuple[Any, ...]:
    return _unpickle, (_PICKLE_FORMAT, self._on_host())


def _unpickle(version: int, host: Any) -> Any:
    """Pickles name this function as `clarray._unpickle`, so that name and format 1 stay for ever.

    Format 1 holds NumPy's array or scalar, and loads onto the current device.
    """
    if version != _PICKLE_FORMAT:
        raise ValueError(f"this pickle has format {version}: it needs a newer clarray")
    array = from_host(backend_of(), numpy.asarray(host))
    return array if isinstance(host, numpy.ndarray) else for_user(array_or_scalar(array))


_unpickle.__module__ = "clarray"


def _pandas_kind(self: Array) -> str:
    """pandas takes a mask only from its own types, which it knows by this attribute.

    This kind is its wrapper around a NumPy array, which it opens with `to_numpy()`.
    """
    if self.ndim != 1 or self.dtype.kind != "b":
        raise AttributeError("_typ")
    return "npy_extension"


Array._typ = property(_pandas_kind)  # type: ignore[attr-defined]


def attach_remaining_methods() -> None:
    """Give arrays each method of NumPy's that no routine implements, through the gateway."""
    for name, member in vars(numpy.ndarray).items():
        missing = not hasattr(Array, name) and f"ndarray.{name}" not in ROUTINES
        if callable(member) and missing and not name.startswith("_"):
            setattr(Array, name, fallback(f"ndarray.{name}"))
