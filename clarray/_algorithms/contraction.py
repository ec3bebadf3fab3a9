"""Products of two arrays that are summed over any number of axes, for `einsum` and `tensordot`."""

import functools
import math
from typing import Any, NamedTuple

from .._array.classes import Array, ndarray
from .._array.make import allocate, cast, contiguous, copy_of, view_of
from .._array.precision import held
from .._array.reshaping import permuted, reshaped
from .._array.ufuncs import ufuncs
from .._engine.plans.gemm import plan_contraction
from .._engine.rules.reshapes import merged_axes, original_view, pending_copy
from .._engine.thresholds import thresholds
from .._meta.dtypes import FLOAT16, FLOAT32, DType
from .._meta.layout import Layout, Shape, distinct_bytes
from .._meta.views import permute_layout, reshape_layout
from .._runtime.devices import lock
from .._runtime.limits import replanned
from .gemm import cast_once, matrix_product, run_product, working_dtype
from .reducing import plain_reducer, reduced, run_reducer, takes_one_kernel

# With no more rows or columns, a tile would be nearly empty.
_THIN = 4


def sum_of_products(a: Array, b: Array, axes: Shape, dtype: DType) -> Array:
    """`(a * b).sum(axes)` in `dtype` as one fused reduction, which absorbs pending operands."""
    wide = FLOAT32 if dtype == FLOAT16 else dtype
    if not (a._layout.dtype == b._layout.dtype == dtype == wide):
        a, b = cast(cast(a, dtype), wide), cast(cast(b, dtype), wide)
    products = ufuncs.multiply._array(a, b)
    is_vector = products._layout.ndim <= len(axes) + 1 and dtype.kind == "f"
    # A vector has only one order, which spares the general path its work on layouts.
    if is_vector and products.dtype == dtype and takes_one_kernel(products, axes):
        reducer = plain_reducer(ufuncs.add, dtype, products._storage.backend.has_float64)
        if reducer is not None:
            return run_reducer(products, axes, reducer)
    return cast(reduced(ufuncs.add, products, axes, wide), dtype)


def contracted(
    a: Array, b: Array, stack: int, inner: int, dtype: DType, shape: Shape = ()
) -> Array:
    """Sum over the last `inner` axes of both. The first `stack` axes are shared too.

    The result has the axes of the stack, then the others of `a`, and then those of `b`; or the
    same elements in `shape`.
    """
    shape = shape or a.shape[: a.ndim - inner] + b.shape[stack : b.ndim - inner]
    first, second = _operands(a._layout, b._layout, stack, inner, thresholds.uncopied_size)
    a, b = view_of(a, first.layout), view_of(b, second.layout)
    if not (first.stays or second.stays):
        a, b = reshaped(a, first.matrices), _transposed(reshaped(b, second.matrices))
        return reshaped(matrix_product(a, b, dtype), shape)
    if min(first.matrices[-2], second.matrices[-2]) > _THIN:
        dtype = held(a._storage.backend, dtype)
        left, right = _for_tiles(a, first, dtype), _for_tiles(b, second, dtype)
        if (c := _in_tiles(left, right, stack, inner, shape)) is not None:
            return cast(c, dtype)
    rows, columns = a.ndim - inner - stack, b.ndim - inner - stack
    a = a[(slice(None),) * (stack + rows) + (None,) * columns]
    b = b[(slice(None),) * stack + (None,) * rows]
    c = sum_of_products(a, b, tuple(range(a.ndim - inner, a.ndim)), dtype)
    return contiguous(c) if c.shape == shape else copy_of(reshaped(c, shape), order="C")


def product_of_reshaped(a: Array, b: Array, dtype: DType) -> Array | None:
    """`a @ b` for a matrix or a vector `b`, if either is a pending reshape of windows."""
    shape, operands = a.shape[:-1] + b.shape[1:], [a, _transposed(b)]
    with lock:
        for k, x in enumerate(operands):
            if found := _unmerged(x):
                (operands[k], inner), other = found, operands[1 - k]
                operands[1 - k] = reshaped(other, other.shape[:-1] + operands[k].shape[-inner:])
                return contracted(operands[0], operands[1], 0, inner, dtype, shape)
    return None


def _unmerged(x: Array) -> tuple[Array, int] | None:
    """The windows that `x` is a pending copy of, and how many of their axes make its last."""
    copy = pending_copy(x)
    if copy is None or x.ndim < 2 or not _repeats(copy.args[0].layout):
        return None
    is_transposed = x.ndim == 2 and x._layout.f_contiguous
    runs = merged_axes(copy.layout.shape, (_transposed(x) if is_transposed else x)._layout)
    if runs is None or not all(runs):
        return None
    runs = runs[::-1] if is_transposed else runs
    original: Any = original_view(x._storage.backend, ndarray, copy)
    return permuted(original, tuple(axis for run in runs for axis in run)), len(runs[-1])


class _Operand(NamedTuple):
    layout: Layout
    matrices: Shape
    stays: bool  # whether it is read where it lies, though only a copy would make matrices of it


@functools.lru_cache(maxsize=1024)
def _operands(a: Layout, b: Layout, stack: int, inner: int, large: float) -> list[_Operand]:
    """A large product takes its terms in the memory order of the larger operand."""
    larger, order, operands = a if a.size >= b.size else b, list(range(-inner, 0)), []
    if larger.size >= large:
        order.sort(key=lambda axis: -abs(larger.strides[axis]))
    for x in (a, b):
        end = x.ndim - inner
        x = permute_layout(x, (*range(end), *order))
        matrices = *x.shape[:stack], math.prod(x.shape[stack:end]), math.prod(x.shape[end:])
        stays = x.size >= large and reshape_layout(x, matrices) is None
        # Neighbouring work-items take neighbouring lines, or else neighbouring terms.
        stays = stays and (_repeats(x) or 1 in (x.moves[end - 1], x.moves[-1]))
        operands.append(_Operand(x, matrices, stays))
    return operands


def _repeats(layout: Layout) -> bool:
    return distinct_bytes(layout) < layout.nbytes


def _transposed(x: Array) -> Array:
    """Of each matrix in a stack. A vector stays as it is."""
    return x if x.ndim < 2 else permuted(x, (*range(x.ndim - 2), -1, -2))


def _for_tiles(x: Array, operand: _Operand, dtype: DType) -> Array:
    if not x.dtype == dtype == working_dtype(dtype):
        x = cast_once(cast_once(x, dtype), working_dtype(dtype))
    return x if operand.stays else reshaped(reshaped(x, operand.matrices), x.shape)


@replanned
def _in_tiles(a: Array, b: Array, stack: int, inner: int, shape: Shape) -> Array | None:
    backend = a._storage.backend
    plan = plan_contraction(backend, backend.gpu_schedules, a._layout, b._layout, stack, inner)
    if plan is None:
        return None
    c = allocate(backend, a.dtype, shape)
    run_product(plan, c, a, b)
    return c
