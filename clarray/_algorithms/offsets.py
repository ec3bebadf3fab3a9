"""From a user's indices to offsets in memory, which gathers and scatters take unchecked."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from .._array.classes import Array, ndarray
from .._array.convert import as_array, check_cast, first_array_in
from .._array.elementwise import choose, compute
from .._array.make import cast, copy_of, counting, from_host, gathered
from .._engine.access import node_of
from .._engine.defer import defer
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import ceil_div
from .._engine.rules.memos import memo_of
from .._engine.thresholds import thresholds
from .._engine.transfer import download
from .._meta.dtypes import BOOL, INT32, INT64
from .._meta.layout import Shape, collapse, dense
from .._meta.operations import copy_as, typed
from .._meta.views import checked_index
from .._runtime.limits import replanned

if TYPE_CHECKING:
    from .._runtime.backend import Backend

# Indices that are on the host stay there until they are checked, which then needs no wait.
Indices = Array | numpy.ndarray
_MODES = ("clip", "wrap", "raise")


class AxisIndices(NamedTuple):
    """int64 indices into an axis; its number is for messages."""

    indices: Any  # Indices
    axis: int
    extent: int


class Places(NamedTuple):
    """An array of places: the one at an index lies at `offsets[index] + dot(index, strides)`."""

    offsets: Array  # broadcasts to the shape
    shape: Shape
    strides: Shape
    order: Shape | None = None  # of the axes in the memory of a gathered array
    distinct: bool = False  # whether it is known that no place repeats

    @staticmethod
    def of(offsets: Array) -> "Places":
        return Places(offsets, offsets.shape, (0,) * offsets.ndim)


def device_or_host(value: Any) -> Indices:
    """`value` as an array, on the device only if it is there or lists what is."""
    if isinstance(value, Array):
        return value
    lists_arrays = isinstance(value, (list, tuple)) and first_array_in(value) is not None
    return as_array(value) if lists_arrays else numpy.asarray(value)


def as_int64(indices: Indices) -> Indices:
    return cast(indices, INT64) if isinstance(indices, Array) else indices.astype(INT64, copy=False)


def as_indices(value: Any, casting: str = "same_kind") -> Indices:
    """The int64 indices of `take` and its kin, which truncate floats unless those are an array."""
    indices = device_or_host(value)
    if isinstance(value, (ndarray, numpy.ndarray)):
        check_cast(indices.dtype, INT64, casting)
    elif not isinstance(indices, Array):
        return numpy.asarray(value, INT64)
    return as_int64(indices)


def as_mode(mode: Any) -> str:
    """One of `_MODES`, which may also be given as bytes or by its number."""
    if mode is None:
        return "raise"
    name = mode.decode() if isinstance(mode, bytes) else mode
    if isinstance(name, (int, numpy.integer)):
        name = dict(enumerate(_MODES)).get(int(name))
    elif not isinstance(name, str):
        raise TypeError("clipmode not understood")
    if name not in _MODES:
        raise ValueError(f"clipmode must be one of 'clip', 'raise', or 'wrap' (got {mode!r})")
    return name


def arithmetic(name: str, first: Any, second: Any) -> Array:
    """An operation on int64 indices. Unlike an operator, it keeps a 0-d result an array."""
    backend = (first if isinstance(first, Array) else second)._storage.backend
    output = BOOL if name in ("less", "equal") else INT64
    return compute(backend, typed(name, (INT64, INT64), output), (first, second))


def checked(backend: "Backend", parts: Sequence[AxisIndices]) -> list[Array]:
    """Each part's indices counted from the start of its axis, or IndexError. Waits at most once."""
    verdicts = [_counts_back(part) for part in parts]
    unknown = [part for part, verdict in zip(parts, verdicts, strict=True) if verdict is None]
    any_outside, any_negative = _inspect_on_device(backend, unknown) if unknown else (0, 0)
    results = []
    for (indices, axis, extent), counts_back in zip(parts, verdicts, strict=True):
        if counts_back is None and not any_outside:
            counts_back = memo_of(indices)["counts back", extent] = bool(any_negative)
        elif counts_back is None:
            counts_back = _check_range(indices, axis, extent)
        x = as_array(indices, backend=backend)
        if counts_back:
            x = choose(arithmetic("less", x, 0), arithmetic("add", x, extent), x, INT64)
        results.append(x)
    return results


