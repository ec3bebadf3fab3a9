"""Arrays made of pieces of others."""

import functools
import itertools
from typing import Any, NamedTuple

import numpy
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from .._array.classes import Array, ndarray
from .._array.convert import as_array, as_arrays, check_cast, copy_into, deliver, device_dtype
from .._array.dispatch import implements
from .._array.make import allocate, copy_of, rolled, stored, view_of, warn_if_imaginary_is_lost
from .._engine.access import fill_together
from .._engine.graph import node_of
from .._engine.plans.common import SMALL
from .._meta.dtypes import DType
from .._meta.layout import Layout, Shape, broadcast_shapes, common_order, strided
from .creation import empty_like
from .shapes import atleast_1d, atleast_2d, atleast_3d, expand_dims, ravel, reshape

_PIECES_PER_KERNEL = 4


def along(axis: int, index: Any) -> tuple[Any, ...]:
    """The key that applies `index` to a non-negative `axis`."""
    return (slice(None),) * axis + (index,)


def _pieces(arrays: Any) -> list[Array]:
    if not hasattr(arrays, "__getitem__"):
        raise TypeError(
            'arrays to stack must be passed as a "sequence" type such as list or tuple.'
        )
    return as_arrays(*arrays)


@implements("concatenate", "concat")
def concatenate(
    arrays: Any,
    /,
    axis: int | None = 0,
    out: Any = None,
    *,
    dtype: Any = None,
    casting: Any = "same_kind",
) -> Any:
    if out is not None and dtype is not None:
        raise TypeError(
            "concatenate() only takes `out` or `dtype` as an argument, but both were provided."
        )
    pieces = _pieces(arrays)
    if not pieces:
        raise ValueError("need at least one array to concatenate")
    if axis is None:
        pieces, axis = [ravel(piece) for piece in pieces], 0
    layouts = [piece._layout for piece in pieces]
    if not layouts[0].ndim:
        raise ValueError("zero-dimensional arrays cannot be concatenated")
    axis, backend = normalize_axis_index(axis, layouts[0].ndim), pieces[0]._storage.backend
    dtype = getattr(out, "dtype", dtype)
    joint = _joint(axis, None if dtype is None else device_dtype(dtype), casting, *layouts)
    result = allocate(backend, joint.dtype, joint.shape, joint.order)
    whole = result._layout
    for batch in joint.batches:
        part = strided(whole.dtype, layouts[batch[0]].shape, whole.strides)
        targets = [view_of(result, part, joint.starts[k] * whole.strides[axis]) for k in batch]
        _fill(targets, pieces[batch.start : batch.stop])
    return deliver(result, out)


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
    return _Joint(dtype, shape, _joined_order(set(layouts), first.ndim), starts, batches)


def _joined_order(layouts: set[Layout], ndim: int) -> Shape:
    """A ufunc's rule in a mirror: the slowest axis is placed first, and a stride of 0 counts."""
    mirrored = [
        tuple([(2**64 - abs(x.strides[k])) * (x.shape[k] != 1) for k in reversed(range(ndim))])
        for x in layouts
    ]
    return tuple([ndim - 1 - axis for axis in reversed(common_order(mirrored))])


def _fill(targets: list[ndarray], pieces: list[Array]) -> None:
    """Large pieces of one shape share a kernel, which reads their common operands once."""
    if len(pieces) == 1 or pieces[0]._layout.size <= SMALL:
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


@implements
def stack(
    arrays: Any, axis: int = 0, out: Any = None, *, dtype: Any = None, casting: Any = "same_kind"
) -> Any:
    pieces = _pieces(arrays)
    if not pieces:
        raise ValueError("need at least one array to stack")
    if len({piece.shape for piece in pieces}) > 1:
        raise ValueError("all input arrays must have the same shape")
    pieces = [expand_dims(piece, axis) for piece in pieces]
    return concatenate(pieces, axis, out, dtype=dtype, casting=casting)


@implements
def vstack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> Any:
    return concatenate([atleast_2d(x) for x in _pieces(tup)], 0, dtype=dtype, casting=casting)


@implements
def hstack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> Any:
    pieces = [atleast_1d(x) for x in _pieces(tup)]
    axis = 0 if pieces and pieces[0].ndim == 1 else 1
    return concatenate(pieces, axis, dtype=dtype, casting=casting)


@implements
def dstack(tup: Any) -> Any:
    return concatenate([atleast_3d(x) for x in _pieces(tup)], 2)


@implements
def column_stack(tup: Any) -> Any:
    return concatenate([x if x.ndim > 1 else reshape(x, (x.size, 1)) for x in _pieces(tup)], 1)


@implements
def append(arr: Any, values: Any, axis: int | None = None) -> Any:
    return concatenate((arr, values), axis)


@implements
def roll(a: Any, shift: Any, axis: Any = None) -> Array:
    a = as_array(a)
    if axis is None:
        return reshape(roll(ravel(a), shift, 0), a.shape)
    is_plain = type(shift) is int and type(axis) is int
    shifts = (_shifts if is_plain else _shifts.__wrapped__)(a._layout.shape, shift, axis)
    if not any(shifts):
        return copy_of(a)
    if a._layout.size > SMALL:
        for k, amount in enumerate(shifts):
            a = rolled(a, k, amount) if amount else a
        return a

    # Each shifted axis doubles the number of blocks.
    if len(moved := [k for k, amount in enumerate(shifts) if amount]) > 2:
        for k in moved:
            a = roll(a, shifts[k], k)
        return a

    # Copying the blocks needs no kernel of its own.
    whole = slice(None)
    moves = [
        [(slice(s, None), slice(None, -s)), (slice(None, s), slice(-s, None))]
        if s
        else [(whole, whole)]
        for s in shifts
    ]
    result = empty_like(stored(a))
    for block in itertools.product(*moves):
        target, source = zip(*block, strict=True)
        copy_into(result[target], a[source])
    return result


@functools.lru_cache(maxsize=256)
def _shifts(shape: Shape, shift: Any, axis: Any) -> Shape:
    """How far a roll moves each axis."""
    axes = normalize_axis_tuple(axis, len(shape), allow_duplicate=True)
    is_sequence = isinstance(shift, (tuple, list, range)) or getattr(shift, "ndim", 0) > 0
    amounts = [int(amount) for amount in (shift if is_sequence else [shift])]
    (count,) = broadcast_shapes([(len(axes),), (len(amounts),)])
    shifts = [0] * len(shape)
    for amount, k in zip(amounts * count, (axes * count)[:count], strict=False):
        shifts[k] = (shifts[k] + amount) % (shape[k] or 1)
    return tuple(shifts)
