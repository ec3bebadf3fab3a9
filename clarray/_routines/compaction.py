"""Keeping the elements that a mask selects. The result's size depends on data, so each waits."""

import math
from typing import Any

import numpy

from .._array.classes import Array, ndarray
from .._array.convert import as_array, as_arrays
from .._array.dispatch import implements
from .._array.make import allocate, contiguous, copy_of, from_host
from .._array.ufuncs import ufuncs
from .._engine.access import remembered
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


class _Counted:
    """A mask that is not empty, and the kernels that move the elements or positions it keeps.

    A mask is often used several times, as in `z[m] = z[m] + c[m]`, and is counted only once.
    """

    def __init__(self, mask: Array, dtype: DType, positions: bool = False) -> None:
        backend = mask._storage.backend
        mask = contiguous(mask, BOOL)
        shared = {"T": same_size_dtype(dtype), "POSITIONS": positions}
        if backend.gpu_schedules:
            mask = copy_of(mask) if mask._offset % GPU_ACCESS_BYTES else mask
            group, tile = backend.group_size, backend.group_size * GPU_ACCESS_BYTES
            scan = {"A": INT32, "combine": typed("add", (INT32, INT32), INT32), "GROUP": group}
            self._kernels = KernelFile(backend, "compaction/gpu.cl", **shared, **scan)
        else:
            group, tile = 1, _CPU_TILE
            self._kernels = KernelFile(backend, "compaction/cpu.cl", **shared, TILE=tile)
        self._mask, self._tiles, self._group = mask, ceil_div(mask._layout.size, tile), group
        self._tile_ends, self.count = remembered(mask, ("tile ends", tile), self._count)

    def move(self, kernel: str, source: Array, target: Array) -> None:
        if self.count:
            self._launch(kernel, source, self._tile_ends, Written(target))

    def _count(self) -> tuple[Array, int]:
        ends = allocate(self._mask._storage.backend, INT64, (self._tiles,))
        self._launch("count_kept", Written(ends))
        if self._tiles > 1:
            ends = scanned(ufuncs.add, ends, 0, INT64)
        return ends, download(ends[-1:]).item()

    def _launch(self, kernel: str, *arrays: Any) -> None:
        mask = self._mask
        self._kernels.launch(kernel, self._tiles, self._group, mask, *arrays, mask._layout.size)


@replanned
def _compacted(mask: Array, values: Array | None) -> ndarray:
    """The contiguous `values` where `mask` is true, in C order; without values, the positions."""
    backend = mask._storage.backend
    dtype = INT64 if values is None else values._layout.dtype
    if not mask._layout.size:
        return allocate(backend, dtype, (0,))
    counted = _Counted(mask, dtype, positions=values is None)
    result = allocate(backend, dtype, (counted.count,))
    counted.move("write_kept", mask if values is None else values, result)
    return result


@replanned
def spread(target: Array, mask: Array, values: Array) -> bool:
    """`target[mask] = values`, for a contiguous target with the shape of the mask and a vector.

    Does nothing and gives False unless there is one value for each true element.
    """
    mask, values = (copy_of(x) if x._storage is target._storage else x for x in (mask, values))
    counted = _Counted(mask, target._layout.dtype)
    if counted.count != values._layout.size:
        return False
    counted.move("spread_kept", contiguous(values), target)
    return True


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
