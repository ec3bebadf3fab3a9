"""Writing arrays side by side into a new one."""

import functools
import itertools
from typing import Any, NamedTuple

import numpy

from .._array.classes import Array, ndarray
from .._array.convert import check_cast, copy_into
from .._array.make import allocate, view_of, warn_if_imaginary_is_lost
from .._engine.access import node_of
from .._engine.rules.joins import fill_together
from .._engine.thresholds import thresholds
from .._meta.dtypes import DType
from .._meta.layout import Layout, Shape, common_order, strided

_PIECES_PER_KERNEL = 4


def joined(
    pieces: list[Array], axis: int, dtype: DType | None = None, casting: Any = "same_kind"
) -> ndarray:
    """The concatenation along a non-negative `axis`."""
    layouts = [piece._layout for piece in pieces]
    joint = _joint(axis, dtype, casting, *layouts)
    result = allocate(pieces[0]._storage.backend, joint.dtype, joint.shape, joint.order)
    whole = result._layout
    for batch in joint.batches:
        part = strided(whole.dtype, layouts[batch[0]].shape, whole.strides)
        targets = [view_of(result, part, joint.starts[k] * whole.strides[axis]) for k in batch]
        _fill(targets, pieces[batch.start : batch.stop])
    return result


class _Joint(NamedTuple):
    """What a concatenation makes of its pieces' layouts."""

    dtype: DType
    shape: Shape
    order: Shape
    starts: list[int]  # of the pieces, along the axis
    batches: list[range]  # of neighbouring pieces with one shape


@functools.lru_cache(maxsize=64)
def _joint(axis: int, dtype: DType | None, casting: Any, *layouts: Layout) -> _Joint:
    first = layouts[0]
    for index, layout in enumerate(layouts):
        _check_fit(first, layout, index, axis)
    dtypes = {layout.dtype for layout in layouts}
    dtype = numpy.result_type(*dtypes) if dtype is None else dtype
    for source in dtypes:
        check_cast(source, dtype, casting)
    *starts, end = itertools.accumulate((layout.shape[axis] for layout in layouts), initial=0)
    batches = []
    for _, alike in itertools.groupby(range(len(layouts)), lambda k: layouts[k].shape):
        while batch := list(itertools.islice(alike, _PIECES_PER_KERNEL)):
            batches.append(range(batch[0], batch[-1] + 1))
    shape = (*first.shape[:axis], end, *first.shape[axis + 1 :])
    return _Joint(dtype, shape, joined_order(set(layouts), first.ndim), starts, batches)


def joined_order(layouts: set[Layout], ndim: int) -> Shape:
    """A ufunc's rule in a mirror: the slowest axis is placed first, and a stride of 0 counts."""
    mirrored = [
        tuple([(2**64 - abs(x.strides[k])) * (x.shape[k] != 1) for k in reversed(range(ndim))])
        for x in layouts
    ]
    return tuple([ndim - 1 - axis for axis in reversed(common_order(mirrored))])


def _fill(targets: list[ndarray], pieces: list[Array]) -> None:
    """Large pieces of one shape share a kernel, which reads their common operands once."""
    if len(pieces) == 1 or pieces[0]._layout.size <= thresholds.joined_size:
        for target, piece in zip(targets, pieces, strict=True):
            copy_into(target, piece)
        return
    for piece in pieces:
        warn_if_imaginary_is_lost(piece._layout.dtype, targets[0]._layout.dtype)
    fill_together(targets, tuple(map(node_of, pieces)))


def _check_fit(first: Layout, piece: Layout, index: int, axis: int) -> None:
    if piece.ndim != first.ndim:
        raise ValueError(
            "all the input arrays must have same number of dimensions, but the array at index 0 "
            f"has {first.ndim} dimension(s) and the array at index {index} has {piece.ndim} "
            "dimension(s)"
        )
    for k, (wanted, extent) in enumerate(zip(first.shape, piece.shape, strict=True)):
        if k != axis and extent != wanted:
            raise ValueError(
                "all the input array dimensions except for the concatenation axis must match "
                f"exactly, but along dimension {k}, the array at index 0 has size {wanted} and "
                f"the array at index {index} has size {extent}"
            )
