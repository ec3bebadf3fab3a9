"""Arrays of one value, or of none yet."""

from typing import TYPE_CHECKING, Any

import numpy

from ..._array.classes import Array, ndarray
from ..._array.convert import PYTHON_SCALARS, as_array, copy_into, device_dtype
from ..._array.make import allocate, constant
from ..._array.wrapping import is_foreign
from ..._meta.dtypes import FLOAT64, DType
from ..._meta.layout import Layout, as_order, as_shape, dense, dense_like, fortran_order
from ..._meta.signals import Foreign
from ..common.operands import moved, target_backend

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

__all__ = ["empty", "empty_like", "full", "full_like", "ones", "ones_like", "zeros", "zeros_like"]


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


def empty(
    shape: Any, dtype: Any = None, order: str | None = "C", *, device: Any = None, like: Any = None
) -> ndarray:
    return _empty(target_backend(device, like), _new_layout(shape, dtype, order))


def zeros(
    shape: Any, dtype: Any = None, order: str | None = "C", *, device: Any = None, like: Any = None
) -> ndarray:
    return constant(target_backend(device, like), _new_layout(shape, dtype, order), 0)


def ones(
    shape: Any, dtype: Any = None, order: str | None = "C", *, device: Any = None, like: Any = None
) -> ndarray:
    return constant(target_backend(device, like), _new_layout(shape, dtype, order), 1)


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
