"""A GPU's short way for a solid window along one axis: see `kernels/ndimage/lines.cl`."""

import math
from enum import IntEnum

from ..._array.classes import Array
from ..._array.make import allocate, contiguous
from ..._engine.launch import KernelFile, Written
from ..._engine.plans.common import ceil_div
from ..._meta.dtypes import DType
from ..._meta.operations import typed
from ..._runtime.watchdog import weight_of
from .padding import Boundary
from .rows import FEWEST_SIDE_BY_SIDE, longs
from .windows import Window

_LINES, _RUNS, _RUN = 32, 8, 8
_SPAN = _RUNS * _RUN


class Form(IntEnum):
    SINGLES = 0
    PAIRS = 1
    LEAST = 2
    GREATEST = 3


def suits_lines(x: Array, window: Window, dtype: DType) -> bool:
    backend, taps = x._storage.backend, window.tap_count
    if not backend.gpu_schedules or backend.group_size < _LINES * _RUNS:
        return False
    if not 1 < taps == max(window.shape) == math.prod(window.shape):
        return False
    count, length, step = _lines(x, window)
    if count < _LINES or not max(taps, _SPAN // 2) <= length < 2**29:
        return False
    return step >= FEWEST_SIDE_BY_SIDE or _fits_tile(x, window, dtype)


def _fits_tile(x: Array, window: Window, dtype: DType) -> bool:
    tile_bytes = max(2 * x.itemsize, dtype.itemsize) * _SPAN * (_LINES + 1)
    return window.tap_count <= _SPAN + 1 and tile_bytes <= x._storage.backend.local_bytes


def _lines(x: Array, window: Window) -> tuple[int, int, int]:
    axis = window.shape.index(window.tap_count)
    return x.size // x.shape[axis], x.shape[axis], math.prod(x.shape[axis + 1 :])


def along_lines(
    x: Array,
    window: Window,
    boundary: Boundary,
    form: Form,
    dtype: DType,
    weights: Array,
    pair_sign: int = 1,
    divisor: int = 1,
) -> Array:
    """It works in the dtype of the `weights`."""
    backend, working = x._storage.backend, weights.dtype
    count, length, step = _lines(x, window)
    kernels = KernelFile(
        backend,
        "ndimage/lines.cl",
        T=x.dtype,
        W=working,
        O=dtype,
        narrow=typed("_copy", (working,), dtype),
        FORM=int(form),
        TILED=_fits_tile(x, window, dtype),
        ALONG=step < FEWEST_SIDE_BY_SIDE,
        LINES=_LINES,
        RUNS=_RUNS,
        RUN=_RUN,
    )
    result = allocate(backend, dtype, x.shape)
    lines = longs(count, length, step, window.tap_count, max(window.margins.before))
    arguments = (
        contiguous(x),
        Written(result),
        weights,
        lines,
        *map(working.type, (pair_sign, divisor)),
    )
    groups = ceil_div(count, _LINES) * ceil_div(length, _SPAN)
    edges = boundary.arguments(x.dtype, result)
    work = 2 * x.size * window.tap_count * weight_of(working)
    kernels.launch("filter_lines", groups, _LINES * _RUNS, *arguments, *edges, work=work)
    return result
