"""Arrays from data, and arrays of one value."""

from typing import TYPE_CHECKING, Any

import numpy

from .._array.classes import Array, ndarray, scalar
from .._array.convert import PYTHON_SCALARS, as_array, copy_into, device_dtype
from .._array.dispatch import implements
from .._array.make import allocate, constant, copy_of, from_host, view_of
from .._array.wrapping import is_foreign, is_host_array
from .._meta.dtypes import FLOAT64, DType
from .._meta.layout import Layout, as_order, as_shape, dense, dense_like, fortran_order, strided
from .._meta.settings import settings
from .._meta.signals import Foreign, HostData
from .._runtime.devices import backend_of

if TYPE_CHECKING:
    from .._runtime.backend import Backend

# Converting these makes a new device array. Another object may hand out one that it keeps.
_NEVER_SHARED = (numpy.ndarray, numpy.generic, list, tuple, range, Array, *PYTHON_SCALARS)


def target_backend(device: Any, like: Any = None) -> "Backend":
    """The backend that `device=` and `like=` ask for. Another library's `like` goes to NumPy."""
    if like is not None and not isinstance(like, Array):
        raise Foreign
    return backend_of(like.device if device is None and like is not None else device)


def moved(array: Array, backend: "Backend") -> Array:
    return array if array._storage.backend is backend else from_host(backend, array.to_numpy())


def _has_order(layout: Layout, order: str) -> bool:
    return {"C": layout.c_contiguous, "F": layout.f_contiguous}.get(order, True)


@implements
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


@implements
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


@implements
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


@implements
def ascontiguousarray(a: Any, dtype: Any = None, *, like: Any = None) -> Any:
    return array(a, dtype, copy=None, order="C", ndmin=1, like=like)


@implements
def asfortranarray(a: Any, dtype: Any = None, *, like: Any = None) -> Any:
    return array(a, dtype, copy=None, order="F", ndmin=1, like=like)


@implements
def copy(a: Any, order: str | None = "K", subok: bool = False) -> Any:
    return array(a, order=order, subok=subok)


def _new_layout(shape: Any, dtype: Any, order: str | None) -> Layout:
    shape = as_shape(shape)
    axes = fortran_order(len(shape)) if as_order(order, "C", "CF") == "F" else None
    return dense(FLOAT64 if dtype is None else device_dtype(dtype), shape, axes)


def _empty(backend: "Backend", layout: Layout) -> ndarray:
    return allocate(backend, layout.dtype, layout.shape, layout.axis_order())


def _filled(backend: "Backend", layout: Layout, value: Any) -> ndarray:
    if isinstance(value, (*PYTHON_SCALARS, numpy.generic)):
        return constant(backend, layout, numpy.full((), value, layout.dtype))
    result = constant(backend, layout, 0)
    copy_into(result, moved(as_array(value, backend=backend), backend))
    return result


@implements
def empty(
    shape: Any, dtype: Any = None, order: str | None = "C", *, device: Any = None, like: Any = None
) -> ndarray:
    return _empty(target_backend(device, like), _new_layout(shape, dtype, order))


@implements
def zeros(
    shape: Any, dtype: Any = None, order: str | None = "C", *, device: Any = None, like: Any = None
) -> ndarray:
    return constant(target_backend(device, like), _new_layout(shape, dtype, order), 0)


@implements
def ones(
    shape: Any, dtype: Any = None, order: str | None = "C", *, device: Any = None, like: Any = None
) -> ndarray:
    return constant(target_backend(device, like), _new_layout(shape, dtype, order), 1)


@implements
def full(
    shape: Any,
    fill_value: Any,
    dtype: Any = None,
    order: str | None = "C",
    *,
    device: Any = None,
    like: Any = None,
) -> ndarray:
    if dtype is None:
        dtype = (fill_value if isinstance(fill_value, Array) else numpy.asarray(fill_value)).dtype
    return _filled(target_backend(device, like), _new_layout(shape, dtype, order), fill_value)


def _like(
    model: Any, dtype: Any, order: str | None, subok: bool, shape: Any, device: Any
) -> tuple["Backend", Layout]:
    if not isinstance(model, Array):
        if subok and is_foreign(model):
            raise Foreign
        model = as_array(numpy.asarray(model) if is_foreign(model) else model)
    wanted: DType = model.dtype if dtype is None else device_dtype(dtype)
    layout = dense_like(model._layout, wanted, as_order(order))
    if shape is not None:
        shape = as_shape(shape)
        if len(shape) == layout.ndim and not layout.c_contiguous:
            layout = dense(wanted, shape, layout.axis_order())
        else:
            fortran = order == "F" or (order == "A" and model.flags.fnc)
            layout = _new_layout(shape, wanted, "F" if fortran else "C")
    return target_backend(device, model), layout


@implements
def empty_like(
    prototype: Any,
    /,
    dtype: Any = None,
    order: str | None = "K",
    subok: bool = True,
    shape: Any = None,
    *,
    device: Any = None,
) -> ndarray:
    return _empty(*_like(prototype, dtype, order, subok, shape, device))


@implements
def zeros_like(
    a: Any,
    dtype: Any = None,
    order: str | None = "K",
    subok: bool = True,
    shape: Any = None,
    *,
    device: Any = None,
) -> ndarray:
    return constant(*_like(a, dtype, order, subok, shape, device), 0)


@implements
def ones_like(
    a: Any,
    dtype: Any = None,
    order: str | None = "K",
    subok: bool = True,
    shape: Any = None,
    *,
    device: Any = None,
) -> ndarray:
    return constant(*_like(a, dtype, order, subok, shape, device), 1)


@implements
def full_like(
    a: Any,
    fill_value: Any,
    dtype: Any = None,
    order: str | None = "K",
    subok: bool = True,
    shape: Any = None,
    *,
    device: Any = None,
) -> ndarray:
    return _filled(*_like(a, dtype, order, subok, shape, device), fill_value)
