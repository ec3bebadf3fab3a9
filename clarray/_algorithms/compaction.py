"""Keeping the elements that a mask selects. The result's size depends on data, so each waits."""

from typing import Any

from .._array.classes import Array, ndarray
from .._array.make import allocate, contiguous, copy_of
from .._array.ufuncs import ufuncs
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import GPU_ACCESS_BYTES, ceil_div
from .._engine.rules.memos import memo_of
from .._engine.transfer import download
from .._meta.dtypes import BOOL, INT32, INT64, DType, same_size_dtype
from .._meta.operations import typed
from .._runtime.limits import replanned
from .gather import taken_flat
from .scan import scanned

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
        memo = memo_of(mask)
        if ("tile ends", tile) not in memo:
            memo["tile ends", tile] = self._count()
        self._tile_ends, self.count = memo["tile ends", tile]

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


def true_positions(a: Array) -> ndarray:
    """Where the elements that are not zero lie in C order."""
    return _compacted(a, None)


def selected(a: Array, mask: Array) -> Array:
    """`a[mask]` for a mask of the same shape."""
    return _compacted(mask, a) if a._layout.c_contiguous else taken_flat(a, true_positions(mask))
