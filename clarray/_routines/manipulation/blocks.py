"""Assembling an array from nested lists of blocks."""

from typing import Any

import numpy

from ..._algorithms.join import joined_order
from ..._array.classes import ndarray
from ..._array.convert import as_arrays, copy_into
from ..._array.make import allocate
from ..._meta.layout import Layout, Shape, dense, fortran_order

__all__ = ["block"]

# Up to this size NumPy concatenates level by level, which decides the memory order.
_JOINED_SIZE = 2**19


def block(arrays: Any) -> ndarray:
    places, leaves = zip(*_leaves(arrays, ()), strict=True)
    depth = len(places[0])
    for place in places:
        if len(place) != depth:
            raise ValueError(
                f"List depths are mismatched. First element was at depth {depth}, but there is an "
                f"element at depth {len(place)} ({_name(place)})"
            )
    for place, leaf in zip(places, leaves, strict=True):
        if type(leaf) is list:
            raise ValueError(f"List at {_name(place[:-1])} cannot be empty")
    pieces = as_arrays(*leaves)
    ndim = max(depth, *(piece.ndim for piece in pieces))
    layouts = (piece[(None,) * (ndim - piece.ndim) + (...,)]._layout for piece in pieces)
    whole, boxes = _arrange(arrays, layouts, ndim - depth)
    order = whole.axis_order() if depth else None
    if depth * whole.size > _JOINED_SIZE:
        fortran = all(x.flags.f_contiguous for x in pieces) and any(x.flags.fnc for x in pieces)
        order = fortran_order(ndim) if fortran else None
    dtype = numpy.result_type(*{piece.dtype for piece in pieces})
    result = allocate(pieces[0]._storage.backend, dtype, whole.shape, order)
    for piece, box in zip(pieces, boxes, strict=True):
        copy_into(result[(..., *box)], piece)
    return result


def _name(place: Shape) -> str:
    return "arrays" + "".join(f"[{k}]" for k in place)


def _leaves(nested: Any, place: Shape) -> list[tuple[Shape, Any]]:
    """Each block with its place among the lists. An empty list stands for its own first block."""
    if isinstance(nested, tuple):
        raise TypeError(f"{_name(place)} is a tuple. Only lists can be used to arrange blocks.")
    if type(nested) is not list:
        return [(place, nested)]
    found = [leaf for k, item in enumerate(nested) for leaf in _leaves(item, (*place, k))]
    return found or [((*place, 0), nested)]


def _arrange(nested: Any, layouts: Any, axis: int) -> tuple[Layout, list[tuple[slice, ...]]]:
    """The layout of lists that are joined along `axis`, and each block's slices from there on."""
    if type(nested) is not list:
        return next(layouts), [()]
    parts = [_arrange(item, layouts, axis + 1) for item in nested]
    if len({x.shape[:axis] + x.shape[axis + 1 :] for x, _ in parts}) > 1:
        raise ValueError(f"Mismatched array shapes in block along axis {axis}.")
    boxes, end = [], 0
    for part, inner in parts:
        start, end = end, end + part.shape[axis]
        boxes += [(slice(start, end), *box) for box in inner]
    shape = (*part.shape[:axis], end, *part.shape[axis + 1 :])
    return dense(part.dtype, shape, joined_order({x for x, _ in parts}, part.ndim)), boxes
