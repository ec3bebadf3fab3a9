"""Arrays from existing data."""

from typing import Any

import numpy

from ..._array.classes import Array, scalar
from ..._array.convert import PYTHON_SCALARS, as_array
from ..._array.make import copy_of, view_of
from ..._array.wrapping import is_foreign, is_host_array
from ..._meta.layout import Layout, as_order, strided
from ..._meta.settings import settings
from ..._meta.signals import HostData
from ..common.operands import moved, same_kind, target_backend

__all__ = ["array", "asanyarray", "asarray", "ascontiguousarray", "asfortranarray", "copy"]

# Converting these makes a new device array. Another object may hand out one that it keeps.
_NEVER_SHARED = (numpy.ndarray, numpy.generic, list, tuple, range, Array, *PYTHON_SCALARS)


def _has_order(layout: Layout, order: str) -> bool:
    return {"C": layout.c_contiguous, "F": layout.f_contiguous}.get(order, True)


def array(
    object: Any,
    dtype: Any = None,
    *,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    ndmax: int = 0,
    device: Any = None,
    like: Any = None,
) -> Any:
    if isinstance(copy, str):
        raise ValueError("strings are not allowed for 'copy' keyword. Use True/False/None instead.")
    order = as_order(order)
    if _may_be_aliased(object, copy, subok):
        raise HostData
    if is_foreign(object):
        object = numpy.asarray(object, dtype)
    backend = None if device is None and like is None else target_backend(device, like)
    if isinstance(object, Array) and backend and not object._storage.backend.has_float64:
        result = as_array(moved(object, backend), dtype)  # its own device may lack the dtype
    else:
        result = as_array(object, dtype, backend)
    if 0 < ndmax < result.ndim:
        raise HostData
    result = result if backend is None else moved(result, backend)
    must_copy = copy and (result is object or not isinstance(object, _NEVER_SHARED))
    if must_copy or isinstance(result, scalar) or not _has_order(result._layout, order):
        result = copy_of(result, order=order)
    if copy is False and result is not object:
        raise ValueError("Unable to avoid copy while creating an array as requested.")
    if (missing := ndmin - result.ndim) > 0:
        layout = result._layout
        shape, strides = (1,) * missing + layout.shape, (layout.size,) * missing + layout.strides
        result = view_of(result, strided(layout.dtype, shape, strides))
    return result


def _may_be_aliased(source: Any, copy: bool | None, subok: bool) -> bool:
    """Whether NumPy may return a subclass, or memory that the caller can write through."""
    if is_host_array(source):
        is_mapped = isinstance(source, numpy.memmap)
        is_subclass = subok and type(source) is not numpy.ndarray
        return is_subclass or (not copy and (settings.running_script or is_mapped))
    return not copy and not isinstance(source, _NEVER_SHARED)


def asarray(
    a: Any,
    /,
    dtype: Any = None,
    order: str | None = None,
    *,
    device: Any = None,
    copy: bool | None = None,
    like: Any = None,
) -> Any:
    return array(a, dtype, copy=copy, order=order, device=device, like=like)


def asanyarray(
    a: Any,
    dtype: Any = None,
    order: str | None = None,
    *,
    device: Any = None,
    copy: bool | None = None,
    like: Any = None,
) -> Any:
    return array(a, dtype, copy=copy, order=order, subok=True, device=device, like=like)


def ascontiguousarray(a: Any, dtype: Any = None, *, like: Any = None) -> Any:
    return array(a, dtype, copy=None, order="C", ndmin=1, like=like)


def asfortranarray(a: Any, dtype: Any = None, *, like: Any = None) -> Any:
    return array(a, dtype, copy=None, order="F", ndmin=1, like=like)


def copy(a: Any, order: str | None = "K", subok: bool = False) -> Any:
    return array(a, order=order, subok=subok)


def ndarray_copy(a: Array, order: str | None = "C") -> Array:
    return same_kind(copy_of(a, order=as_order(order, "C")), a)
