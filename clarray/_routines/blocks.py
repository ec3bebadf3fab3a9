"""Cutting an array into blocks, and assembling one from nested lists of them."""

import itertools
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from .._array.classes import Array
from .._array.convert import as_arrays, copy_into
from .._array.dispatch import implements
from .._array.make import allocate, warn
from .._meta.layout import Shape, fortran_order
from .axes import section
from .joining import vstack
from .shapes import viewable


@implements
def array_split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    a = viewable(ary)
    axis = normalize_axis_index(axis, a.ndim)
    if numpy.ndim(indices_or_sections):
        cuts = numpy.asarray(indices_or_sections).tolist()
    else:
        count = int(indices_or_sections)
        if count <= 0:
            raise ValueError("number sections must be larger than 0.")
        length, longer = divmod(a.shape[axis], count)
        cuts = [k * length + min(k, longer) for k in range(1, count)]
    return [section(a, axis, *ends) for ends in itertools.pairwise([0, *cuts, None])]


@implements
def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    a = viewable(ary)
    if not numpy.ndim(indices_or_sections) and a.shape[axis] % indices_or_sections:
        raise ValueError("array split does not result in an equal division")
    return array_split(a, indices_or_sections, axis)


def _with_rank(ary: Any, ndim: int, name: str) -> Array:
    a = viewable(ary)
    if a.ndim < ndim:
        raise ValueError(f"{name} only works on arrays of {ndim} or more dimensions")
    return a


@implements
def hsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    a = _with_rank(ary, 1, "hsplit")
    return split(a, indices_or_sections, min(1, a.ndim - 1))


@implements
def vsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    return split(_with_rank(ary, 2, "vsplit"), indices_or_sections, 0)


@implements
def dsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    return split(_with_rank(ary, 3, "dsplit"), indices_or_sections, 2)


if hasattr(numpy, "row_stack"):

    @implements
    def row_stack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> Any:
        warn("`row_stack` alias is deprecated. Use `np.vstack` directly.", DeprecationWarning)
        return vstack(tup, dtype=dtype, casting=casting)


@implements
def block(arrays: Any) -> Array:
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
