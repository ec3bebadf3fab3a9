"""The matrix product on stacks of matrices, for the routines that are built on it."""

from functools import lru_cache
from typing import Any

import numpy

from .._array.classes import Array
from .._array.convert import copy_into
from .._array.host_choice import host_is_free, on_host
from .._array.make import allocate, cast, contiguous, stored
from .._engine.launch import Written
from .._engine.plans.gemm import Step, plan_product
from .._meta.dtypes import FLOAT32, INT32, DType
from .._meta.layout import Shape, broadcast_shapes
from .shapes import broadcast_to

# On a CPU device, BLAS wins from this many multiplications on, and from this many for each matrix.
_HOST_WORK = 2**16
_HOST_WORK_EACH = 2**7


def matrix_product(a: Array, b: Array, dtype: DType, order: Shape | None = None) -> Array:
    """`a @ b` in `dtype`, as a new array. Both have two axes or more, and their shapes fit."""
    backend, working = a._storage.backend, _working_dtype(dtype)
    a, b = cast(cast(a, dtype), working), cast(cast(b, dtype), working)
    (rows, terms), columns = a.shape[-2:], b.shape[-1]
    stack = broadcast_shapes([a.shape[:-2], b.shape[:-2]])
    c = allocate(backend, working, (*stack, rows, columns), order)
    suits_blas = c.size * terms >= _HOST_WORK and rows * terms * columns >= _HOST_WORK_EACH
    if suits_blas and working.kind in "fc" and host_is_free(backend):
        on_host("matmul", numpy.matmul, a, b, out=c)
    else:
        gemm_into(c, a, b)
    return cast(c, dtype)


def _working_dtype(dtype: DType) -> DType:
    """Narrow integers wrap the same in 32 bits, and a float count of truths never wraps to 0."""
    if dtype.itemsize >= 4:
        return dtype
    return INT32 if dtype.kind in "iu" else FLOAT32


def gemm_into(c: Array, a: Array, b: Array, alpha: Any = 1, beta: Any = 0) -> None:
    """`c[...] = alpha * (a @ b) + beta * c` on the device, for views with any strides.

    All three have two axes or more and one dtype of at least four bytes, and the stacks of `a` and
    `b` broadcast to that of `c`. They may share a buffer, but `c` shares no element with the
    others. `alpha` and `beta` are host numbers; `c` is not read if `beta` is 0.
    """
    if not c.size:
        return
    backend, dtype = c._storage.backend, c.dtype
    plan = plan_product(backend, backend.gpu_schedules, c._layout, a._layout, b._layout)
    if plan is None:
        a, b = (contiguous(broadcast_to(x, c.shape[:-2] + x.shape[-2:])) for x in (a, b))
        packed = stored(contiguous(c))
        gemm_into(packed, a, b, alpha, beta)
        copy_into(c, packed)
        return
    if plan.exchanged:
        a, b = b, a
    if plan.add_parts is None:
        _run(plan.multiply, c, a, b, alpha, beta)
    else:
        parts = allocate(backend, dtype, (plan.parts, c.size))
        _run(plan.multiply, parts, a, b, 1, 0)
        _run(plan.add_parts, c, parts, parts, alpha, beta)


def _run(step: Step, c: Array, a: Array, b: Array, alpha: Any, beta: Any) -> None:
    factors = _as_bytes(alpha, c.dtype), _as_bytes(beta, c.dtype)
    arguments = Written(c), a, b, step.product, *factors, *step.rest
    step.kernels.launch(step.name, step.groups, step.group_size, *arguments)


@lru_cache(maxsize=64)
def _as_bytes(factor: Any, dtype: DType) -> bytes:
    return numpy.asarray(factor, dtype).tobytes()
