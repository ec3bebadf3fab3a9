"""Sorting and searching along the last axis: the choice of kernels, and their launches."""

import math
import struct
from functools import cache
from typing import TYPE_CHECKING

import numpy

from .._array.classes import Array
from .._array.convert import NoDevicePath
from .._array.make import allocate, cast, contiguous
from .._engine.launch import KernelFile, Written
from .._meta.dtypes import INT64, DType, real_dtype

if TYPE_CHECKING:
    from .._runtime.backend import Backend

_UINT32 = numpy.dtype("uint32")
# Radix sorts count in 32 bits, and may step a tile beyond the end.
_LONGEST_ROW = 2**32 - 2**16
_DIGITS = 256
_GROUP = 256
_SLICES = 32
_GROUPS_PER_UNIT = 12
_TASKS_PER_CORE = 4
# A CPU shares a row between cores only if it is longer than this.
_SHARED_ROW = 2**17
_BALLOT = 0
_ITEMS = 16


def _word(dtype: DType) -> DType:
    return numpy.dtype(f"u{dtype.itemsize}")


@cache
def _order(dtype: DType, descending: bool = False) -> bytes:
    """The `order_t` of kernels/sorting/keys.cl."""
    sign = 1 << (8 * dtype.itemsize - 1)
    ones = 2 * sign - 1
    if dtype.kind == "f":
        last_positive, infinity = sign - 1, int(dtype.type("inf").view(_word(dtype)))
    else:
        last_positive = infinity = ones
    return struct.pack(
        "4Q", last_positive, infinity, sign * (dtype.kind in "if"), ones * descending
    )


def sort_rows(a: Array, descending: bool = False, positions: bool = False) -> Array:
    """A real array, stably sorted along its last axis, or the int64 `positions` that sort it.

    The result is a new array in C order. Rows have at least two elements, and there is a row.
    """
    backend, length = a._storage.backend, a.shape[-1]
    if length > _LONGEST_ROW:
        raise NoDevicePath
    a, order = contiguous(a), _order(a.dtype, descending)
    on_gpu = backend.gpu_schedules and backend.group_size >= _GROUP
    if on_gpu and length <= _GROUP * _items(backend, a.dtype):
        return _merge_sort(a, order, positions)
    if not on_gpu and (length <= _SHARED_ROW or a.size // length >= backend.compute_units):
        result = _sort_whole_rows(a, order, positions)
    else:
        result = _radix_sort(a, order, positions, on_gpu)
    return cast(result, INT64) if positions else result


def _items(backend: "Backend", dtype: DType) -> int:
    """How many elements each work-item of a GPU holds, as far as local memory allows."""
    return _ITEMS if dtype.itemsize < 8 or backend.local_bytes >= 48 * 1024 else 8


def _merge_sort(a: Array, order: bytes, positions: bool) -> Array:
    backend, length = a._storage.backend, a.shape[-1]
    rows, items, padded_bits = a.size // length, _items(backend, a.dtype), (length - 1).bit_length()
    result = allocate(backend, INT64 if positions else a.dtype, a.shape)
    kernels = KernelFile(
        backend, "sorting/gpu_merge.cl", WORD=_word(a.dtype), GROUP=_GROUP, ITEMS=items
    )
    groups = -(-rows // (_GROUP * items >> padded_bits))
    arguments = a, Written(result), positions, rows, length, padded_bits, order
    kernels.launch("sort_rows", groups, _GROUP, *arguments)
    return result


def _cpu_kernels(a: Array, positions: bool) -> KernelFile:
    return KernelFile(
        a._storage.backend, "sorting/cpu.cl", WORD=_word(a.dtype), POSITIONS=positions
    )


def _sort_whole_rows(a: Array, order: bytes, positions: bool) -> Array:
    backend, length = a._storage.backend, a.shape[-1]
    rows = a.size // length
    tasks = min(rows, _TASKS_PER_CORE * backend.compute_units)
    shapes = a.shape, (tasks, length)
    words = [allocate(backend, a.dtype, shape) for shape in shapes]
    places = [allocate(backend, _UINT32, shape if positions else (1,)) for shape in shapes]
    written = map(Written, words + places)
    _cpu_kernels(a, positions).launch("sort_rows", tasks, 1, a, *written, rows, length, order)
    return places[0] if positions else words[0]


def _radix_sort(a: Array, order: bytes, positions: bool, on_gpu: bool) -> Array:
    backend, length = a._storage.backend, a.shape[-1]
    rows = a.size // length
    if on_gpu:
        items = _items(backend, a.dtype)
        options = {"POSITIONS": positions, "ITEMS": items, "SLICES": _SLICES, "BALLOT": _BALLOT}
        kernels = KernelFile(backend, "sorting/gpu_radix.cl", WORD=_word(a.dtype), **options)
        group, tile, wanted = _GROUP, _GROUP * items, _GROUPS_PER_UNIT * backend.compute_units
    else:
        kernels, group, tile, wanted = _cpu_kernels(a, positions), 1, 1, backend.compute_units
    chunk_length = tile * -(-length // (tile * -(-wanted // rows)))
    chunks = -(-length // chunk_length)

    counts = allocate(backend, _UINT32, (rows, chunks, _DIGITS))
    totals = allocate(backend, _UINT32, counts.shape) if on_gpu and chunks > 1 else counts
    words = [allocate(backend, a.dtype, a.shape) for _ in range(min(2, a.itemsize))]
    places = [allocate(backend, _UINT32, a.shape if positions else (1,)) for _ in range(2)]
    for step in range(a.itemsize):
        target, (new_places, old_places) = words[step % 2], places
        sizes = length, chunks, chunk_length, 8 * step, order
        kernels.launch("count", rows * chunks, group, a, Written(counts), *sizes)
        if totals is not counts:
            kernels.launch("accumulate", rows * _SLICES, group, counts, Written(totals), chunks)
        arrays = a, Written(target), old_places, Written(new_places), totals
        kernels.launch("scatter", rows * chunks, group, *arrays, *sizes)
        a, places = target, places[::-1]
    return new_places if positions else a


def search_rows(rows: Array, queries: Array, after_equals: bool) -> Array:
    """Where `queries` of the same dtype belong in sorted `rows`, whose leading axes they share."""
    backend, part = rows._storage.backend, real_dtype(rows.dtype)
    places = allocate(backend, INT64, queries.shape)
    if not places.size:
        return places
    per_row = places.size // math.prod(rows.shape[:-1])
    kernels = KernelFile(backend, "sorting/search.cl", WORD=_word(part), COMPLEX=part != rows.dtype)
    arrays = contiguous(rows), contiguous(queries), Written(places)
    sizes = rows.shape[-1], places.size, per_row, after_equals, _order(part)
    group = backend.group_size
    kernels.launch("search", -(-places.size // group), group, *arrays, *sizes)
    return places
