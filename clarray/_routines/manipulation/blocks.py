"""Assembling an array from nested lists of blocks."""

from typing import Any

import numpy

from ..._array.classes import ndarray
from ..._array.convert import as_arrays, copy_into
from ..._array.make import allocate
from ..._meta.layout import Shape, fortran_order

__all__ = ["block"]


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
    shapes = iter([(1,) * (ndim - piece.ndim) + piece.shape for piece in pieces])
    shape, boxes = _arrange(arrays, shapes, ndim - depth)

    fortran = all(x.flags.f_contiguous for x in pieces) and any(x.flags.fnc for x in pieces)
    dtype = numpy.result_type(*{piece.dtype for piece in pieces})
    order = fortran_order(ndim) if fortran else None
    result = allocate(pieces[0]._storage.backend, dtype, shape, order)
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


def _arrange(nested: Any, shapes: Any, axis: int) -> tuple[Shape, list[tuple[slice, ...]]]:
    """The shape of lists whose outermost runs along `axis`, and each block's slices from there."""
    if type(nested) is not list:
        return next(shapes), [()]
    parts = [_arrange(item, shapes, axis + 1) for item in nested]
    if len({shape[:axis] + shape[axis + 1 :] for shape, _ in parts}) > 1:
        raise ValueError(f"Mismatched array shapes in block along axis {axis}.")
    boxes, end = [], 0
    for shape, inner in parts:
        start, end = end, end + shape[axis]
        boxes += [(slice(start, end), *box) for box in inner]
    return (*shape[:axis], end, *shape[axis + 1 :]), boxes
