"""Views under another shape or order of axes."""

from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from ..._array.classes import Array, ndarray, scalar
from ..._array.convert import as_arrays
from ..._array.make import as_scalar, copy_of, rearranged, view_of
from ..._array.reshaping import broadcast, permuted
from ..._meta import layout as layouts
from ..._meta.layout import as_integers, as_order, as_shape, dense, fortran_order
from ..._meta.views import reshape_layout, resolve_shape
from ..common.operands import viewable

__all__ = [
    "atleast_1d", "atleast_2d", "atleast_3d", "broadcast_arrays", "broadcast_to", "expand_dims",
    "matrix_transpose", "moveaxis", "permute_dims", "ravel", "reshape", "rollaxis", "squeeze",
    "swapaxes", "transpose",
]  # fmt: skip


def reshape(a: Any, /, shape: Any, order: str | None = "C", *, copy: bool | None = None) -> ndarray:
    a = viewable(a)
    shape = a.shape if shape is None else resolve_shape(a.size, as_integers(shape))
    if isinstance(a, scalar) and not shape:
        return as_scalar(a)  # type: ignore[return-value]
    order = as_order(order, "C", "CFA")
    if order == "F" or (order == "A" and a.flags.fnc):
        return transpose(reshape(transpose(a), shape[::-1], copy=copy))
    layout = None if copy else reshape_layout(a._layout, shape)
    if layout is not None:
        return view_of(a, layout)
    if copy is False:
        raise ValueError("Unable to avoid creating a copy while reshaping.")
    return view_of(copy_of(a, order="C"), dense(a.dtype, shape))


def ndarray_reshape(
    a: Array, /, *shape: Any, order: str = "C", copy: bool | None = None
) -> ndarray:
    if not shape:
        raise TypeError("reshape() takes exactly 1 argument (0 given)")
    return reshape(a, shape[0] if len(shape) == 1 else shape, order, copy=copy)


def ravel(a: Any, order: str | None = "C") -> ndarray:
    a = _in_order(viewable(a), order)
    return reshape(a, -1, copy=not a._layout.c_contiguous)


def flatten(a: Array, order: str | None = "C") -> ndarray:
    return reshape(_in_order(a, order), -1, copy=True)


def _in_order(a: Array, order: str | None) -> Array:
    """A view whose C order is `order` of `a`."""
    order = as_order(order, "C")
    if order == "K":
        return transpose(a, layouts.iteration_order(a._layout))
    return transpose(a) if order == "F" or (order == "A" and a.flags.fnc) else a


def transpose(a: Any, axes: Any = None) -> ndarray:
    a = viewable(a)
    if isinstance(a, scalar) and not axes:
        return as_scalar(a)  # type: ignore[return-value]
    if axes is None:
        return permuted(a, fortran_order(a.ndim))
    return permuted(a, as_integers(axes))


permute_dims = transpose


def ndarray_transpose(a: Array, /, *axes: Any) -> ndarray:
    return transpose(a, axes[0] if len(axes) == 1 else axes or None)


def matrix_transpose(x: Any, /) -> ndarray:
    x = viewable(x)
    if x.ndim < 2:
        raise ValueError(f"Input array must be at least 2-dimensional, but it is {x.ndim}")
    return swapaxes(x, -1, -2)


def swapaxes(a: Any, axis1: int, axis2: int) -> ndarray:
    return rearranged(viewable(a), lambda x: x.swapaxes(axis1, axis2))


def moveaxis(a: Any, source: Any, destination: Any) -> ndarray:
    return rearranged(viewable(a), lambda x: numpy.moveaxis(x, source, destination))


def rollaxis(a: Any, axis: int, start: int = 0) -> ndarray:
    return rearranged(viewable(a), lambda x: numpy.rollaxis(x, axis, start))


def squeeze(a: Any, axis: Any = None) -> ndarray:
    result = rearranged(viewable(a), lambda x: x.squeeze(axis))
    return as_scalar(a) if isinstance(a, scalar) else result  # type: ignore[return-value]


def expand_dims(a: Any, axis: Any = 0) -> ndarray:
    a = viewable(a)
    axes = as_integers(axis)
    axes = normalize_axis_tuple(axes, a.ndim + len(axes))
    extents = iter(a.shape)
    return reshape(a, [1 if k in axes else next(extents) for k in range(a.ndim + len(axes))])


def _at_least(arrays: tuple[Any, ...], shapes: list[Any]) -> Any:
    """`shapes[rank]` gives the shape for an array of too low a rank."""
    results = []
    for array in map(viewable, arrays):
        too_low = array.ndim < len(shapes)
        results.append(reshape(array, shapes[array.ndim](*array.shape)) if too_low else array)
    return results[0] if len(results) == 1 else tuple(results)


def atleast_1d(*arys: Any) -> Any:
    return _at_least(arys, [lambda: (1,)])


def atleast_2d(*arys: Any) -> Any:
    return _at_least(arys, [lambda: (1, 1), lambda n: (1, n)])


def atleast_3d(*arys: Any) -> Any:
    return _at_least(arys, [lambda: (1, 1, 1), lambda n: (1, n, 1), lambda m, n: (m, n, 1)])


def broadcast_to(array: Any, shape: Any, subok: bool = False) -> ndarray:
    """`subok` is for subclasses, which NumPy takes."""
    return broadcast(viewable(array), as_shape(shape))


def broadcast_arrays(*args: Any, subok: bool = False) -> tuple[Any, ...]:
    arrays = as_arrays(*map(viewable, args))
    shape = layouts.broadcast_shapes([x.shape for x in arrays])
    return tuple(x if x.shape == shape else broadcast_to(x, shape) for x in arrays)
