"""A script's calls of SciPy are offered to the device before SciPy gets them."""

import types
from typing import Any

import numpy

from .._engine.storage import View
from .._meta.primitives import element_count
from .._meta.settings import settings

# With arrays of fewer elements in all, a call is not worth the time of asking the rule.
_FEW = 512
_Function, _HostArray = types.FunctionType, numpy.ndarray


def answer_of_device(callee: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
    """The call's result as the one item, or no item if the call is the library's own."""
    kind = type(callee)
    if kind is not _Function and kind.__module__ != "uarray":  # the class of `scipy.fft`'s
        return []
    home = getattr(callee, "__module__", None)
    if type(home) is not str or not home.startswith("scipy."):
        return []
    size = _size_of(args) + (_size_of(tuple(kwargs.values())) if kwargs else 0)
    if size < _FEW and not settings.forces_device:
        return []
    from .._interop.scipy.calls import DECLINED, offer_for

    offer = offer_for(callee)
    result = DECLINED if offer is None else offer(*args, **kwargs)
    return [] if result is DECLINED else [result]


def _size_of(values: tuple[Any, ...]) -> float:
    size = 0.0
    for value in values:
        if isinstance(value, View):
            array = value
            size += array._size
        elif type(value) is _HostArray:
            size += element_count(value)
        elif type(value) is tuple:
            size += _size_of(value)
    return size
