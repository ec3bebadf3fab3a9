"""The Cholesky and QR factorizations, the Hermitian eigenproblem and the SVD."""

from typing import Any

import numpy
from numpy.linalg import LinAlgError

from ..._algorithms.factor.blocks import new_flag
from ..._algorithms.factor.cholesky import lower_factor
from ..._algorithms.gather import taken_along
from ..._algorithms.ordering import row_order, sorted_rows
from ..._algorithms.spectral.householder import factorise
from ..._algorithms.spectral.spectra import decompose, diagonalise
from ..._algorithms.spectral.support import identities
from ..._array.classes import Array, ndarray
from ..._array.complex_parts import conjugated
from ..._array.convert import as_array
from ..._array.elementwise import choose
from ..._array.make import allocate, constant, contiguous, copy_of, stored
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import DType, real_dtype
from ..._meta.layout import dense
from ..creation.matrices import triu
from ..indexing.diagonals import diagonal
from ..logic import truth
from ..manipulation.shapes import matrix_transpose, reshape
from ..math.complex_numbers import real
from .inputs import check_matrices, check_square, flat_stack, result_dtype, working_dtype

__all__ = ["cholesky", "eigh", "eigvalsh", "qr", "svd", "svdvals"]

_numpys: Any = numpy.linalg._linalg  # type: ignore[attr-defined]
EighResult, QRResult, SVDResult = _numpys.EighResult, _numpys.QRResult, _numpys.SVDResult


def _as_stack(a: Array, dtype: DType) -> Array:
    return stored(flat_stack(a, a.shape[:-2], working_dtype(a, dtype)))


def _unstacked(stack: Array, like: Array, dtype: DType) -> Array:
    """In C order, with the leading axes of `like`."""
    return reshape(contiguous(stack, dtype), like.shape[:-2] + stack.shape[1:])


def _identities(like: Array, rows: int, columns: int, dtype: DType) -> Array:
    return identities(like, dtype, *like.shape[:-2], rows, columns)


def _has_nan(a: Array) -> bool:
    return bool(truth.any(ufuncs.isnan(a)))


def _no_values(like: Array, dtype: DType) -> Array:
    """One value for each diagonal element of an empty stack or of empty matrices."""
    shape = (*like.shape[:-2], min(like.shape[-2:]))
    return constant(like._storage.backend, dense(dtype, shape), 0)


def _qr_mode(mode: Any) -> Any:
    if mode in ("reduced", "complete", "r", "raw"):
        return mode
    # NumPy refuses the mode, or warns that it is deprecated.
    outcome = numpy.linalg.qr([[1.0]], mode)
    return "reduced" if isinstance(outcome, tuple) else "economic"


def qr(a: Any, mode: str = "reduced") -> Any:
    a, mode = as_array(a), _qr_mode(mode)
    check_matrices(a)
    dtype, (m, n) = result_dtype(a), a.shape[-2:]
    inner = m if mode == "complete" else min(m, n)
    q_columns = inner if mode in ("reduced", "complete") else 0
    if a.size:
        q, packed, tau = (
            _unstacked(x, a, dtype) for x in factorise(_as_stack(a, dtype), q_columns)
        )
    else:
        q, packed = _identities(a, m, q_columns, dtype), copy_of(a, dtype, "C")
        tau = _no_values(a, dtype)
    if mode == "raw":
        return matrix_transpose(packed), tau
    if mode == "economic":
        return packed
    r = triu(packed[..., :inner, :])
    return r if mode == "r" else QRResult(q, r)


def _eigen(a: Any, triangle: str, with_vectors: bool) -> Any:
    if triangle.upper() not in ("L", "U"):
        raise ValueError("UPLO argument must be 'L' or 'U'")
    a = as_array(a)
    check_square(a)
    dtype, n = result_dtype(a), a.shape[-1]
    if not a.size or n == 1:
        values: Array = copy_of(real(diagonal(a, 0, -2, -1)), real_dtype(dtype), "C")
        return EighResult(values, _identities(a, n, n, dtype)) if with_vectors else values

    stack = _as_stack(a, dtype)
    lower = stack if triangle.upper() == "L" else conjugated(stack.mT)
    values, vectors = diagonalise(lower, with_vectors)
    # LAPACK solves order 2 by formula, so only larger matrices fail to converge.
    if n > 2 and _has_nan(values):
        raise LinAlgError("Eigenvalues did not converge")
    values = _unstacked(values, a, real_dtype(dtype))
    return EighResult(values, _unstacked(vectors, a, dtype)) if with_vectors else values


def eigh(a: Any, UPLO: str = "L") -> Any:
    return _eigen(a, UPLO, with_vectors=True)


def eigvalsh(a: Any, UPLO: str = "L") -> Any:
    return _eigen(a, UPLO, with_vectors=False)


def _hermitian_svd(a: Array, compute_uv: bool) -> Any:
    if not compute_uv:
        return sorted_rows(abs(eigvalsh(a)), descending=True)
    values, u = eigh(a)
    order = row_order(abs(values))[..., ::-1]
    values = taken_along(values, order, values.ndim - 1)
    u = taken_along(u, order[..., None, :], u.ndim - 1)
    v = choose(ufuncs.signbit(values)[..., None, :], -u, u)
    return SVDResult(u, abs(values), matrix_transpose(conjugated(v)))


def svd(
    a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    a = as_array(a)
    if hermitian:
        return _hermitian_svd(a, compute_uv)
    check_matrices(a)
    dtype, (m, n) = result_dtype(a), a.shape[-2:]
    u_columns, vh_rows = (m, n) if full_matrices else (min(m, n),) * 2
    if not a.size:
        values = _no_values(a, real_dtype(dtype))
        u, vh = _identities(a, m, u_columns, dtype), _identities(a, vh_rows, n, dtype)
        return SVDResult(u, values, vh) if compute_uv else values

    stack = _as_stack(a, dtype)
    tall = stack if m >= n else stack.mT
    u, values, vh = decompose(tall, max(u_columns, vh_rows) if compute_uv else 0)
    # In LAPACK an infinity gives NaN, and only a NaN is an error.
    if _has_nan(values) and _has_nan(a):
        raise LinAlgError("SVD did not converge")
    values = _unstacked(values, a, real_dtype(dtype))
    if not compute_uv:
        return values
    u, vh = (u, vh) if m >= n else (vh.mT, u.mT)
    return SVDResult(_unstacked(u, a, dtype), values, _unstacked(vh, a, dtype))


def svdvals(x: Any, /) -> Any:
    return svd(x, compute_uv=False)


def cholesky(a: Any, /, *, upper: bool = False) -> ndarray:
    a = as_array(a)
    check_square(a)
    backend, dtype = a._storage.backend, result_dtype(a)
    if not a.size:
        return allocate(backend, dtype, a.shape)
    stack, indefinite = flat_stack(a, a.shape[:-2], working_dtype(a, dtype)), new_flag(backend)
    # The transpose of a Hermitian matrix has the transpose of its upper factor as the lower one.
    factor = lower_factor(stack.mT, indefinite).mT if upper else lower_factor(stack, indefinite)
    if indefinite:
        raise LinAlgError("Matrix is not positive definite")
    return reshape(contiguous(factor, dtype), a.shape)
