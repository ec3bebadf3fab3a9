"""QR, the Hermitian eigenproblem and the SVD: NumPy's arguments, and the choice of the host."""

import functools
from typing import Any

import numpy
from numpy.linalg import LinAlgError

from ..._array.classes import Array
from ..._array.convert import as_array
from ..._array.dispatch import implements
from ..._array.elementwise import choose
from ..._array.host_choice import on_host
from ..._array.make import constant, copy_of, counting
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import DType, real_dtype
from ..._meta.layout import Shape, dense
from .. import reductions
from ..conversion import real
from ..matmul import conjugated
from ..matrices import triu
from ..shapes import matrix_transpose, reshape
from ..sorting import row_order, sorted_rows
from ..taking import taken_along
from .factoring import check_matrices, check_square, flat_stack, result_dtype, working_dtype
from .orthogonal.householder import factorise
from .orthogonal.placement import host_is_faster
from .orthogonal.spectra import decompose, diagonalise
from .orthogonal.support import largest_part, normalised

_numpys: Any = numpy.linalg._linalg  # type: ignore[attr-defined]
EighResult, QRResult, SVDResult = _numpys.EighResult, _numpys.QRResult, _numpys.SVDResult


def _as_stack(a: Array, dtype: DType) -> Array:
    return flat_stack(a, a.shape[:-2], working_dtype(a, dtype))


def _unstacked(stack: Array, like: Array, dtype: DType) -> Array:
    """A new array in C order, with the leading axes of `like`."""
    result = reshape(stack, like.shape[:-2] + stack.shape[1:])
    return copy_of(result, dtype, "C")


def _diagonal_numbers(like: Array, shape: Shape) -> Array:
    return counting(like._storage.backend, shape, (*[0] * (len(shape) - 2), -1, 1))


def _identities(like: Array, rows: int, columns: int, dtype: DType) -> Array:
    return copy_of(_diagonal_numbers(like, (*like.shape[:-2], rows, columns)) == 0, dtype, "C")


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


@implements("linalg.qr")
def qr(a: Any, mode: str = "reduced") -> Any:
    a, mode = as_array(a), _qr_mode(mode)
    check_matrices(a)
    dtype, (m, n) = result_dtype(a), a.shape[-2:]
    if mode != "economic" and host_is_faster(a, "qr"):
        return on_host("linalg.qr", functools.partial(numpy.linalg.qr, mode=mode), a)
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


def _from_triangle(a: Array, lower: bool) -> Array:
    """The Hermitian matrices of which `a` holds one triangle."""
    numbers = _diagonal_numbers(a, a.shape[-2:])
    whole = choose(numbers <= 0 if lower else numbers >= 0, a, conjugated(matrix_transpose(a)))
    return choose(numbers == 0, real(a), whole) if a.dtype.kind == "c" else whole


def _eigen(a: Any, triangle: str, with_vectors: bool) -> Any:
    if triangle.upper() not in ("L", "U"):
        raise ValueError("UPLO argument must be 'L' or 'U'")
    a, name = as_array(a), "eigh" if with_vectors else "eigvalsh"
    check_square(a)
    dtype, n = result_dtype(a), a.shape[-1]
    if host_is_faster(a, name):
        function = functools.partial(getattr(numpy.linalg, name), UPLO=triangle)
        return on_host(f"linalg.{name}", function, a)
    if not a.size:
        values = _no_values(a, real_dtype(dtype))
        return EighResult(values, _identities(a, n, n, dtype)) if with_vectors else values

    stack = _from_triangle(_as_stack(a, dtype), triangle.upper() == "L")
    largest = largest_part(stack)
    # LAPACK solves orders 1 and 2 by formula, so only larger ones fail to converge.
    if n > 2 and not reductions.all(ufuncs.isfinite(largest)):
        raise LinAlgError("Eigenvalues did not converge")
    scaled, unit = normalised(stack, largest)
    values, vectors = diagonalise(scaled, with_vectors)
    values = _unstacked(values / unit if n > 1 else real(stack[:, 0]), a, real_dtype(dtype))
    if not with_vectors:
        return values
    return EighResult(values, _unstacked(_spoilt(vectors, unit) if n == 2 else vectors, a, dtype))


def _spoilt(vectors: Array, unit: Array) -> Array:
    """NaN in place of the vectors of a matrix that was not finite."""
    return choose(ufuncs.isnan(unit)[:, None], numpy.nan, vectors)


@implements("linalg.eigh")
def eigh(a: Any, UPLO: str = "L") -> Any:
    return _eigen(a, UPLO, with_vectors=True)


@implements("linalg.eigvalsh")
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


@implements("linalg.svd")
def svd(
    a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    a = as_array(a)
    if hermitian:
        return _hermitian_svd(a, compute_uv)
    check_matrices(a)
    dtype, (m, n) = result_dtype(a), a.shape[-2:]
    if host_is_faster(a, "svd" if compute_uv else "svdvals"):
        options = {"full_matrices": full_matrices, "compute_uv": compute_uv}
        return on_host("linalg.svd", functools.partial(numpy.linalg.svd, **options), a)
    u_columns, vh_rows = (m, n) if full_matrices else (min(m, n),) * 2
    if not a.size:
        values = _no_values(a, real_dtype(dtype))
        u, vh = _identities(a, m, u_columns, dtype), _identities(a, vh_rows, n, dtype)
        return SVDResult(u, values, vh) if compute_uv else values

    stack = _as_stack(a, dtype)
    largest = largest_part(stack)
    if reductions.any(ufuncs.isnan(largest)):
        raise LinAlgError("SVD did not converge")
    scaled, unit = normalised(stack if m >= n else conjugated(matrix_transpose(stack)), largest)
    u, values, v = decompose(scaled, max(u_columns, vh_rows) if compute_uv else 0)
    values = _unstacked(values / unit, a, real_dtype(dtype))
    if not compute_uv:
        return values
    u, v = (u, v) if m >= n else (v, u)
    vh = conjugated(matrix_transpose(v))
    return SVDResult(
        _unstacked(_spoilt(u, unit), a, dtype), values, _unstacked(_spoilt(vh, unit), a, dtype)
    )


@implements("linalg.svdvals")
def svdvals(x: Any, /) -> Any:
    return svd(x, compute_uv=False)
