"""A library also gets our arrays through operators, and inside the user's objects.

It takes them for NumPy's, so what NumPy computes for it from them must be NumPy's.
"""

import functools
import sys
from collections.abc import Callable
from typing import Any

from .._array.classes import Array
from .._array.gateway import call_on_loans
from .._array.wrapping import lend
from .._meta.origins import CLARRAY, LIBRARY, NUMPY
from .._meta.settings import IS_COMPILED
from .callees import origin_of_globals

_GIVING_ARRAYS = """argsort astype clip copy cumsum dot flatten nonzero ravel repeat reshape round
    squeeze swapaxes take transpose view""".split()  # noqa: SIM905


def array_ufunc(array: Any, ufunc: Any, method: str, /, *inputs: Any, **kwargs: Any) -> Any:
    if _is_called_by_library(2):
        return call_on_loans(getattr(ufunc, method), inputs, kwargs, None)
    return Array.__array_ufunc__(array, ufunc, method, *inputs, **kwargs)


def array_function(array: Any, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
    if _is_called_by_library(2) and _are_within_reach(array, args, kwargs):
        return call_on_loans(function, args, kwargs, None)
    return Array.__array_function__(array, function, types, args, kwargs)


def _are_within_reach(array: Any, args: Any, kwargs: Any) -> bool:
    """In another container than a list or a tuple, the array would only be dispatched on again."""
    for value in (*args, *kwargs.values()):
        if value is array:
            return True
        if isinstance(value, (list, tuple)) and _are_within_reach(array, value, {}):
            return True
    return False


def watching_class(on_believed: Callable[[], None]) -> Callable[[], None]:
    """For `class_watchers`: reports that a library has taken an array for NumPy's."""

    def watch() -> None:
        if _is_called_by_library(3):
            on_believed()

    return watch


def members_for_libraries() -> dict[str, Any]:
    """Having checked its class, a library passes `x.astype(...)` or `x.T` straight to C."""
    members = {name: _member(name, getattr(Array, name)) for name in _GIVING_ARRAYS}
    return {**members, "T": property(_member("transpose", Array.transpose))}


def _member(name: str, ours: Any) -> Any:
    @functools.wraps(ours)
    def member(array: Any, /, *args: Any, **kwargs: Any) -> Any:
        if _is_called_by_library(2):
            return getattr(lend(array), name)(*args, **kwargs)
        return ours(array, *args, **kwargs)

    return member


def _is_called_by_library(own_frames: int) -> bool:
    """NumPy's own Python code, such as `numpy.ma`, counts as one unless we have called it."""
    frame: Any = sys._getframe(0 if IS_COMPILED else own_frames)
    if frame.f_globals.get("__name__") == "clarray._array.host_classes":
        frame = frame.f_back
    is_in_numpy = False
    while frame is not None:
        origin = origin_of_globals(frame.f_globals)
        if origin is not NUMPY:
            return origin is LIBRARY or (is_in_numpy and origin is not CLARRAY)
        frame, is_in_numpy = frame.f_back, True
    return False
