"""Arrays made by repeating elements, or by choosing among arrays."""

from typing import Any

import numpy

from .._array.classes import Array
from .._array.convert import as_array, backend_for, deliver, device_dtype
from .._array.dispatch import implements
from .._array.elementwise import as_operands, common_dtype
from .._array.elementwise import choose as where
from .._array.make import allocate, cast, constant, copy_of, view_of
from .._array.ufuncs import ufuncs
from .._meta.dtypes import INT64
from .._meta.layout import Shape, as_shape, broadcast_shapes, dense, strided
from .._meta.operations import typed
from .axes import flat_or_along_1d
from .offsets import AxisIndices, Indices, Selection, arithmetic, as_indices, as_mode, in_range
from .reductions import any as any_of
from .scans import scanned
from .shapes import broadcast_to, reshape
from .taking import taken
from .updates import update_selected


def _copied(a: Array, runs: list[tuple[int, int]], shape: Shape) -> Array:
    """A new array of `shape`, from the view of `a` with an extent and a stride for each axis."""
    extents, strides = zip((1, 0), *[run for run in runs if run[0] != 1], strict=True)
    return reshape(view_of(a, strided(a.dtype, extents, strides)), shape, copy=True)


@implements
def tile(A: Any, reps: Any) -> Array:
    a, counts = as_array(A), as_shape(tuple(reps) if numpy.iterable(reps) else reps)
    rank = max(a.ndim, len(counts))
    a, counts = reshape(a, (1,) * (rank - a.ndim) + a.shape), (1,) * (rank - len(counts)) + counts
    if all(count == 1 for count in counts):
        return copy_of(a)
    runs, shape = [], []
    for count, extent, stride in zip(counts, a.shape, a._layout.strides, strict=True):
        runs += [(count, 0), (extent, stride)]
        shape.append(count * extent)
    return _copied(a, runs, tuple(shape))


@implements("repeat", "ndarray.repeat")
def repeat(a: Any, repeats: Any, axis: int | None = None) -> Array:
    counts = as_indices(repeats)
    if counts.ndim > 1:
        raise ValueError("object too deep for desired array")
    a, axis = flat_or_along_1d(as_array(a, backend=backend_for(a, counts)), axis)
    if counts.size == 1:
        (count,) = as_shape(counts.item())
        runs = list(zip(a.shape, a._layout.strides, strict=True))
        runs.insert(axis + 1, (count, 0))
        return _copied(a, runs, (*a.shape[:axis], a.shape[axis] * count, *a.shape[axis + 1 :]))
    if counts.size != a.shape[axis]:
        raise ValueError(
            f"operands could not be broadcast together with shape ({a.shape[axis]},) {counts.shape}"
        )
    return taken(a, _sources(a, counts), axis)


def _sources(a: Array, counts: Indices) -> Array:
    """Each position, as many times as its count says."""
    backend = a._storage.backend
    if (counts < 0).any():
        raise ValueError("repeats may not contain negative values.")
    # In floats, since a sum that wraps around would send the marks below out of bounds.
    if (estimate := float(counts.sum(dtype="f4"))) >= 2**62:
        raise ValueError("array is too big; its size is larger than the maximum possible size.")
    if not estimate:
        return allocate(backend, INT64, (0,))
    total = int(counts.sum())
    # A position's source is the number of runs that end at or before it.
    ends = scanned(ufuncs.add, as_array(counts, backend=backend), 0, INT64)
    marks = constant(backend, dense(INT64, (total + 1,)), 0)
    one = as_array(1, INT64, backend)
    update_selected(marks, Selection.of(ends), typed("add", (INT64, INT64), INT64), one)
    return scanned(ufuncs.add, marks[:total], 0, INT64)


@implements
def choose(a: Any, choices: Any, out: Any = None, mode: Any = "raise") -> Any:
    indices, mode = as_indices(a, "safe"), as_mode(mode)
    backend, (indices, *options) = as_operands([indices, *choices])
    if not options:
        raise ValueError("0-length sequence.")
    indices, dtype = as_array(indices, backend=backend), device_dtype(common_dtype(*options))
    shape = broadcast_shapes([x.shape for x in (indices, *options) if isinstance(x, Array)])
    if out is not None and getattr(out, "shape", shape) != shape:
        raise TypeError("choose: invalid shape for output array.")
    if mode != "raise":
        indices = in_range(backend, AxisIndices(indices, 0, len(options)), mode)
    elif 0 not in shape and any_of((indices < 0) | (indices >= len(options))):
        raise ValueError("invalid entry in choice array")
    # Unlike a ufunc, numpy.choose lets a Python integer wrap.
    result, *others = (cast(as_array(x, backend=backend), dtype) for x in options)
    for number, option in enumerate(others, 1):
        result = where(arithmetic("equal", indices, number), option, result)
    return deliver(copy_of(broadcast_to(result, shape), order="C"), out)


@implements("ndarray.choose")
def _choose_method(a: Array, *choices: Any, out: Any = None, mode: Any = "raise") -> Any:
    return choose(a, choices[0] if len(choices) == 1 else choices, out, mode)
