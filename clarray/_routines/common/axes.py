"""What an `axis=` argument means, and helpers for work along one axis."""

import functools
from typing import TYPE_CHECKING, Any

from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ..._array.classes import Array
from ..._array.convert import as_array
from ..._array.make import counting, view_of
from ..._array.reshaping import along
from ..._array.standard import NO_VALUE
from ..._meta.layout import Layout, Shape, strided
from ..manipulation.shapes import ravel

if TYPE_CHECKING:
    from ..._runtime.backend import Backend


def flat_or_along(a: Any, axis: Any) -> tuple[Array, int]:
    """The array and the non-negative axis meant by an `axis=` whose None flattens."""
    a = as_array(a)
    return (ravel(a), 0) if axis is None else (a, normalize_axis_index(axis, a.ndim))


def flat_or_along_1d(a: Any, axis: Any) -> tuple[Array, int]:
    """The same where a 0-d array counts as one of a single element, and so has an axis."""
    a = as_array(a)
    return flat_or_along(a if a.ndim else ravel(a), axis)


def section(a: Array, axis: int, start: int | None, stop: int | None) -> Array:
    """`a[start:stop]` along a non-negative `axis`."""
    view: Array = a[along(axis, slice(start, stop))]
    return view


def line_shape(extent: int, axis: int, ndim: int) -> Shape:
    """The shape that has `extent` elements along `axis`, and broadcasts along the others."""
    return tuple(extent if k == axis else 1 for k in range(ndim))


def check_vector(a: Array) -> None:
    if a.ndim != 1:
        depth = "too deep" if a.ndim else "of too small depth"
        raise ValueError(f"object {depth} for desired array")


def positions(backend: "Backend", extent: int, axis: int, ndim: int, start: int = 0) -> Array:
    """The pending integers from `start` on, in `line_shape`."""
    strides = tuple(int(k == axis) for k in range(ndim))
    return counting(backend, line_shape(extent, axis, ndim), strides, start)


def axes_of(axis: Any, ndim: int) -> Shape:
    """The sorted axes that an `axis=` argument means."""
    if axis is None or axis.__class__ is int:
        return _plain_axes(axis, ndim)
    # Only integers may be keys, since 1.0 equals 1 and is an error.
    if axis.__class__ is tuple and {*map(type, axis)} == {int}:
        return _plain_axes(axis, ndim)
    return _plain_axes.__wrapped__(axis, ndim)


@functools.lru_cache(maxsize=1024)
def _plain_axes(axis: Any, ndim: int) -> Shape:
    if axis is None:
        return tuple(range(ndim))
    if isinstance(axis, (list, bool)):
        raise TypeError(f"'{type(axis).__name__}' object cannot be interpreted as an integer")
    if not ndim and not isinstance(axis, tuple) and axis in (0, -1):
        return ()
    if axis.__class__ is int:
        return (normalize_axis_index(axis, ndim),)
    return tuple(sorted(normalize_axis_tuple(axis, ndim)))


def with_axes_kept(result: Array, axes: Shape, keepdims: Any = True) -> Array:
    """`result` with an axis of length 1 in the place of each reduced one, if `keepdims`."""
    if keepdims is NO_VALUE or not keepdims or not axes:
        return result
    return view_of(result, _layout_with_axes(result._layout, axes))


@functools.lru_cache(maxsize=1024)
def _layout_with_axes(layout: Layout, axes: Shape) -> Layout:
    shape, strides = list(layout.shape), list(layout.strides)
    for axis in axes:
        shape.insert(axis, 1)
        strides.insert(axis, strides[axis] * shape[axis + 1] if axis < len(strides) else 1)
    return strided(layout.dtype, tuple(shape), tuple(strides))
