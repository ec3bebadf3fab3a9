"""What LU, Cholesky and the triangular solves share: checks, precision and stacks of matrices."""

import math
import struct
from typing import TYPE_CHECKING

import numpy
from numpy.linalg import LinAlgError

from ..._array.classes import Array
from ..._array.host_choice import host_is_allowed, host_is_free
from ..._array.make import cast, from_host
from ..._array.precision import held
from ..._engine.launch import KernelFile
from ..._engine.script import Place
from ..._meta.dtypes import FLOAT16, FLOAT64, INT32, DType, real_dtype
from ..._meta.layout import Layout, Shape, strided
from ..._runtime.limits import replanned
from ..shapes import broadcast_to, reshape

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

# The columns that one step of a blocked factorization takes, and the order of a small matrix.
BLOCK = 32
_POOL_BYTES = 17 * 1024
_SMALL_GROUP = 128
# Up to this order, the launches for one blocked factorization take longer than LAPACK and copies.
_HOST_ORDER = 128


def check_matrices(a: Array) -> None:
    if a.ndim < 2:
        raise LinAlgError(
            f"{a.ndim}-dimensional array given. Array must be at least two-dimensional"
        )


def check_square(a: Array) -> None:
    check_matrices(a)
    if a.shape[-1] != a.shape[-2]:
        raise LinAlgError("Last 2 dimensions of the array must be square")


def result_dtype(*arrays: Array) -> DType:
    if any(x.dtype == FLOAT16 for x in arrays):
        raise TypeError("array type float16 is unsupported in linalg")
    dtype = numpy.result_type(*[x.dtype if x.dtype.kind in "fc" else FLOAT64 for x in arrays])
    return held(arrays[0]._storage.backend, dtype)


def working_dtype(a: Array, dtype: DType) -> DType:
    """NumPy factors in double precision whatever the input, and so does a device that can."""
    return numpy.promote_types(dtype, FLOAT64) if a._storage.backend.has_float64 else dtype


def lapack_is_faster(a: Array) -> bool:
    order = a.shape[-1]
    few_and_modest = order > BLOCK and a.size * order <= _HOST_ORDER**3
    return host_is_free(a._storage.backend) or (few_and_modest and host_is_allowed())


def flat_stack(a: Array, stack: Shape, dtype: DType) -> Array:
    """The matrices of `a`, broadcast to `stack`, along one axis."""
    a, matrix = cast(a, dtype), a.shape[-2:]
    if a.shape[:-2] != stack:
        a = broadcast_to(a, stack + matrix)
    return reshape(a, (math.prod(stack), *matrix))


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
    """The struct Strides of `kernels/linalg/factoring.cl`."""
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
    most = max(1, min(group // a.shape[-1], pool // slot))
    teams = 1 << (most.bit_length() - 1)
    kernels = kernels_for(backend, a.dtype, "small", POOL=pool)
    kernels.launch(name, -(-a.shape[0] // teams), group, *args, group // teams, slot)
