"""Views for routines, whose shapes and axes are already as NumPy would understand them."""

from typing import Any

from .._meta.layout import (
    Shape,
    broadcast_shapes,
    broadcast_strides,
    dense,
    iteration_order,
    strided,
)
from .._meta.views import permute_layout, reshape_layout
from .classes import Array, ndarray
from .make import copy_of, view_of


def memory_order(a: Array) -> Shape:
    return iteration_order(a._layout)


def along(axis: int, index: Any) -> tuple[Any, ...]:
    """The key that applies `index` to a non-negative `axis`."""
    return (slice(None),) * axis + (index,)


def reshaped(a: Array, shape: Shape) -> ndarray:
    """The same elements in C order: a view if there is one, or else a copy."""
    layout = reshape_layout(a._layout, shape)
    if layout is None:
        a, layout = copy_of(a, order="C"), dense(a.dtype, shape)
    return view_of(a, layout)


def permuted(a: Array, axes: Shape) -> ndarray:
    return view_of(a, permute_layout(a._layout, axes))


def broadcast(a: Array, shape: Shape) -> ndarray:
    if broadcast_shapes([a.shape, shape]) != shape:
        raise ValueError(f"cannot broadcast an array of shape {a.shape} to {shape}")
    strides = broadcast_strides(a._layout, len(shape))
    return view_of(a, strided(a.dtype, shape, strides), writeable=False)
