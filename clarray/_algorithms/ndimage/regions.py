"""Totals over the regions of a labelled array. Every run gives the same bits."""

from ..._array.classes import Array
from ..._array.make import allocate, contiguous, view_of
from ..._array.precision import held
from ..._array.ufuncs import ufuncs
from ..._engine.launch import KernelFile, Written
from ..._engine.plans.common import ceil_div
from ..._engine.transfer import download
from ..._meta.dtypes import FLOAT64, INT64
from ..._meta.layout import dense
from ..histogram import tally
from ..scan import scanned
from .rows import launch, longs

_GPU_SPAN, _CPU_SPAN = 32, 2**14


def region_totals(values: Array, labels: Array, wanted: range, with_moments: bool) -> Array:
    """A row for each wanted label: its number of elements, the sum of their values and,
    `with_moments`, the sums of the values times their index along each axis.
    """
    backend, size = values._storage.backend, values.size
    working, moments = held(backend, FLOAT64), values.ndim * with_moments
    width, span = 2 + moments, _GPU_SPAN if backend.gpu_schedules else _CPU_SPAN
    kernels = KernelFile(
        backend, "ndimage/regions.cl", T=values.dtype, L=labels.dtype, W=working, MOMENTS=moments
    )
    row_length = values.shape[-1] if with_moments else size
    runs = contiguous(labels), longs(size, span, row_length, wanted.start, len(wanted))
    counts = allocate(backend, INT64, (ceil_div(size, span),))
    launch(backend, kernels, "count_runs", counts.size, *runs, Written(counts))
    earlier = scanned(ufuncs.add, counts, 0, INT64, include_initial=True)
    entries = int(download(earlier[-1:])[0]) * width
    bins, sums = allocate(backend, INT64, (entries,)), allocate(backend, working, (entries,))
    if entries:
        arrays = contiguous(values), earlier, Written(bins), Written(sums)
        shape = longs(*values.shape[:moments], 0)
        launch(backend, kernels, "total_runs", counts.size, *runs, *arrays, shape)
    totals = contiguous(tally(bins, len(wanted) * width, weights=sums))
    return view_of(totals, dense(working, (len(wanted), width)))
