"""The exact Euclidean distance transform, an axis at a time: see `kernels/ndimage/nearest.cl`."""

import math
from collections.abc import Iterator, Sequence

from ..._array.classes import Array
from ..._array.make import allocate, contiguous
from ..._array.precision import held
from ..._engine.launch import KernelFile, Written
from ..._engine.plans.common import ceil_div
from ..._meta.dtypes import FLOAT64, INT32
from .rows import launch, longs

# RATIO is how many times finer each launch makes the grid of solved places. BATCH and SWEEP are
# loads that overlap.
_GPU_SCHEDULE = {"RATIO": 8, "BATCH": 4, "SWEEP": 16, "COLUMNS": 1}
_CPU_SCHEDULE = {"RATIO": 4, "BATCH": 1, "SWEEP": 1, "COLUMNS": 256}
_CPU_PIECE = 1024


def nearest_zeros(mask: Array, spacings: Sequence[float]) -> tuple[Array, list[Array]]:
    """The squared distance to the nearest element that is not set, or infinity if all are.

    With it, for each axis, the index along it of the nearest such element among those that
    share the later indices. Among equals that is the first.
    """
    backend, shape = mask._storage.backend, mask.shape
    working = held(backend, FLOAT64)
    schedule, piece = (_GPU_SCHEDULE, 1) if backend.gpu_schedules else (_CPU_SCHEDULE, _CPU_PIECE)
    kernels = KernelFile(backend, "ndimage/nearest.cl", W=working, **schedule)
    costs, indices = contiguous(mask), []
    for axis, length in enumerate(shape):
        outer, inner = math.prod(shape[:axis]), math.prod(shape[axis + 1 :])
        least, nearest = allocate(backend, working, shape), allocate(backend, INT32, shape)
        arrays, spacing = (costs, Written(least), Written(nearest)), working.type(spacings[axis])
        if axis == 0:
            strips = ceil_div(inner, schedule["COLUMNS"])
            launch(backend, kernels, "nearest_in_columns", strips, *arrays, length, inner, spacing)
        else:
            for step, solved, count in _levels(length, schedule["RATIO"]):
                level = longs(outer, length, inner, step, solved, count, piece)
                work_items = ceil_div(outer * count * inner, piece)
                launch(backend, kernels, "nearest_along", work_items, *arrays, level, spacing)
        costs = least
        indices.append(nearest)
    return costs, list(indices)


def _levels(length: int, ratio: int) -> Iterator[tuple[int, int, int]]:
    """The step, the step before it, and the number of new places."""
    step = 1
    while step * ratio < length:
        step *= ratio
    yield step, 0, ceil_div(length, step)
    while step > 1:
        solved, step = step, step // ratio
        yield step, solved, ceil_div(length, step) - ceil_div(length, solved)
