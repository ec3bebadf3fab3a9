"""Gathers by indices that need no check. Their results are pending, and fuse with what follows."""

from functools import lru_cache

from .._array.classes import Array, ndarray
from .._array.make import copy_of, counting, gathered, view_of
from .._array.reshaping import broadcast, memory_order, reshaped
from .._engine.access import node_of, table_of
from .._engine.defer import defer
from .._engine.graph import iota
from .._engine.record import record
from .._meta.dtypes import INT64, scalar_bytes
from .._meta.layout import Layout, Shape, broadcast_shapes, broadcast_strides, dense
from .._meta.operations import gather_of, typed
from .offsets import Indices, Places, arithmetic, between, flat_offsets, gather, scaled

_MULTIPLY, _ADD = (typed(name, (INT64, INT64), INT64) for name in ("multiply", "add"))


def taken(a: Array, indices: Array, axis: int) -> Array:
    """`take` without a wait, for int64 indices that are known to lie in `range(a.shape[axis])`."""
    strides = a._layout.strides
    selection = Places(
        scaled(between(indices, 0, a.ndim - axis - 1), strides[axis]),
        (*a.shape[:axis], *indices.shape, *a.shape[axis + 1 :]),
        (*strides[:axis], *[0] * indices.ndim, *strides[axis + 1 :]),
    )
    return gather(a, selection)


def taken_rows(a: Array, rows: Array) -> Array:
    """`taken` along the first axis, where both are in C order. Its steps need no arrays."""
    if a._layout.ndim == 1:
        return gathered(a, rows)
    backend = a._storage.backend
    column, row_length, within_row, offsets, result = _rows_of(a._layout, rows._layout)
    starts = record(backend, _MULTIPLY, (node_of(view_of(rows, column)), row_length), column)
    places = record(backend, _ADD, (starts, iota(within_row)), offsets)
    return defer(backend, gather_of(result.dtype), (table_of(a), places), result, ndarray)


@lru_cache(maxsize=256)
def _rows_of(table: Layout, rows: Layout) -> tuple[Layout, bytes, Layout, Layout, Layout]:
    rest = table.shape[1:]
    within_row, shape = dense(INT64, rest), rows.shape + rest
    column = dense(INT64, rows.shape + (1,) * len(rest))
    length = scalar_bytes(within_row.size, INT64)
    return column, length, within_row, dense(INT64, shape), dense(table.dtype, shape)


def taken_flat(a: Array, positions: Array) -> Array:
    """Like `taken`, for positions in C order."""
    return gather(a, Places.of(flat_offsets(positions, a.shape, a._layout.strides)))


def cycled_at(values: Array, positions: Array) -> Array:
    """The elements at `positions` of non-empty `values` repeated without end; one value is 0-d."""
    if values.size == 1:
        return reshaped(values, ())
    return taken_flat(values, arithmetic("remainder", positions, values.size))


def cycled(values: Array, length: int) -> Array:
    """A new array of the non-empty 1-D `values`, repeated or cut to `length`."""
    if values.size >= length:
        return copy_of(values[:length])
    if values.size == 1:
        return copy_of(broadcast(values, (length,)))
    return cycled_at(values, counting(values._storage.backend, (length,), (1,)))


def taken_along(a: Array, indices: Array, axis: int) -> Array:
    """`take_along_axis` without a wait, for int64 indices that are known to be in range."""
    return gather(a, selection_along(a, indices, axis))


def selection_along(a: Array, indices: Array, axis: int) -> Places:
    shape, strides = _paired_with(a, indices, axis)
    return Places(scaled(indices, a._layout.strides[axis]), shape, strides, memory_order(indices))


def _paired_with(a: Array, indices: Indices, axis: int) -> tuple[Shape, Shape]:
    """The shape that `indices` selects along `axis`, and the strides of `a` along the others."""
    others = (*a.shape[:axis], 1, *a.shape[axis + 1 :])
    try:
        shape = broadcast_shapes([others, indices.shape])
    except ValueError as error:
        raise IndexError(f"shape mismatch: {error}") from None
    strides = broadcast_strides(a._layout, a.ndim)
    return shape, (*strides[:axis], 0, *strides[axis + 1 :])
