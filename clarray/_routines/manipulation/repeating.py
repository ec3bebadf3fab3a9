"""Arrays made by repeating elements."""

from typing import Any

import numpy

from ..._algorithms.gather import taken
from ..._algorithms.offsets import Indices, Places, as_indices
from ..._algorithms.scan import scanned
from ..._algorithms.scatter_reduce import update_selected
from ..._array.classes import Array
from ..._array.convert import as_array, backend_for
from ..._array.make import allocate, constant, copy_of, view_of
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import INT64
from ..._meta.layout import Shape, as_shape, dense, strided
from ..._meta.operations import typed
from ..common.axes import flat_or_along_1d
from .shapes import reshape

__all__ = ["repeat", "tile"]


def _copied(a: Array, runs: list[tuple[int, int]], shape: Shape) -> Array:
    """A new array of `shape`, from the view of `a` with an extent and a stride for each axis."""
    extents, strides = zip((1, 0), *[run for run in runs if run[0] != 1], strict=True)
    return reshape(view_of(a, strided(a.dtype, extents, strides)), shape, copy=True)


def tile(A: Any, reps: Any) -> Any:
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


def repeat(a: Any, repeats: Any, axis: int | None = None) -> Any:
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
    update_selected(marks, Places.of(ends), typed("add", (INT64, INT64), INT64), one)
    return scanned(ufuncs.add, marks[:total], 0, INT64)
