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
from ..reducing import reduced
from ..scan import scanned
from .rows import launch, longs

_GPU_SPAN = 32
# Keeps the tables of two cores out of one cache line.
_SPARE_ROWS = 8


def region_totals(values: Array, labels: Array, wanted: range, with_moments: bool) -> Array:
    """A row for each wanted label: its number of elements, the sum of their values and,
    `with_moments`, the sums of the values times their index along each axis.
    """
    backend, size = values._storage.backend, values.size
    working, moments = held(backend, FLOAT64), values.ndim * with_moments
    width, count = 2 + moments, len(wanted)
    # A CPU's core takes no fewer elements than its table has rows.
    span = _GPU_SPAN if backend.gpu_schedules else max(count, ceil_div(size, backend.compute_units))
    kernels = KernelFile(
        backend, "ndimage/regions.cl", T=values.dtype, L=labels.dtype, W=working, MOMENTS=moments
    )
    row_length = values.shape[-1] if with_moments else size
    search = contiguous(labels), longs(size, span, row_length, wanted.start, count)
    runs, spans = (
        (*search, contiguous(values), longs(*values.shape[:moments], 0)),
        ceil_div(size, span),
    )
    if not backend.gpu_schedules:
        tables = allocate(backend, working, (spans, count + _SPARE_ROWS, width))
        launch(backend, kernels, "add_runs", spans, *runs, Written(tables), tables.shape[1])
        return reduced(ufuncs.add, tables[:, :count], (0,), working)

    counts = allocate(backend, INT64, (spans,))
    launch(backend, kernels, "count_runs", spans, *search, Written(counts))
    earlier = scanned(ufuncs.add, counts, 0, INT64, include_initial=True)
    entries = int(download(earlier[-1:])[0]) * width
    bins, sums = allocate(backend, INT64, (entries,)), allocate(backend, working, (entries,))
    if entries:
        launch(backend, kernels, "list_runs", spans, *runs, earlier, Written(bins), Written(sums))
    totals = contiguous(tally(bins, count * width, weights=sums))
    return view_of(totals, dense(working, (count, width)))
