"""The distances between all pairs of two sets of points."""

from enum import IntEnum

from .._array.classes import Array
from .._array.make import allocate, contiguous
from .._array.reshaping import permuted
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import ceil_div
from .._runtime.watchdog import weight_of
from .ndimage.padding import Boundary, Margins, Mode, padded
from .ndimage.rows import Lanes, launch, longs

_GPU_ROWS, _CPU_ROWS = 8, 4


class Metric(IntEnum):
    """As in `kernels/distance/pairs.cl`."""

    CITYBLOCK = 0
    SQUARED_EUCLIDEAN = 1
    EUCLIDEAN = 2
    CHEBYSHEV = 3
    MINKOWSKI = 4
    COSINE = 5


def pair_distances(
    points: Array, others: Array | None, metric: Metric, power: float, weights: Array | None
) -> Array:
    """Each set has a row for each coordinate. For the cosine, one more has the squared norms.

    Without `others`, the result is flat, and has each pair of `points` once.
    """
    backend, dtype = points._storage.backend, points.dtype
    lanes, rows = Lanes.of(backend), _GPU_ROWS if backend.gpu_schedules else _CPU_ROWS
    if metric == Metric.MINKOWSKI:
        rows = 1  # each copy of pow() is long to build, and hides the loads by itself
    count = points.shape[1]
    if others is not None and others.shape[1] < lanes.block // 2 < count:  # fills the lanes
        return contiguous(permuted(pair_distances(others, points, metric, power, weights), (1, 0)))
    first, pitch = _in_blocks(points, lanes.block)
    second, other_pitch = (first, pitch) if others is None else _in_blocks(others, lanes.block)
    other_count = count if others is None else others.shape[1]
    shape = (count * (count - 1) // 2,) if others is None else (count, other_count)
    result = allocate(backend, dtype, shape)
    kernels = KernelFile(
        backend,
        "distance/pairs.cl",
        T=dtype,
        O=dtype,
        METRIC=int(metric),
        WEIGHTED=weights is not None,
        ROWS=rows,
        **lanes.parameters(),
    )
    dimensions, bands = points.shape[0] - (metric == Metric.COSINE), ceil_div(count, rows)
    sets = longs(count, other_count, dimensions, pitch, other_pitch, bands, others is None)
    arrays = first, second, first if weights is None else contiguous(weights), Written(result)
    work_items = bands * (other_pitch // lanes.block) * lanes.spacing
    arguments = *arrays, sets, dtype.type(power)
    per_term = (32 if metric == Metric.MINKOWSKI else 4) * weight_of(dtype)
    work = result.size * dimensions * per_term
    launch(backend, kernels, "pair_distances", work_items, *arguments, long=False, work=work)
    return result


def _in_blocks(points: Array, block: int) -> tuple[Array, int]:
    """With rows of whole blocks, and their length."""
    spare = -points.shape[1] % block
    margins = Margins((0, 0), (0, spare))
    return padded(points, margins, Boundary(Mode.CONSTANT)), points.shape[1] + spare
