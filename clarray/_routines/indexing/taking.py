"""Taking elements by their indices, or by a mask."""

from typing import Any

from ..._algorithms.compaction import selected
from ..._algorithms.gather import _paired_with, taken, taken_along, taken_flat
from ..._algorithms.offsets import (
    AxisIndices,
    Indices,
    as_indices,
    as_int64,
    as_mode,
    checked,
    device_or_host,
    in_range,
)
from ..._array.classes import Array
from ..._array.convert import as_array, as_arrays, backend_for, check_cast, check_out, deliver
from ..._array.make import allocate
from ..common.axes import flat_or_along, flat_or_along_1d
from ..manipulation.shapes import ravel
from ..sorting.searching import flatnonzero

__all__ = ["compress", "extract", "take", "take_along_axis"]


def deliver_taken(result: Array, out: Any) -> Any:
    """NumPy fills a copy of `out` in the result's dtype, so that is the cast that must be safe."""
    if out is not None:
        check_out(out)
        check_cast(out.dtype, result.dtype, "safe")
    return deliver(result, out)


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


def take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Any:
    indices = device_or_host(indices)
    a, axis = flat_for_along(as_array(arr, backend=backend_for(arr, indices)), indices, axis)
    return taken_along(a, checked_along(a, indices, axis), axis)


def compress(condition: Any, a: Any, axis: int | None = None, out: Any = None) -> Any:
    condition, a = as_arrays(condition, a)
    if condition.ndim != 1:
        raise ValueError("condition must be a 1-d array")
    a, axis = flat_or_along_1d(a, axis)
    extent = a.shape[axis]
    if condition.size > extent and (beyond := flatnonzero(condition[extent:])).size:
        raise IndexError(
            f"index {extent + int(beyond[0])} is out of bounds for axis {axis} with size {extent}"
        )
    condition = condition[:extent]
    if a.ndim == 1:
        return deliver_taken(selected(a[: condition.size], condition), out)
    return deliver_taken(taken(a, flatnonzero(condition), axis), out)


def ndarray_compress(a: Array, condition: Any, axis: int | None = None, out: Any = None) -> Any:
    return compress(condition, a, axis, out)


def extract(condition: Any, arr: Any) -> Any:
    condition, arr = as_arrays(condition, arr)
    return compress(ravel(condition), arr)
