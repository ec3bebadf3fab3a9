"""The least, the greatest, or any other rank among the values of a window."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy

from ..._array.classes import Array
from ..._array.precision import held
from ..._meta.dtypes import BOOL, FLOAT64, DType
from ..._runtime.limits import replanned
from .lines import Form, along_lines, suits_lines
from .padding import Boundary
from .rows import Lanes, table
from .windows import Operator, Window, slid

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

# Larger networks take seconds to build.
_LARGEST_CPU_NETWORK, _LARGEST_GPU_NETWORK = 64, 128
# The values that a work-item of a GPU may keep in registers.
_REGISTER_BYTES = 256


@replanned
def extremes(x: Array, window: Window, boundary: Boundary, is_minimum: bool) -> Array:
    # The kernels read no heights or weights, but take an array for them.
    unused = table(x._storage.backend, numpy.zeros(1, x.dtype))
    if suits_lines(x, window, x.dtype):
        form = Form.LEAST if is_minimum else Form.GREATEST
        return along_lines(x, window, boundary, form, x.dtype, unused)
    return slid(x, window, boundary, _extremes(unused, x.dtype.type(0), is_minimum), x.dtype)


def extremes_with_heights(
    x: Array,
    window: Window,
    heights: numpy.ndarray,
    boundary: Boundary,
    is_minimum: bool,
    dtype: DType,
) -> Array:
    """The same for the values plus float64 `heights`, one for each tap."""
    backend = x._storage.backend
    whole = heights if x.dtype.kind == "f" else heights.astype(numpy.int64)
    first = held(backend, FLOAT64).type(heights[0])
    operator = _extremes(table(backend, whole.astype(x.dtype)), first, is_minimum, True)
    return slid(x, window, boundary, operator, held(backend, dtype))


def _extremes(
    heights: Array, first: numpy.generic, is_minimum: bool, adds: bool = False
) -> Operator:
    parameters: dict[str, object] = {"HEIGHTS": adds, "IS_BOOL": first.dtype == BOOL}
    arguments = heights, first, is_minimum
    return Operator("ndimage/extremes.cl", "window_extremes", first.dtype, parameters, arguments)


def ranked(x: Array, window: Window, boundary: Boundary, rank: int) -> Array:
    """No value may be NaN."""
    backend, count = x._storage.backend, window.tap_count
    if _takes_network(backend, count):
        lanes = Lanes.of(backend)
        if backend.gpu_schedules and lanes.width * count * max(4, x.itemsize) > _REGISTER_BYTES:
            lanes = lanes._replace(width=1)
        network = {"COUNT": count, "RANK": rank, "NETWORK": _selection_network(count, rank)}
        name = "window_rank_by_network"
        operator = Operator("ndimage/rank_network.cl", name, x.dtype, network, (), lanes)
        return slid(x, window, boundary, operator, x.dtype)
    keys = numpy.dtype(f"i{x.itemsize}")
    operator = Operator("ndimage/rank_bisection.cl", "window_rank_by_bisection", keys, {}, (rank,))
    return slid(x, window, boundary, operator._replace(passes=8 * x.itemsize), x.dtype)


def steps_of_ranking(x: Array, count: int) -> float:
    """Roughly how many taps of a sum take as long as one result of `ranked`."""
    if _takes_network(x._storage.backend, count):
        return count * count.bit_length() * x.itemsize / 8
    return count * x.itemsize * max(4, x.itemsize)


def _takes_network(backend: "Backend", count: int) -> bool:
    return count <= (_LARGEST_GPU_NETWORK if backend.gpu_schedules else _LARGEST_CPU_NETWORK)


@lru_cache(32)
def _selection_network(count: int, rank: int) -> str:
    """The exchanges of Batcher's odd-even merge sort that lead to one output."""
    pairs = []
    for run in [1 << k for k in range((count - 1).bit_length())]:
        for gap in [run >> k for k in range(run.bit_length())]:
            for start in range(gap % run, count - gap, 2 * gap):
                lows = range(start, min(start + gap, count - gap))
                pairs += [(i, i + gap) for i in lows if i // (2 * run) == (i + gap) // (2 * run)]
    needed, kept = {rank}, []
    for pair in reversed(pairs):
        if not needed.isdisjoint(pair):
            needed.update(pair)
            kept.append(f"ORDER{pair}")
    return " ".join(reversed(kept))
