"""Small helpers for the routines that work along one axis."""

from typing import Any

from numpy.lib.array_utils import normalize_axis_index

from .._array.classes import Array
from .._array.convert import as_array
from .._meta.layout import Shape, iteration_order
from .joining import along
from .shapes import ravel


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


def memory_order(a: Array) -> Shape:
    return iteration_order(a._layout)


def check_vector(a: Array) -> None:
    if a.ndim != 1:
        depth = "too deep" if a.ndim else "of too small depth"
        raise ValueError(f"object {depth} for desired array")
