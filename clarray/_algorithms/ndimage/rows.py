"""How kernels share out the rows of an array: see `kernels/ndimage/lanes.cl` and `rows.cl`."""

import math
import struct
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from ..._array.classes import Array
from ..._array.make import from_host
from ..._codegen.expressions import suffix
from ..._engine.launch import KernelFile
from ..._engine.plans.common import ceil_div
from ..._meta.dtypes import DType
from ..._meta.layout import Shape
from ..._runtime.limits import replanned

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

_GPU_PIECE, _CPU_PIECE = 512, 4096
# Arrays of up to three axes share their kernels.
_FEWEST_OUTER_AXES = 2
_LARGEST_KEPT_TABLE = 2**16
_WARP = 32
# Fewer neighbouring lines than this do not fill a transaction with a GPU's memory.
FEWEST_SIDE_BY_SIDE = 16


class Lanes(NamedTuple):
    width: int
    spacing: int

    @classmethod
    def of(cls, backend: "Backend") -> "Lanes":
        return cls(4, _WARP) if backend.gpu_schedules else cls(16, 1)

    @property
    def block(self) -> int:
        return self.width * self.spacing

    def parameters(self) -> dict[str, object]:
        return {"LANES": self.width, "SPACING": self.spacing, "N": suffix(self.width)}


class Rows(NamedTuple):
    """A `rows_t`, and the work-items that it takes."""

    packed: bytes
    work_items: int
    outer_axes: int

    @classmethod
    def of(cls, lanes: Lanes, shape: Shape, source_shape: Shape, total: int = 0) -> "Rows":
        """For a result and its source, both in C order. Rows go on until there are `total`."""
        extents, source = outer_axes(shape[:-1], 1), outer_axes(source_shape[:-1], 1)
        strides = [math.prod(source[k + 1 :]) * source_shape[-1] for k in range(len(source))]
        count, length = max(math.prod(extents), ceil_div(total, shape[-1])), shape[-1]
        piece = _CPU_PIECE if lanes.spacing == 1 else _GPU_PIECE
        work_items = count * ceil_div(length, piece) * lanes.spacing
        return cls(longs(count, length, piece, *extents, *strides), work_items, len(extents))


def outer_axes(values: Shape, filler: int) -> Shape:
    """A number for each of the kernel's OUTER axes."""
    return (filler,) * (_FEWEST_OUTER_AXES - len(values)) + values


def longs(*values: int) -> bytes:
    return struct.pack(f"{len(values)}q", *values)


@replanned
def launch(
    backend: "Backend",
    kernels: KernelFile,
    name: str,
    work_items: int,
    *args: Any,
    long: bool = True,
    work: float = 0,
) -> None:
    """For a kernel that takes any size of group. A `long` work-item is a CPU's group by itself."""
    group = 1 if long and not backend.gpu_schedules else backend.group_size
    if work_items < group * backend.compute_units:  # smaller groups reach more of the device
        group = min(group, _WARP)
    kernels.launch(name, ceil_div(work_items, group), group, *args, work=work)


def table(backend: "Backend", values: numpy.ndarray) -> Array:
    """Values that kernels only read, flat and on the device, where small tables are kept."""
    if values.nbytes > _LARGEST_KEPT_TABLE:
        return from_host(backend, values.ravel())
    return _kept_table(backend, values.dtype, values.tobytes())


@lru_cache(128)
def _kept_table(backend: "Backend", dtype: DType, data: bytes) -> Array:
    return from_host(backend, numpy.frombuffer(data, dtype))
