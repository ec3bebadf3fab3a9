"""Sorting, selecting and searching in rows: the choice of kernels, and their launches."""

import math
import struct
from functools import cache
from typing import TYPE_CHECKING

import numpy

from .._array.classes import Array
from .._array.make import allocate, cast, constant, contiguous, stored
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import ceil_div
from .._meta.dtypes import INT64, DType, real_dtype
from .._meta.layout import dense
from .._runtime.limits import replanned

if TYPE_CHECKING:
    from .._runtime.backend import Backend

_UINT32 = numpy.dtype("uint32")
# Up to this length kernels count in 32 bits. They may step a tile beyond the end.
_LONGEST_NARROW_ROW = 2**32 - 2**16
_LONGEST_CHUNK = 2**31
_DIGITS = 256
# What the kernels for a GPU need.
_GROUP, _LOCAL_BYTES = 256, 32 * 1024
_SLICES = 32
_GROUPS_PER_UNIT = 6
_TASKS_PER_CORE = 4
# A CPU shares a row between cores only if it is longer than this.
_SHARED_ROW = 2**17
# The shortest row in which values are selected rather than sorted, and how many a build selects.
_SELECTED_ROW = 2**14
_RANKS = (3, 11)


def _word(dtype: DType) -> DType:
    return numpy.dtype(f"u{dtype.itemsize}")


def _place(rows: Array) -> DType:
    """The type in which kernels count along a row."""
    return _UINT32 if rows.shape[-1] <= _LONGEST_NARROW_ROW else INT64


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


