"""Gathers along one axis. Their results are pending, and fuse with what follows."""

from typing import Any

from .._array.classes import Array
from .._array.convert import as_array, backend_for, check_cast, check_out, deliver
from .._array.dispatch import implements
from .._array.make import allocate, copy_of, counting
from .._meta.layout import Shape, broadcast_shapes, broadcast_strides
from .axes import flat_or_along, flat_or_along_1d, memory_order
from .offsets import (
    AxisIndices,
    Indices,
    Selection,
    arithmetic,
    as_indices,
    as_int64,
    as_mode,
    between,
    checked,
    device_or_host,
    flat_offsets,
    gather,
    in_range,
    scaled,
)
from .shapes import broadcast_to, reshape


def taken(a: Array, indices: Array, axis: int) -> Array:
    """`take` without a wait, for int64 indices that are known to lie in `range(a.shape[axis])`."""
    strides = a._layout.strides
    selection = Selection(
        scaled(between(indices, 0, a.ndim - axis - 1), strides[axis]),
        (*a.shape[:axis], *indices.shape, *a.shape[axis + 1 :]),
        (*strides[:axis], *[0] * indices.ndim, *strides[axis + 1 :]),
    )
    return gather(a, selection)


def taken_flat(a: Array, positions: Array) -> Array:
    """Like `taken`, for positions in C order."""
    return gather(a, Selection.of(flat_offsets(positions, a.shape, a._layout.strides)))


def cycled_at(values: Array, positions: Array) -> Array:
    """The elements at `positions` of non-empty `values` repeated without end; one value is 0-d."""
    if values.size == 1:
        return reshape(values, ())
    return taken_flat(values, arithmetic("remainder", positions, values.size))


def cycled(values: Array, length: int) -> Array:
    """A new array of the non-empty 1-D `values`, repeated or cut to `length`."""
    if values.size >= length:
        return copy_of(values[:length])
    if values.size == 1:
        return copy_of(broadcast_to(values, length))
    return cycled_at(values, counting(values._storage.backend, (length,), (1,)))


def taken_along(a: Array, indices: Array, axis: int) -> Array:
    """`take_along_axis` without a wait, for int64 indices that are known to be in range."""
    return gather(a, selection_along(a, indices, axis))


def selection_along(a: Array, indices: Array, axis: int) -> Selection:
    shape, strides = _paired_with(a, indices, axis)
    return Selection(
        scaled(indices, a._layout.strides[axis]), shape, strides, memory_order(indices)
    )


def _paired_with(a: Array, indices: Indices, axis: int) -> tuple[Shape, Shape]:
    """The shape that `indices` selects along `axis`, and the strides of `a` along the others."""
    others = (*a.shape[:axis], 1, *a.shape[axis + 1 :])
    try:
        shape = broadcast_shapes([others, indices.shape])
    except ValueError as error:
        raise IndexError(f"shape mismatch: {error}") from None
    strides = broadcast_strides(a._layout, a.ndim)
    return shape, (*strides[:axis], 0, *strides[axis + 1 :])


def deliver_taken(result: Array, out: Any) -> Any:
    """NumPy fills a copy of `out` in the result's dtype, so that is the cast that must be safe."""
    if out is not None:
        check_out(out)
        check_cast(out.dtype, result.dtype, "safe")
    return deliver(result, out)


@implements("take", "ndarray.take")
def take(
    a: Any, indices: Any, axis: int | None = None, out: Any = None, mode: Any = "raise"
) -> Any:
    indices, mode = as_indices(indices), as_mode(mode)
    backend = backend_for(a, indices)
    a = as_array(a, backend=backend)
    if axis is None:
        extent, shape = a.size, indices.shape
    else:
        a, axis = flat_or_along_1d(a, axis)
        extent, shape = a.shape[axis], (*a.shape[:axis], *indices.shape, *a.shape[axis + 1 :])
    if not extent and 0 not in shape:
        raise IndexError("cannot do a non-empty take from an empty axes.")
    if 0 in a.shape[: axis or 0]:
        return deliver_taken(allocate(backend, a.dtype, shape), out)
    indices = in_range(backend, AxisIndices(indices, axis or 0, extent), mode)
    return deliver_taken(taken_flat(a, indices) if axis is None else taken(a, indices, axis), out)


def checked_along(a: Array, indices: Any, axis: int) -> Array:
    """The `indices` of `take_along_axis` or `put_along_axis`, from the start of the axis."""
    if indices.dtype.kind not in "iu":
        raise IndexError("`indices` must be an integer array")
    if indices.ndim != a.ndim:
        raise ValueError("`indices` and `arr` must have the same number of dimensions")
    backend, indices = backend_for(a, indices), as_int64(indices)
    if 0 in _paired_with(a, indices, axis)[0]:
        return as_array(indices, backend=backend)
    return checked(backend, [AxisIndices(indices, axis, a.shape[axis])])[0]


def flat_for_along(a: Array, indices: Indices, axis: int | None) -> tuple[Array, int]:
    """The array and the non-negative axis of `take_along_axis` or `put_along_axis`."""
    if axis is None and indices.ndim != 1:
        raise ValueError("when axis=None, `indices` must have a single dimension.")
    return flat_or_along(a, axis)


@implements
def take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Array:
    indices = device_or_host(indices)
    a, axis = flat_for_along(as_array(arr, backend=backend_for(arr, indices)), indices, axis)
    return taken_along(a, checked_along(a, indices, axis), axis)