def checked_rows(rows: Array, extent: int) -> Array:
    """`checked` for one array on the first axis. Mostly its memo says that it can stay as it is."""
    if memo_of(rows).get(("counts back", extent)) is False:
        return rows
    return checked(rows._storage.backend, [AxisIndices(rows, 0, extent)])[0]


def _counts_back(part: AxisIndices) -> bool | None:
    """Whether any index may be negative, if that and their being in range are known at no wait."""
    indices, axis, extent = part
    if not indices.size:
        return False
    if not isinstance(indices, Array):
        return _check_range(indices, axis, extent)
    memo = memo_of(indices)
    if ("counts back", extent) not in memo and indices._storage.is_on_host:
        memo["counts back", extent] = _check_range(indices._host_view(), axis, extent)
    return memo.get(("counts back", extent))


def _check_range(indices: Indices, axis: int, extent: int) -> bool:
    checked_index(indices.max(), extent, axis)
    lowest = int(indices.min())
    checked_index(lowest, extent, axis)
    return lowest < 0


@replanned
def _inspect_on_device(backend: "Backend", parts: Sequence[AxisIndices]) -> list[int]:
    """Whether any index is outside its axis, and whether any is negative."""
    flags = from_host(backend, numpy.zeros(2, INT32))
    kernels = KernelFile(backend, "scatter/check_indices.cl")
    per_item, group = (2, backend.group_size) if backend.gpu_schedules else (thresholds.small, 1)
    for indices, _, extent in parts:
        packed = indices if indices._layout.is_dense() else copy_of(indices)
        args = packed, Written(flags), packed.size, extent, per_item
        kernels.launch("check_indices", ceil_div(packed.size, per_item * group), group, *args)
    return list(download(flags))


def in_range(backend: "Backend", part: AxisIndices, mode: str) -> Array:
    """Indices brought within a non-empty axis as `mode` says."""
    if mode == "raise":
        return checked(backend, [part])[0]
    indices = as_array(part.indices, backend=backend)
    if mode == "wrap":
        return arithmetic("remainder", indices, part.extent)
    return arithmetic("minimum", arithmetic("maximum", indices, 0), part.extent - 1)


def scaled(indices: Array, stride: int) -> Array:
    return indices if stride == 1 else arithmetic("multiply", indices, stride)


def summed(terms: Sequence[Array]) -> Array:
    return functools.reduce(lambda total, term: arithmetic("add", total, term), terms)


def unravelled(positions: Array, shape: Sequence[int]) -> list[Array]:
    """The index along each axis of positions in C order."""
    indices = []
    for extent in reversed(shape[1:]):
        above = arithmetic("floor_divide", positions, max(extent, 1))
        indices.append(arithmetic("subtract", positions, scaled(above, extent)))
        positions = above
    return [positions, *reversed(indices)]


def flat_offsets(positions: Array, shape: Shape, strides: Shape) -> Array:
    """The offsets of the elements at `positions` in C order."""
    extents, steps = collapse(shape, [strides], range(len(shape)))
    pairs = zip(unravelled(positions, extents), steps or [[1]], strict=True)
    return summed([scaled(indices, step) for indices, (step,) in pairs])


def between(offsets: Array, before: int, after: int) -> Array:
    """`offsets` with `before` and `after` axes of length 1 around its own."""
    if not before and not after:
        return offsets
    return offsets[(None,) * before + (...,) + (None,) * after]


def all_offsets(selection: Places) -> Array:
    """The offset of each element of the selection."""
    offsets, shape, strides, order, _ = selection
    backend, layout = offsets._storage.backend, dense(INT64, shape, order)
    moving = tuple(n if stride else 1 for n, stride in zip(shape, strides, strict=True))
    if any(n > 1 for n in moving):
        args = node_of(offsets), node_of(counting(backend, moving, strides))
        return defer(backend, typed("add", (INT64, INT64), INT64), args, layout, ndarray)
    if offsets._layout is layout:
        return offsets
    return defer(backend, copy_as(INT64), (node_of(offsets),), layout, ndarray)


def gather(source: Array, selection: Places) -> Array:
    """The pending array of the selected elements."""
    return gathered(source, all_offsets(selection))
