"""Arrays with a margin of what lies beyond their edges."""

import math
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from ..._array.classes import Array
from ..._array.make import allocate, contiguous, from_host
from ..._engine.launch import KernelFile, Written
from ..._engine.transfer import download
from ..._meta.dtypes import BOOL, DType
from ..._meta.layout import Shape
from .rows import Lanes, Rows, launch, longs, outer_axes

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

# The axes after the last padded one are channels of its pixels, unless they make a row this long.
_LONG_ROW = 256


class Mode(IntEnum):
    """As in `kernels/ndimage/boundary.cl`."""

    NEAREST = 0
    PERIODIC = 1
    REFLECT = 2
    MIRROR = 3
    CONSTANT = 4


class Witness:
    """Learns from a kernel whether it met a NaN or, with `of_infinity`, any value not finite."""

    def __init__(self, backend: "Backend", of_infinity: bool) -> None:
        self.of_infinity = of_infinity
        self.flag = from_host(backend, numpy.zeros(1, numpy.uint8))

    def has_seen(self) -> bool:
        """Waits for the device."""
        return bool(download(self.flag)[0])


class Boundary(NamedTuple):
    mode: Mode
    fill: Any = 0
    witness: Witness | None = None

    def arguments(self, dtype: DType, result: Array) -> tuple[Any, ...]:
        """For a kernel's BOUNDARY_PARAMETERS. Without a witness, `result` stands in for it."""
        witness, limit = self.witness, 0.0
        if witness and dtype.kind == "f":
            limit = float(numpy.finfo(dtype).max) if witness.of_infinity else math.inf
        flag = Written(witness.flag if witness else result)
        return flag, int(self.mode), bool(witness), dtype.type(self.fill), dtype.type(limit)


class Margins(NamedTuple):
    before: Shape
    after: Shape

    def around(self, shape: Shape) -> Shape:
        return tuple(map(sum, zip(self.before, shape, self.after, strict=True)))


def row_axis(shape: Shape, busy: list[bool]) -> int:
    """The axis with which a row starts. No later one is `busy`."""
    last = max([axis for axis, is_busy in enumerate(busy) if is_busy], default=0)
    return last + (math.prod(shape[last + 1 :]) >= _LONG_ROW)


def in_rows(shape: Shape, axis: int) -> Shape:
    return (*shape[:axis], math.prod(shape[axis:]))


def padded(x: Array, margins: Margins, boundary: Boundary) -> Array:
    """The flat array of `x` within its margins, followed by a block of slack."""
    backend, dtype = x._storage.backend, x.dtype
    lanes = Lanes.of(backend)
    rows, padding, total = _plan(lanes, x.shape, margins)
    result = allocate(backend, dtype, (total,))
    kernels = KernelFile(
        backend,
        "ndimage/pad.cl",
        T=dtype,
        O=dtype,
        IS_BOOL=dtype == BOOL,
        OUTER=rows.outer_axes,
        **lanes.parameters(),
    )
    arguments = contiguous(x), Written(result), rows.packed, padding
    launch(backend, kernels, "pad", rows.work_items, *arguments, *boundary.arguments(dtype, result))
    return result


@lru_cache(256)
def _plan(lanes: Lanes, shape: Shape, margins: Margins) -> tuple[Rows, bytes, int]:
    larger, before = margins.around(shape), margins.before
    axis = row_axis(shape, [a != b for a, b in zip(shape, larger, strict=True)])
    total = math.prod(larger) + lanes.block
    rows = Rows.of(lanes, in_rows(larger, axis), in_rows(shape, axis), total)
    outer = *outer_axes(shape[:axis], 1), *outer_axes(before[:axis], 0)
    return (
        rows,
        longs(*outer, shape[axis], before[axis], math.prod(shape[axis + 1 :]), total),
        total,
    )
