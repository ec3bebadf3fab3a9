"""What the launches of the factorizations share: blocks of stacks, and their kernels."""

import struct
from typing import TYPE_CHECKING

import numpy

from ..._array.classes import Array
from ..._array.make import from_host
from ..._engine.launch import KernelFile
from ..._engine.plans.common import ceil_div, floor_power_of_two
from ..._engine.script import Place
from ..._meta.dtypes import INT32, DType, real_dtype
from ..._meta.layout import Layout, strided
from ..._runtime.limits import replanned
from ..._runtime.watchdog import weight_of

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

# The columns that one step of a blocked factorization takes, and the order of a small matrix.
BLOCK = 32
_POOL_BYTES = 17 * 1024
_SMALL_GROUP = 128


def block(stack: Place, top: int, bottom: int, left: int, right: int) -> Place:
    """`stack[:, top:bottom, left:right]` for bounds in range."""
    shape, strides = (stack.shape[0], bottom - top, right - left), stack.layout.strides
    offset = stack.offset + top * strides[1] + left * strides[2]
    return Place(stack.buffer, strided(stack.dtype, shape, strides), offset)


def transposed(stack: Place) -> Place:
    (count, rows, columns), (apart, down, across) = stack.shape, stack.layout.strides
    return stack._replace(
        layout=strided(stack.dtype, (count, columns, rows), (apart, across, down))
    )


def strides_of(stack: Layout) -> bytes:
    """The struct Strides of `kernels/linalg/matrices.cl`."""
    return struct.pack("3q", *stack.strides)


def kernels_for(backend: "Backend", dtype: DType, name: str, **parameters: object) -> KernelFile:
    return KernelFile(backend, f"linalg/{name}.cl", T=dtype, REAL=real_dtype(dtype), **parameters)


def block_width(backend: "Backend", dtype: DType) -> int:
    """BLOCK, unless a work-group has too few work-items for a column, or no room for two blocks."""
    has_room = 2 * BLOCK**2 * dtype.itemsize <= backend.local_bytes
    return min(BLOCK if has_room else BLOCK // 2, backend.group_size)


def new_flag(backend: "Backend") -> Array:
    """A zero, which a kernel sets to report a failure."""
    return from_host(backend, numpy.zeros((), INT32))


def _pool_for(a: Array) -> int:
    return min(_POOL_BYTES, a._storage.backend.local_bytes) // a.itemsize


def fits_a_team(a: Array, slot: int) -> bool:
    """Whether the kernels for small matrices can take `a`, with `slot` elements for each."""
    return a.shape[-1] <= BLOCK and slot <= _pool_for(a)


@replanned
def launch_teams(name: str, a: Array, slot: int, *args: object) -> None:
    """Run a kernel of `kernels/linalg/small.cl` on the flat stack `a`."""
    backend, pool = a._storage.backend, _pool_for(a)
    group = min(_SMALL_GROUP, backend.group_size) if backend.gpu_schedules else 1
    teams = floor_power_of_two(min(group // a.shape[-1], pool // slot))
    kernels = kernels_for(backend, a.dtype, "small", POOL=pool)
    work = 4 * a.shape[0] * a.shape[-1] * slot * weight_of(a.dtype)
    kernels.launch(name, ceil_div(a.shape[0], teams), group, *args, group // teams, slot, work=work)
