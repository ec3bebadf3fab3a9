"""Products of a CSR matrix and a dense one. kernels/sparse/path.cl explains the tiles."""

from typing import NamedTuple

from .._array.classes import Array, ndarray
from .._array.make import allocate, constant, contiguous
from .._array.precision import held
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import ceil_div, floor_power_of_two
from .._meta.dtypes import INT64, DType
from .._meta.layout import dense
from .._meta.operations import typed
from .._runtime.limits import replanned
from .._runtime.watchdog import weight_of

_GROUP, _STEPS_PER_ITEM = 256, 4
# From this many columns on, a GPU's neighbouring work-items can share an entry.
_MANY_COLUMNS = 4
_GPU_WALK, _CPU_WALK, _CPU_LANES = 64, 8192, 16


class _Schedule(NamedTuple):
    kernels: KernelFile
    tile: int
    group: int
    items_per_tile: int


class Csr:
    """A matrix on the device, which nobody changes while this object is in use."""

    def __init__(self, data: Array, indices: Array, pointers: Array) -> None:
        self._data, self._pointers = contiguous(data), contiguous(pointers)
        self._indices = contiguous(indices, pointers.dtype)
        self._backend = data._storage.backend
        self._rows, self._entries = pointers.size - 1, min(data.size, indices.size)
        self._first_rows: dict[int, ndarray] = {}  # by the length of the tiles

    @replanned
    def times(self, x: Array, dtype: DType) -> Array:
        """For a vector or a matrix."""
        backend, shape = self._backend, (self._rows, *x.shape[1:])
        if not (self._entries and self._rows and x.size):
            return constant(backend, dense(dtype, shape), 0)
        x, columns = contiguous(x, dtype := held(backend, dtype)), x.size // x.shape[0]
        kernels, tile, group, items_per_tile = self._schedule(dtype, columns)
        tiles = ceil_div(self._rows + self._entries, tile)
        small = min(64, backend.group_size)
        if tile not in self._first_rows:
            first_rows = allocate(backend, INT64, (tiles + 1,))
            arguments = self._pointers, Written(first_rows), self._rows, tiles
            kernels.launch("find_tiles", ceil_div(tiles + 1, small), small, *arguments)
            self._first_rows[tile] = first_rows
        first_rows = self._first_rows[tile]
        y, carries = allocate(backend, dtype, shape), allocate(backend, dtype, (tiles, columns))
        kernels.launch(
            "multiply",
            ceil_div(tiles * items_per_tile, group),
            group,
            *(self._pointers, self._indices, self._data, first_rows),
            *(x, x.shape[0], Written(y), Written(carries)),
            *(self._entries, tiles, columns),
            work=8 * self._entries * columns * weight_of(dtype),
        )
        if tiles > 1:
            operands = self._pointers, first_rows, Written(y), carries, tiles, columns
            kernels.launch("add_carries", ceil_div(tiles * columns, small), small, *operands)
        return y

    def _schedule(self, dtype: DType, columns: int) -> _Schedule:
        backend = self._backend
        common = {
            "T": dtype,
            "M": self._data.dtype,
            "I": self._pointers.dtype,
            "widened": typed("_copy", (self._data.dtype,), dtype),
            "plus": typed("add", (dtype, dtype), dtype),
            "times": typed("multiply", (dtype, dtype), dtype),
        }
        if backend.gpu_schedules and columns < _MANY_COLUMNS:
            room = floor_power_of_two(backend.local_bytes // (2 * _STEPS_PER_ITEM * dtype.itemsize))
            group = min(_GROUP, backend.group_size, room)
            tile = group * _STEPS_PER_ITEM
            kernels = KernelFile(backend, "sparse/staged.cl", **common, TILE=tile, GROUP=group)
            return _Schedule(kernels, tile, group, group * columns)
        if backend.gpu_schedules:
            tile, group, lanes = _GPU_WALK, min(_GROUP, backend.group_size), 1
        else:
            tile, group, lanes = _CPU_WALK, 1, min(_CPU_LANES, floor_power_of_two(columns))
        kernels = KernelFile(backend, "sparse/walking.cl", **common, TILE=tile, LANES=lanes)
        return _Schedule(kernels, tile, group, ceil_div(columns, lanes))
