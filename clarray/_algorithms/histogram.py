"""Counting samples, or adding up their weights, by bin. Every run gives the same bits."""

from typing import Any

import numpy

from .._array.classes import Array
from .._array.elementwise import choose
from .._array.make import cast, constant, contiguous, copy_of, stored
from .._array.ufuncs import ufuncs
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import ceil_div
from .._meta.dtypes import FLOAT32, FLOAT64, INT64, UINT64, DType
from .._meta.layout import Shape, dense
from .._meta.operations import typed
from .._meta.signals import NoDevicePath
from .._runtime.limits import replanned
from .offsets import Places
from .reducing import reduced
from .scatter_reduce import update_selected
from .sort import search_rows

_LOCAL_BINS = 4096
_ITEMS = 8
# As many counters as a GPU's cache can be expected to hold.
_CACHED_COUNTS = 2**21
_GROUPS_PER_UNIT = 8
_TABLE_ENTRIES = 2**24
# On a GPU, fewer work-items than this with a table each are slower than sorting.
_FEWEST_TABLES = 4096
_SAMPLES_PER_CORE = 2**16
# Keeps the tables of two cores out of one cache line.
_PADDING = 8
# Atomics count in 32 bits.
_MOST_ATOMICS = 2**32 - 1


@replanned
def tally(
    samples: Array, count: int, edges: Array | None = None, weights: Array | None = None
) -> Array:
    """The total of each of `count` bins, in int64 or in the dtype of the `weights`.

    Without `edges`, a sample is the number of its bin. Samples outside all bins are left out.
    """
    backend, dtype = samples._storage.backend, INT64 if weights is None else weights.dtype
    if not samples.size or not count:
        return _zeros(samples, dtype, (count,))
    if edges is not None:
        edges = contiguous(edges, numpy.result_type(samples.dtype, edges.dtype))
    if count >= 2**31 or (edges is not None and edges.dtype.kind == "c"):
        raise NoDevicePath
    if backend.gpu_schedules and weights is None and samples.size > _MOST_ATOMICS:
        first, second = samples[: samples.size // 2], samples[samples.size // 2 :]
        return cast(tally(first, count, edges) + tally(second, count, edges), dtype)
    bins = _Bins(contiguous(samples), count, edges)
    if weights is not None:
        weights = contiguous(weights, _accumulator(dtype, backend.has_float64))

    if not backend.gpu_schedules:
        tables = max(1, min(backend.compute_units, samples.size // max(count, _SAMPLES_PER_CORE)))
        return cast(bins.by_tables(weights, tables, 1), dtype)
    if weights is None:
        return cast(bins.by_atomics(), dtype)
    if count * _FEWEST_TABLES > _TABLE_ENTRIES:
        return cast(bins.by_sorting(weights), dtype)
    tables = min(ceil_div(samples.size, 64), ceil_div(_TABLE_ENTRIES, count), 2**16)
    group = backend.group_size
    return cast(bins.by_tables(weights, ceil_div(tables, group), group), dtype)


def _zeros(beside: Array, dtype: DType, shape: Shape) -> Array:
    return constant(beside._storage.backend, dense(dtype, shape), 0)


def _accumulator(dtype: DType, has_float64: bool) -> DType:
    if dtype.kind in "biu":
        return numpy.dtype("u8" if dtype.kind == "u" else "i8")
    return numpy.result_type(dtype, FLOAT64 if has_float64 else FLOAT32)


class _Bins:
    """Contiguous samples with their bins, and the three ways to total them."""

    def __init__(self, samples: Array, count: int, edges: Array | None) -> None:
        self.samples, self.count, self.edges = samples, count, edges
        self.backend = samples._storage.backend
        # An array that a kernel does not read is still an argument.
        self.inputs = samples, samples if edges is None else edges

    def _kernels(self, path: str, **parameters: Any) -> KernelFile:
        dtypes = {"T": self.samples.dtype, "E": self.inputs[1].dtype}
        return KernelFile(self.backend, path, **dtypes, EDGES=self.edges is not None, **parameters)

    def by_atomics(self) -> Array:
        size, group = self.samples.size, self.backend.group_size
        copies = (
            max(1, min(size // 8, _CACHED_COUNTS) // self.count) if self.count > _LOCAL_BINS else 1
        )
        counts = stored(_zeros(self.samples, numpy.dtype("uint32"), (copies, self.count)))
        kernels = self._kernels(
            "histogram/atomic.cl", GROUP=group, ITEMS=_ITEMS, LOCAL_BINS=_LOCAL_BINS
        )
        groups = min(ceil_div(size, group * _ITEMS), _GROUPS_PER_UNIT * self.backend.compute_units)
        kernels.launch(
            "count_bins", groups, group, *self.inputs, Written(counts), size, self.count, copies
        )
        return counts[0] if copies == 1 else reduced(ufuncs.add, counts, (0,), UINT64)

    def by_tables(self, weights: Array | None, groups: int, group: int) -> Array:
        size, tasks, pitch = self.samples.size, groups * group, self.count + _PADDING
        dtype = INT64 if weights is None else weights.dtype
        tables = stored(_zeros(self.samples, dtype, (tasks, pitch)))
        kernels = self._kernels("histogram/tables.cl", W=dtype, WEIGHTED=weights is not None)
        arrays = *self.inputs, self.samples if weights is None else weights, Written(tables)
        step = tasks if group > 1 else 1
        sizes = size, self.count, pitch, ceil_div(size, tasks), step
        kernels.launch("total_bins", groups, group, *arrays, *sizes)
        return reduced(ufuncs.add, tables[:, : self.count], (0,), tables.dtype)

    def by_sorting(self, weights: Array) -> Array:
        index = self.samples if self.edges is None else bin_numbers(self.samples, self.edges)
        # One more bin takes what lies outside.
        places = Places.of(choose(index < 0, self.count, index, INT64))
        totals = _zeros(weights, weights.dtype, (self.count + 1,))
        update_selected(totals, places, typed("add", (weights.dtype,) * 2, weights.dtype), weights)
        return copy_of(totals[:-1])


def bin_numbers(samples: Array, edges: Array) -> Array:
    """The bin of each sample, or -1 if it has none."""
    dtype = numpy.result_type(edges.dtype, samples.dtype)
    index = search_rows(cast(edges, dtype), cast(samples, dtype), True) - 1 - (samples == edges[-1])
    return choose(index < edges.size - 1, index, -1)
