"""The Cholesky factorization."""

from typing import Any

import numpy
from numpy.linalg import LinAlgError

from ..._array.classes import Array
from ..._array.convert import as_array
from ..._array.dispatch import implements
from ..._array.host_choice import on_host
from ..._array.make import allocate, contiguous, copy_of, stored
from ..._engine.launch import Written
from ..gemm import gemm_into
from ..matmul import conjugated
from ..matrices import tril
from ..shapes import reshape
from .factoring import (
    BLOCK,
    block,
    check_square,
    flat_stack,
    lapack_is_faster,
    launch_teams,
    new_flag,
    result_dtype,
    strides_of,
    working_dtype,
)
from .triangular import substitute


def _factor_small(factor: Array, a: Array, indefinite: Array) -> None:
    count, order, _ = a.shape
    operands = Written(factor), strides_of(factor), Written(indefinite), a, strides_of(a)
    launch_teams("cholesky_small", a, order * (order + 1), *operands, count, order)


def _lower_factor(a: Array, indefinite: Array) -> Array:
    """Of a flat stack. Whatever the upper triangle holds stays in the upper triangle."""
    order = a.shape[-1]
    if order <= BLOCK:
        factor = allocate(a._storage.backend, a.dtype, a.shape)
        _factor_small(factor, a, indefinite)
        return factor
    work = stored(copy_of(a, order="C"))
    transposed = work.mT
    for start in range(0, order, BLOCK):
        end = min(start + BLOCK, order)
        corner, below = block(work, start, end, start, end), block(work, end, order, start, end)
        _factor_small(corner, corner, indefinite)
        if end < order:
            beside = block(transposed, start, end, end, order)
            substitute(conjugated(corner), beside)
            gemm_into(block(work, end, order, end, order), below, conjugated(beside), -1, 1)
    return tril(work)


@implements("linalg.cholesky")
def cholesky(a: Any, /, *, upper: bool = False) -> Array:
    a = as_array(a)
    check_square(a)
    backend, dtype = a._storage.backend, result_dtype(a)
    if not a.size:
        return allocate(backend, dtype, a.shape)
    if lapack_is_faster(a):
        return on_host("linalg.cholesky", lambda x: numpy.linalg.cholesky(x, upper=upper), a)
    stack, indefinite = flat_stack(a, a.shape[:-2], working_dtype(a, dtype)), new_flag(backend)
    # The transpose of a Hermitian matrix has the transpose of its upper factor as the lower one.
    factor = _lower_factor(stack.mT, indefinite).mT if upper else _lower_factor(stack, indefinite)
    if indefinite:
        raise LinAlgError("Matrix is not positive definite")
    return reshape(contiguous(factor, dtype), a.shape)
