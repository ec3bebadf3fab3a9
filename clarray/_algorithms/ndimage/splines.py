"""B-splines of orders 0 to 3: their coefficients, and their values at any positions."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy

from ..._array.classes import Array
from ..._array.make import allocate, contiguous
from ..._array.precision import held
from ..._array.reshaping import permuted
from ..._engine.launch import KernelFile, Written
from ..._engine.plans.common import ceil_div
from ..._meta.dtypes import BOOL, FLOAT64, DType
from ..._meta.layout import Shape, index_dtype
from ..._meta.operations import typed
from .padding import Mode, Witness
from .rows import FEWEST_SIDE_BY_SIDE, launch, longs
from .windows import inverse

# sqrt(8) - 3 and sqrt(3) - 2, correctly rounded.
_POLES = {2: -0.1715728752538099024, 3: -0.2679491924311227065}
_GPU_SPAN, _CPU_SPAN = 128, 4096
_CPU_LINES = 8
# The results of a GPU's work-item, and the distance between them.
_GPU_PIECE = 4, 32


class Fold(IntEnum):
    """How a position beyond the ends is brought back, as in `kernels/ndimage/resample.cl`."""

    NEVER = 0
    PERIODIC = 1
    REFLECT = 2
    MIRROR = 3
    OUTSIDE = 4  # it is not: the result is the constant
    OVERLAPPING = 5  # periodically, with the last sample on the first


class Spline(NamedTuple):
    coefficients: Array  # a stack of splines, if it has more axes than `rank`
    rank: int
    order: int
    fold: Fold
    mode: Mode  # of the coefficients beyond the ends
    fill: float
    margin: int  # of coefficients before the one at position 0


class Affine(NamedTuple):
    """The position of each index of `shape` is `offset + matrix @ (index + shift)`."""

    shape: Shape
    matrix: numpy.ndarray
    shift: numpy.ndarray
    offset: numpy.ndarray


def prefiltered(
    x: Array, axis: int, order: int, mode: Mode, witness: Witness, in_place: bool
) -> Array:
    """The coefficients along an axis of at least two samples. Wrong if `witness` sees a value.

    `in_place` has a reflected line start as if its first sample were overwritten along the way.
    """
    backend, length, pole = x._storage.backend, x.shape[axis], _POLES[order]
    working = held(backend, FLOAT64)
    lanes, span = (1, _GPU_SPAN) if backend.gpu_schedules else (_CPU_LINES, _CPU_SPAN)
    count, step = x.size // length, math.prod(x.shape[axis + 1 :])
    if backend.gpu_schedules and step < FEWEST_SIDE_BY_SIDE <= count:
        axes = (axis, *[k for k in range(x.ndim) if k != axis])
        turned = prefiltered(permuted(x, axes), 0, order, mode, witness, in_place)
        return permuted(turned, inverse(axes))
    lines = longs(count, length, step, span), int(mode)
    work_items = ceil_div(count, lanes) * ceil_div(length, span)
    gain, far = (1 - pole) * (1 - 1 / pole), pole ** (length - (mode == Mode.MIRROR))
    constants = [working.type(value) for value in (pole, gain, far)]
    kernels = KernelFile(backend, "ndimage/prefilter.cl", T=x.dtype, W=working, LANES=lanes)
    causal, result = (allocate(backend, working, x.shape) for _ in range(2))
    forwards = contiguous(x), Written(causal), Written(witness.flag), *lines, *constants, in_place
    launch(backend, kernels, "prefilter_forwards", work_items, *forwards)
    backwards = causal, Written(result), *lines, constants[0]
    launch(backend, kernels, "prefilter_backwards", work_items, *backwards)
    return result


def resampled(spline: Spline, positions: Array | Affine, dtype: DType) -> Array:
    """The values at `positions`. An array of them has a row for each axis of the spline.

    Integers are rounded, with halves away from zero, and saturate.
    """
    source, rank = contiguous(spline.coefficients), spline.rank
    backend = source._storage.backend
    working, dtype = held(backend, FLOAT64), held(backend, dtype)
    if isinstance(positions, Affine):
        listed, grid, numbers = source, positions.shape, [x.ravel() for x in positions[1:]]
        shape = source.shape[:-rank] + grid
    else:
        listed, grid, numbers = contiguous(positions), (1,), [numpy.zeros(2 * rank + 1)]
        shape = positions.shape[1:]
    piece, spacing = _GPU_PIECE if backend.gpu_schedules else (_CPU_SPAN, 1)
    stored = numpy.dtype("u1") if dtype == BOOL else dtype
    limits = {}
    if dtype.kind in "iu":
        limits = {"LOWEST": float(numpy.iinfo(dtype).min), "HIGHEST": float(numpy.iinfo(dtype).max)}
    kernels = KernelFile(
        backend,
        "ndimage/resample.cl",
        T=source.dtype,
        C=listed.dtype,
        W=working,
        O=dtype,
        IS_BOOL=dtype == BOOL,
        narrow=typed("_copy", (working,), stored),
        LISTED=not isinstance(positions, Affine),
        RANK=rank,
        OUT_RANK=len(grid),
        ORDER=spline.order,
        TERMS=(spline.order + 1) ** rank,
        HAS_CONSTANT=spline.mode == Mode.CONSTANT,
        INDEX=index_dtype(max(source.size, math.prod(shape))),
        PIECE=piece,
        SPACING=spacing,
        **limits,
    )
    result = allocate(backend, dtype, shape)
    extents = source.shape[-rank:]
    lasts = [extent - 1 for extent in extents]
    strides = [math.prod(extents[axis:]) for axis in range(rank + 1)]
    sizes = longs(*extents, *strides, *grid, result.size, spline.fold, spline.mode)
    affine = numpy.concatenate(
        [*numbers, lasts, [spline.margin, spline.fill]], dtype=working
    ).tobytes()
    arguments = source, listed, Written(result), sizes, affine
    launch(
        backend, kernels, "resample", ceil_div(result.size, piece * spacing) * spacing, *arguments
    )
    return result