@replanned
def sort_rows(a: Array, descending: bool = False, positions: bool = False) -> Array:
    """A real array, stably sorted along its last axis, or the int64 `positions` that sort it.

    The result is a new array in C order. Rows have at least two elements, and there is a row.
    """
    backend, length = a._storage.backend, a.shape[-1]
    a, order = contiguous(a), _order(a.dtype, descending)
    on_gpu = _on_gpu(backend)
    if on_gpu and length <= _GROUP * _items(backend, a.dtype):
        return _merge_sort(a, order, positions)
    if not on_gpu and (length <= _SHARED_ROW or a.size // length >= backend.compute_units):
        result = _sort_whole_rows(a, order, positions)
    else:
        result = _radix_sort(a, order, positions, on_gpu)
    return cast(result, INT64) if positions else result


def _on_gpu(backend: "Backend") -> bool:
    has_room = backend.group_size >= _GROUP and backend.local_bytes >= _LOCAL_BYTES
    return backend.gpu_schedules and has_room


def _items(backend: "Backend", dtype: DType) -> int:
    """How many elements each work-item of a GPU holds, as far as local memory allows."""
    return 16 if dtype.itemsize < 8 or backend.local_bytes >= 48 * 1024 else 8


def _merge_sort(a: Array, order: bytes, positions: bool) -> Array:
    backend, length = a._storage.backend, a.shape[-1]
    rows, items, padded_bits = a.size // length, _items(backend, a.dtype), (length - 1).bit_length()
    result = allocate(backend, INT64 if positions else a.dtype, a.shape)
    kernels = KernelFile(
        backend, "sorting/gpu_merge.cl", WORD=_word(a.dtype), GROUP=_GROUP, ITEMS=items
    )
    groups = ceil_div(rows, _GROUP * items >> padded_bits)
    arguments = a, Written(result), positions, rows, length, padded_bits, order
    kernels.launch("sort_rows", groups, _GROUP, *arguments)
    return result


def _cpu_kernels(a: Array, positions: bool) -> KernelFile:
    types = {"WORD": _word(a.dtype), "PLACE": _place(a)}
    return KernelFile(a._storage.backend, "sorting/cpu.cl", **types, POSITIONS=positions)


def _sort_whole_rows(a: Array, order: bytes, positions: bool) -> Array:
    backend, length = a._storage.backend, a.shape[-1]
    rows = a.size // length
    tasks = min(rows, _TASKS_PER_CORE * backend.compute_units)
    shapes = a.shape, (tasks, length)
    words = [allocate(backend, a.dtype, shape) for shape in shapes]
    places = [allocate(backend, _place(a), shape if positions else (1,)) for shape in shapes]
    written = map(Written, words + places)
    _cpu_kernels(a, positions).launch("sort_rows", tasks, 1, a, *written, rows, length, order)
    return places[0] if positions else words[0]


def _chunks(a: Array, on_gpu: bool, tile: int) -> tuple[int, int]:
    """Into how many chunks to cut each row so as to fill the device, and their length."""
    length = a.shape[-1]
    wanted = a._storage.backend.compute_units * (_GROUPS_PER_UNIT if on_gpu else 1)
    chunks = max(ceil_div(wanted, a.size // length), ceil_div(length, _LONGEST_CHUNK))
    chunk_length = tile * ceil_div(length, tile * chunks)
    return ceil_div(length, chunk_length), chunk_length


def _radix_sort(a: Array, order: bytes, positions: bool, on_gpu: bool) -> Array:
    backend, length = a._storage.backend, a.shape[-1]
    rows, place = a.size // length, _place(a)
    widest = place if positions and place.itemsize > a.itemsize else a.dtype
    # Larger tiles write longer runs, as long as the registers last.
    items = 20 if a.itemsize <= 4 and not positions else _items(backend, widest)
    if on_gpu:
        options = {"PLACE": place, "POSITIONS": positions, "ITEMS": items, "SLICES": _SLICES}
        kernels = KernelFile(backend, "sorting/gpu_radix.cl", WORD=_word(a.dtype), **options)
    else:
        kernels = _cpu_kernels(a, positions)
    group = _GROUP if on_gpu else 1
    chunks, chunk_length = _chunks(a, on_gpu, _GROUP * items)

    counts = allocate(backend, place, (rows, chunks, _DIGITS))
    totals = allocate(backend, place, counts.shape) if on_gpu and chunks > 1 else counts
    words = [allocate(backend, a.dtype, a.shape) for _ in range(min(2, a.itemsize))]
    # The first pass reads no positions, so bytes need only one array of them.
    places = [
        allocate(backend, place, a.shape if positions and k < a.itemsize else (1,))
        for k in range(2)
    ]
    for step in range(a.itemsize):
        target, (new_places, old_places) = words[step % 2], places
        sizes = length, chunks, chunk_length, 8 * step, order
        kernels.launch("radix_count", rows * chunks, group, a, Written(counts), *sizes)
        if totals is not counts:
            kernels.launch(
                "radix_accumulate", rows * _SLICES, group, counts, Written(totals), chunks
            )
        arrays = a, Written(target), old_places, Written(new_places), totals
        kernels.launch("radix_scatter", rows * chunks, group, *arrays, *sizes)
        a, places = target, places[::-1]
    return new_places if positions else a


def can_select(rows: Array, count: int) -> bool:
    """Whether `select_in_rows` finds `count` values in each row, and faster than sorting."""
    is_long = _SELECTED_ROW <= rows.shape[1] <= _LONGEST_NARROW_ROW
    return is_long and count <= _RANKS[-1] and rows.dtype.kind != "c" and rows.size > 0


@replanned
def select_in_rows(rows: Array, ranks: Array) -> Array:
    """`result[row, k]` is the value that sorting the row would put at `ranks[row, k]`.

    Zeros lose their sign and NaNs their payload. One row of `ranks` serves all rows.
    """
    backend, (count, length), wanted = rows._storage.backend, rows.shape, ranks.shape[1]
    slots, on_gpu = next(n for n in _RANKS if n >= wanted), _on_gpu(backend)
    group, passes, order = _GROUP if on_gpu else 1, rows.itemsize, _order(rows.dtype)
    kernels = KernelFile(
        backend, "sorting/select.cl", WORD=_word(rows.dtype), RANKS=slots, GROUP=group
    )
    remaining = stored(constant(backend, dense(INT64, (count, slots)), 0))
    remaining[:, :wanted] = ranks
    counts = stored(constant(backend, dense(_UINT32, (passes, count, slots, _DIGITS)), 0))
    prefixes = constant(backend, dense(rows.dtype, (count, slots)), 0)
    rows, chunks = contiguous(rows), _chunks(rows, on_gpu, 16 * _GROUP)
    for step in range(passes):
        shift, longer = 8 * (passes - 1 - step), allocate(backend, rows.dtype, prefixes.shape)
        arrays = rows, prefixes, Written(counts[step])
        kernels.launch(
            "select_count", count * chunks[0], group, *arrays, length, *chunks, shift, order
        )
        state = counts[step], prefixes, Written(longer), Written(remaining)
        kernels.launch(
            "select_narrow", ceil_div(count * slots, group), group, *state, count, shift, order
        )
        prefixes = longer
    return prefixes[:, :wanted]


@replanned
def search_rows(rows: Array, queries: Array, after_equals: bool) -> Array:
    """Where `queries` of the same dtype belong in sorted `rows`, whose leading axes they share."""
    backend, part = rows._storage.backend, real_dtype(rows.dtype)
    places = allocate(backend, INT64, queries.shape)
    if not places.size:
        return places
    per_row = places.size // math.prod(rows.shape[:-1])
    kernels = KernelFile(
        backend,
        "sorting/search.cl",
        WORD=_word(part),
        COMPLEX=part != rows.dtype,
        PLACE=_place(rows),
    )
    arrays = contiguous(rows), contiguous(queries), Written(places)
    sizes = rows.shape[-1], places.size, per_row, after_equals, _order(part)
    group = backend.group_size
    kernels.launch("search_rows", ceil_div(places.size, group), group, *arrays, *sizes)
    return places
