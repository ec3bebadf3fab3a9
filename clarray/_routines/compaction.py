"""Keeping the elements that a mask selects. The result's size depends on data, so each waits."""

import math
from typing import Any

import numpy

from .._array.classes import Array, ndarray
from .._array.convert import as_array, as_arrays
from .._array.dispatch import implements
from .._array.make import allocate, contiguous, copy_of, from_host
from .._array.ufuncs import ufuncs
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import GPU_ACCESS_BYTES, ceil_div
from .._engine.transfer import download
from .._meta.dtypes import BOOL, INT32, INT64, DType, same_size_dtype
from .._meta.operations import typed
from .._runtime.limits import replanned
from .axes import flat_or_along_1d
from .offsets import unravelled
from .scans import scanned
from .shapes import ravel, transpose
from .taking import deliver_taken, taken, taken_flat

_CPU_TILE = 2**15


@replanned
def _compacted(mask: Array, values: Array | None) -> ndarray:
    """The contiguous `values` where `mask` is true, in C order; without values, the positions."""
    backend = mask._storage.backend
    dtype = INT64 if values is None else values.dtype
    if not mask.size:
        return allocate(backend, dtype, (0,))
    mask = contiguous(mask, BOOL)
    if backend.gpu_schedules and mask._offset % GPU_ACCESS_BYTES:
        mask = copy_of(mask)
    kernels, group, tile = _kernels(mask, dtype, values is None)
    tiles = ceil_div(mask.size, tile)
    ends = allocate(backend, INT64, (tiles,))
    kernels.launch("count_kept", tiles, group, mask, Written(ends), mask.size)
    if tiles > 1:
        ends = scanned(ufuncs.add, ends, 0, INT64)
    result = allocate(backend, dtype, (download(ends[-1:]).item(),))
    if result.size:
        source = mask if values is None else values
        kernels.launch("write_kept", tiles, group, mask, source, ends, Written(result), mask.size)
    return result


def _kernels(mask: Array, dtype: DType, positions: bool) -> tuple[KernelFile, int, int]:
    """The kernels, the work-items of a group, and the elements that a group takes."""
    backend = mask._storage.backend
    shared = {"T": same_size_dtype(dtype), "POSITIONS": positions}
    if not backend.gpu_schedules:
        return KernelFile(backend, "compaction/cpu.cl", **shared, TILE=_CPU_TILE), 1, _CPU_TILE
    add, group = typed("add", (INT32, INT32), INT32), backend.group_size
    kernels = KernelFile(backend, "compaction/gpu.cl", **shared, A=INT32, combine=add, GROUP=group)
    return kernels, group, group * GPU_ACCESS_BYTES


def selected(a: Array, mask: Array) -> Array:
    """`a[mask]` for a mask of the same shape."""
    return _compacted(mask, a) if a._layout.c_contiguous else taken_flat(a, flatnonzero(mask))


@implements
def flatnonzero(a: Any) -> ndarray:
    return _compacted(as_array(a), None)


@implements("nonzero", "ndarray.nonzero")
def nonzero(a: Any) -> tuple[Array, ...]:
    a = as_array(a)
    if not a.ndim:
        raise ValueError(
            "Calling nonzero on 0d arrays is not allowed. Use np.atleast_1d(scalar).nonzero() "
            "instead."
        )
    return tuple(unravelled(flatnonzero(a), a.shape))


@implements
def argwhere(a: Any) -> ndarray:
    a = as_array(a)
    positions = flatnonzero(a)
    if not a.ndim or not positions.size:
        return allocate(a._storage.backend, INT64, (positions.size, a.ndim))
    steps = [math.prod(a.shape[axis + 1 :]) for axis in range(a.ndim)]
    table = from_host(a._storage.backend, numpy.array([steps, a.shape], INT64)[..., None])
    return transpose(positions // table[0] % table[1])


@implements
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


@implements("ndarray.compress")
def _compress_method(a: Array, condition: Any, axis: int | None = None, out: Any = None) -> Any:
    return compress(condition, a, axis, out)


@implements
def extract(condition: Any, arr: Any) -> Any:
    condition, arr = as_arrays(condition, arr)
    return compress(ravel(condition), arr)
