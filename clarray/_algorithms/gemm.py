"""The matrix product on stacks of matrices, for the routines that are built on it."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy

from .._array.classes import Array
from .._array.convert import copy_into
from .._array.make import allocate, cast, contiguous, stored, view_of
from .._array.precision import held
from .._array.reshaping import broadcast
from .._engine.access import readable, writable
from .._engine.plans.gemm import Plan, plan_product, plan_single_product
from .._engine.script import Place, Script
from .._meta.dtypes import FLOAT32, INT32, DType
from .._meta.layout import Layout, Shape, broadcast_shapes, dense, result_layout, strided
from .._meta.primitives import pack_long
from .._meta.views import index_layout
from .._runtime.devices import lock
from .._runtime.limits import replanned


def matrix_product(
    a: Array, b: Array, dtype: DType, a_is_matrix: bool = True, b_is_matrix: bool = True
) -> Array:
    """`a @ b` in `dtype`, as a new array, for shapes that fit. One may be a stack of vectors."""
    backend = a._storage.backend
    dtype = held(backend, dtype)
    working = working_dtype(dtype)
    left, right = a._present_layout(), b._present_layout()
    if not (left.dtype == right.dtype == dtype == working):
        a, b = cast_once(cast_once(a, dtype), working), cast_once(cast_once(b, dtype), working)
    if left.ndim == 1 + a_is_matrix and right.ndim == 1 + b_is_matrix:
        return cast(_single_product(a, b), dtype)
    product = _product_of(a._layout, b._layout, a_is_matrix, b_is_matrix)
    result = allocate(backend, working, product.shape, product.order)
    a, b, c = view_of(a, product.a), view_of(b, product.b), view_of(result, product.c)
    gemm_into(c, a, b)
    return cast(result, dtype)


@replanned
def _single_product(a: Array, b: Array) -> Array:
    """Of two matrices, or a matrix and a vector, in their one dtype of at least four bytes."""
    backend, left, right = a._storage.backend, a._layout, b._layout
    c = allocate(backend, left.dtype, left.shape[:-1] + right.shape[1:])
    if c._layout.size:
        run_product(plan_single_product(backend, backend.gpu_schedules, left, right), c, a, b)
    return c


class _Product(NamedTuple):
    """The operands and the result as stacks of matrices, and the result as the caller gets it."""

    a: Layout
    b: Layout
    c: Layout
    shape: Shape
    order: Shape


@lru_cache(maxsize=1024)
def _product_of(a: Layout, b: Layout, a_is_matrix: bool, b_is_matrix: bool) -> _Product:
    a = a if a_is_matrix else index_layout(a, (..., None, slice(None)))[0]
    b = b if b_is_matrix else index_layout(b, (..., None))[0]
    rows, columns = a.shape[-2], b.shape[-1]
    # As in NumPy, the matrices are in C order, and the stack is in the order of the operands'.
    stacks = [strided(x.dtype, x.shape[:-2], x.strides[:-2]) for x in (a, b)]
    stack = result_layout(a.dtype, broadcast_shapes([x.shape for x in stacks]), stacks)
    order = (*stack.axis_order(), stack.ndim, stack.ndim + 1)
    c = dense(a.dtype, (*stack.shape, rows, columns), order)
    shape = c.shape if a_is_matrix and b_is_matrix else (*stack.shape, rows * columns)
    return _Product(a, b, c, shape, order[: len(shape)])


def cast_once(x: Array, dtype: DType) -> Array:
    """As `cast`. Where a view repeats elements, as windows do, so does the result."""
    layout = x._layout
    span = layout.highest - layout.lowest + 1
    if layout.dtype == dtype or span >= layout.size:
        return cast(x, dtype)
    memory = cast(view_of(x, dense(layout.dtype, (span,)), layout.lowest), dtype)
    return view_of(memory, strided(memory.dtype, layout.shape, layout.strides), -layout.lowest)


def working_dtype(dtype: DType) -> DType:
    """Narrow integers wrap the same in 32 bits, and a float count of truths never wraps to 0."""
    if dtype.itemsize >= 4:
        return dtype
    return INT32 if dtype.kind in "iu" else FLOAT32


@replanned
def gemm_into(c: Array, a: Array, b: Array, alpha: Any = 1, beta: Any = 0) -> None:
    """`c[...] = alpha * (a @ b) + beta * c` on the device, for views with any strides.

    All three have two axes or more and one dtype of at least four bytes, and the stacks of `a` and
    `b` broadcast to that of `c`. They may share a buffer, but `c` shares no element with the
    others. `alpha` and `beta` are host numbers; `c` is not read if `beta` is 0.
    """
    if not c.size:
        return
    backend = c._storage.backend
    plan = plan_product(backend, backend.gpu_schedules, c._layout, a._layout, b._layout)
    if plan is None:
        a, b = (contiguous(broadcast(x, c.shape[:-2] + x.shape[-2:])) for x in (a, b))
        packed = stored(contiguous(c))
        gemm_into(packed, a, b, alpha, beta)
        copy_into(c, packed)
    else:
        run_product(plan, c, a, b, alpha, beta)


def run_product(plan: Plan, c: Array, a: Array, b: Array, alpha: Any = 1, beta: Any = 0) -> None:
    """The arrays are on one device."""
    backend, layout, parts = c._storage._backend, c._present_layout(), None
    with lock:
        target, left, right = _at(writable(c), c), _at(readable(a), a), _at(readable(b), b)
        if plan.add_parts is not None:
            parts = backend.pool.allocate(plan.parts * layout.nbytes), pack_long(0)
        for step, z, x, y, p, q in _launches(plan, target, left, right, parts, alpha, beta):
            step.run(backend, z, x, y, _as_bytes(p, layout.dtype), _as_bytes(q, layout.dtype))


def _at(buffer: Any, array: Array) -> tuple[Any, bytes]:
    return buffer, pack_long(array._offset)


def script_product(
    script: Script, c: Place, a: Place, b: Place, alpha: Any = 1, beta: Any = 0
) -> None:
    """`gemm_into` within a script, for stacks along one axis."""
    if not c.layout.size:
        return
    backend = script.backend
    plan = plan_product(backend, backend.gpu_schedules, c.layout, a.layout, b.layout)
    assert plan is not None
    parts = None
    if plan.add_parts is not None:
        parts = script.scratch("parts", c.dtype, (plan.parts, c.layout.size))
    for step, *operands, p, q in _launches(plan, c, a, b, parts, alpha, beta):
        arguments = (
            *operands,
            step.product,
            _as_bytes(p, c.dtype),
            _as_bytes(q, c.dtype),
            *step.rest,
        )
        script.launch(
            step.kernels, step.name, step.groups, step.group_size, *arguments, work=step.work
        )


def _launches(plan: Plan, c: Any, a: Any, b: Any, parts: Any, alpha: Any, beta: Any) -> list[Any]:
    """Each step of the plan, with its c, a, b, alpha and beta."""
    if plan.exchanged:
        a, b = b, a
    if plan.add_parts is None:
        return [(plan.multiply, c, a, b, alpha, beta)]
    return [(plan.multiply, parts, a, b, 1, 0), (plan.add_parts, c, parts, parts, alpha, beta)]


@lru_cache(maxsize=64)
def _as_bytes(factor: Any, dtype: DType) -> bytes:
    return numpy.asarray(factor, dtype).tobytes()
