"""Questions about shapes, dtypes and memory, which need no array data."""

from collections.abc import Callable
from typing import Any

import numpy

from .._array.classes import Array, ndarray
from .._array.precision import held
from .._meta.settings import settings
from .._meta.views import overlap
from .common.operands import hollow

__all__ = [
    "can_cast", "common_type", "iscomplexobj", "isfortran", "isrealobj", "isscalar", "iterable",
    "may_share_memory", "min_scalar_type", "ndim", "result_type", "shape", "shares_memory", "size",
]  # fmt: skip


def _asked_of_hollow_arrays(question: Callable[..., Any]) -> Callable[..., Any]:
    def ask(*args: Any, **kwargs: Any) -> Any:
        return question(*map(hollow, args), **{key: hollow(x) for key, x in kwargs.items()})

    ask.__wrapped__ = question  # type: ignore[attr-defined]
    return ask


shape = _asked_of_hollow_arrays(numpy.shape)
ndim = _asked_of_hollow_arrays(numpy.ndim)
size = _asked_of_hollow_arrays(numpy.size)
isscalar = _asked_of_hollow_arrays(numpy.isscalar)
iscomplexobj = _asked_of_hollow_arrays(numpy.iscomplexobj)
isrealobj = _asked_of_hollow_arrays(numpy.isrealobj)
iterable = _asked_of_hollow_arrays(numpy.iterable)
can_cast = _asked_of_hollow_arrays(numpy.can_cast)
common_type = _asked_of_hollow_arrays(numpy.common_type)


def result_type(*arrays_and_dtypes: Any) -> Any:
    """As `numpy.result_type`. With a device array among them, it is a dtype that its device has."""
    dtype = numpy.result_type(*map(hollow, arrays_and_dtypes))
    for value in arrays_and_dtypes:
        if isinstance(value, Array) and settings.narrows_float64:
            return held(value._storage.backend, dtype)
    return dtype


def min_scalar_type(a: Any, /) -> Any:
    # Only for a single value does the answer depend on more than the dtype.
    return numpy.min_scalar_type(a._only_element() if isinstance(a, Array) else hollow(a))


def isfortran(a: Any) -> bool:
    return bool(a.flags.fnc)


def shares_memory(a: Any, b: Any, /, max_work: Any = -1) -> bool:
    if not isinstance(a, Array) and not isinstance(b, Array):
        return numpy.shares_memory(a, b, max_work)
    if not (type(a) is type(b) is ndarray and a._storage is b._storage):
        return False
    return overlap(a._layout, a._offset, b._layout, b._offset, max_work)


def may_share_memory(a: Any, b: Any, /, max_work: Any = 0) -> bool:
    if not isinstance(a, Array) and not isinstance(b, Array):
        return numpy.may_share_memory(a, b, max_work)
    return shares_memory(a, b, max_work)
