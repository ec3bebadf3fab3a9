"""Linear systems, inverses and determinants, by LU factorization with row pivoting."""

import math
from typing import Any

import numpy
from numpy.linalg import LinAlgError

from ..._algorithms.factor.blocks import BLOCK
from ..._algorithms.factor.lu import eliminate_blocked, eliminate_small
from ..._algorithms.factor.triangular import solve_triangular_into
from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, as_arrays, deliver
from ..._array.elementwise import choose
from ..._array.make import allocate, cast, contiguous, copy_of, stored
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import DType, real_dtype
from ..._meta.layout import broadcast_shapes
from ..._runtime.limits import replanned
from ..creation.matrices import eye
from ..logic import truth
from ..manipulation.shapes import moveaxis, ravel, reshape
from ..math import sums
from .inputs import check_square, flat_stack, result_dtype, working_dtype

__all__ = ["det", "inv", "slogdet", "solve", "tensorinv", "tensorsolve"]

SlogdetResult: Any = numpy.linalg._linalg.SlogdetResult  # type: ignore[attr-defined]


@replanned
def _solution(a: Array, b: Array, dtype: DType, checked: bool = True) -> Array:
    """`b` is a stack of matrices too."""
    stack, (order, sides) = broadcast_shapes([a.shape[:-2], b.shape[:-2]]), b.shape[-2:]
    if not math.prod(stack) * order * sides:
        return allocate(a._storage.backend, dtype, (*stack, order, sides))
    if a.ndim == 2 and stack and order > BLOCK:
        # One factorization serves the whole stack.
        x = _solution(a, reshape(moveaxis(b, -2, 0), (order, -1)), dtype, checked)
        return contiguous(moveaxis(reshape(x, (order, *stack, sides)), 0, -2))
    a, b = (flat_stack(x, stack, working_dtype(a, dtype)) for x in (a, b))
    if small := eliminate_small(a, b):
        x, singular = small
    else:
        work, diagonal = eliminate_blocked(a, b)
        x = work[:, :, order:]
        solve_triangular_into(work[:, :, :order], x, lower=False)
        # Stored now, so that the result does not keep the whole workspace alive.
        x, singular = stored(copy_of(x, dtype, "C")), truth.any(diagonal == 0)
    if checked and singular:
        raise LinAlgError("Singular matrix")
    return reshape(cast(x, dtype), (*stack, order, sides))


def solve(a: Any, b: Any) -> Any:
    a, b = as_arrays(a, b)
    check_square(a)
    dtype = result_dtype(a, b)
    if not b.ndim or b.shape[-min(b.ndim, 2)] != a.shape[-1]:
        raise ValueError(f"solve: a has shape {a.shape}, which b of shape {b.shape} does not fit")
    return _solution(a, b[:, None], dtype)[..., 0] if b.ndim == 1 else _solution(a, b, dtype)


def inv(a: Any) -> Any:
    a = as_array(a)
    check_square(a)
    dtype = result_dtype(a)
    return _solution(a, eye(a.shape[-1], dtype=dtype, device=a.device), dtype)


def inverse_or_nan(a: Array, dtype: DType) -> Array:
    """A singular matrix gives NaN throughout, in place of an error."""
    x = _solution(a, eye(a.shape[-1], dtype=dtype, device=a.device), dtype, checked=False)
    return choose(truth.all(ufuncs.isfinite(x), (-2, -1), keepdims=True), x, math.nan)


def _sign_and_logarithm(a: Array, dtype: DType) -> tuple[Array, Array]:
    """Of the determinants, along one axis and in the working precision."""
    a = flat_stack(a, a.shape[:-2], working_dtype(a, dtype))
    no_sides = a[:, :, :0]
    if not a.size:
        pivots: Array = reshape(a, a.shape[:2])
    elif small := eliminate_small(a, no_sides):
        pivots = small[0]
    else:
        pivots = eliminate_blocked(a, no_sides)[1]
    is_singular = truth.any(pivots == 0, 1)
    signs = ufuncs.sign(pivots) if dtype.kind == "c" else choose(pivots < 0, -1, 1, a.dtype)
    logarithm = sums.sum(ufuncs.log(abs(pivots)), 1)
    return (
        choose(is_singular, 0, sums.prod(signs, 1)),
        choose(is_singular, -math.inf, logarithm),
    )


def slogdet(a: Any) -> Any:
    a = as_array(a)
    check_square(a)
    dtype = result_dtype(a)
    sign, logarithm = (reshape(x, a.shape[:-2]) for x in _sign_and_logarithm(a, dtype))
    return SlogdetResult(deliver(cast(sign, dtype)), deliver(cast(logarithm, real_dtype(dtype))))


def det(a: Any) -> Any:
    a = as_array(a)
    check_square(a)
    dtype = result_dtype(a)
    # Through the logarithm, as in NumPy: a product of the pivots could overflow on the way.
    sign, logarithm = _sign_and_logarithm(a, dtype)
    return deliver(reshape(cast(sign * ufuncs.exp(logarithm), dtype), a.shape[:-2]))


def tensorsolve(a: Any, b: Any, axes: Any = None) -> ndarray:
    a, b = as_arrays(a, b)
    if axes is not None:
        a = moveaxis(a, tuple(axes), range(-len(axes), 0))
    shape = a.shape[b.ndim - a.ndim :]
    order = math.prod(shape)
    if a.size != order**2:
        raise LinAlgError("the axes of a that match b must hold as many elements as the others")
    return reshape(solve(reshape(a, (order, order)), ravel(b)), shape)


def tensorinv(a: Any, ind: int = 2) -> ndarray:
    a = as_array(a)
    if ind <= 0:
        raise ValueError("Invalid ind argument.")
    inverse = inv(reshape(a, (math.prod(a.shape[ind:]), -1)))
    return reshape(inverse, a.shape[ind:] + a.shape[:ind])
