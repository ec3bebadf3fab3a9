"""What follows from the SVD: least squares, the pseudo-inverse, rank and condition."""

import functools
import math
from typing import Any

import numpy
from numpy.linalg import LinAlgError

from ..._array.classes import Array, ndarray
from ..._array.complex_parts import conjugated, squared_magnitude
from ..._array.convert import as_array, as_arrays, deliver
from ..._array.elementwise import choose
from ..._array.make import allocate, cast, contiguous
from ..._array.standard import NO_VALUE
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import FLOAT32, INT32, real_dtype
from ..logic import truth
from ..math import extrema, sums
from ..sorting import searching
from .decompositions import svd
from .inputs import check_one_matrix, check_square, result_dtype, working_dtype
from .matmul import matmul
from .norms import matrix_norm
from .solving import inverse_or_nan

__all__ = ["cond", "lstsq", "matrix_rank", "pinv"]


def _adjoint(a: Array) -> Array:
    return conjugated(a.mT)


def _per_matrix(tolerance: Any, a: Array) -> Array:
    """A tolerance with an axis added, to broadcast against rows of singular values."""
    backend = a._storage.backend
    return as_array(tolerance, None if backend.has_float64 else FLOAT32, backend)[..., None]


def _single_cut_off(a: Array) -> float:
    """The default `rcond` without float64, where NumPy's would keep the noise of narrowing."""
    return max((4, *a.shape[-2:])) * float(numpy.finfo(FLOAT32).eps)


def _largest(values: Array) -> Array:
    return extrema.max(values, -1, keepdims=True, initial=0)


def _divided_where(kept: Array, rows: Array, values: Array) -> Array:
    """Each row over its singular value, or zero if that is not kept."""
    return choose(kept[..., None], rows / values[..., None], 0)


def _lstsq_on_device(a: Array, b: Array, rcond: Any) -> tuple[Array, Array, Array, Array]:
    (m, n), dtype = a.shape, working_dtype(a, result_dtype(a, b))
    epsilon = numpy.finfo(dtype).eps
    rcond = epsilon * max(m, n) if rcond is None else float(rcond)
    if not 0 < rcond < 1:
        rcond = epsilon / 2  # as LAPACK reads such a value
    u, values, vh = svd(cast(a, dtype), full_matrices=False)
    kept = values > rcond * _largest(values)
    columns = cast(b if b.ndim == 2 else b[:, None], dtype)
    projected = matmul(_adjoint(u), columns)
    x = matmul(_adjoint(vh), _divided_where(kept, projected, values))
    rank = sums.sum(kept, dtype=INT32)
    if m > n and int(rank) == n:
        residuals = sums.sum(squared_magnitude(columns - matmul(u, projected)), 0)
    else:
        residuals = allocate(a._storage.backend, values.dtype, (0,))
    return x if b.ndim == 2 else x[:, 0], residuals, rank, values


def lstsq(a: Any, b: Any, rcond: Any = None) -> tuple[Any, Any, Any, Any]:
    a, b = as_arrays(a, b)
    check_one_matrix(a)
    if b.ndim != 1:
        check_one_matrix(b)
    if a.shape[0] != b.shape[0]:
        raise LinAlgError("Incompatible dimensions")
    dtype = result_dtype(a, b)
    if rcond is None and not a._storage.backend.has_float64:
        rcond = _single_cut_off(a)
    x, residuals, rank, values = _lstsq_on_device(a, b, rcond)
    real = real_dtype(dtype)
    return contiguous(x, dtype), cast(residuals, real), deliver(rank), cast(values, real)


def pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = NO_VALUE) -> ndarray:
    a = as_array(a)
    if rcond is not None and rtol is not NO_VALUE:
        raise ValueError("`rtol` and `rcond` can't be both set.")
    if rcond is None and rtol is None:
        rcond = max(a.shape[-2:]) * numpy.finfo(a.dtype).eps
    elif rcond is None and rtol is NO_VALUE:
        rcond = 1e-15 if a._storage.backend.has_float64 else _single_cut_off(a)
    elif rcond is None:
        rcond = rtol
    if a.ndim >= 2 and 0 in a.shape[-2:]:
        return allocate(a._storage.backend, a.dtype, a.mT.shape)
    u, values, vh = svd(a, full_matrices=False, hermitian=hermitian)
    kept = values > _per_matrix(rcond, a) * _largest(values)
    if kept.shape != values.shape:
        raise ValueError(f"the tolerance does not broadcast to a stack of shape {a.shape[:-2]}")
    return matmul(_adjoint(vh), _divided_where(kept, _adjoint(u), values))


def matrix_rank(A: Any, tol: Any = None, hermitian: bool = False, *, rtol: Any = None) -> Any:
    if tol is not None and rtol is not None:
        raise ValueError("`tol` and `rtol` can't be both set.")
    a = as_array(A)
    if a.ndim < 2:
        return int(truth.any(a))
    values = svd(a, compute_uv=False, hermitian=hermitian)
    if tol is not None:
        return searching.count_nonzero(values > _per_matrix(tol, a), -1)
    if rtol is None:
        rtol = max(a.shape[-2:]) * numpy.finfo(values.dtype).eps
    return searching.count_nonzero(values > _per_matrix(rtol, a) * _largest(values), -1)


def cond(x: Any, p: Any = None) -> Any:
    x = as_array(x)
    if 0 in x.shape[-2:]:
        raise LinAlgError("cond is not defined on empty arrays")
    dtype = result_dtype(x)
    with numpy.errstate(all="ignore"):
        if p in (None, 2, -2):
            values = svd(x, compute_uv=False)
            first, last = values[..., :1], values[..., -1:]
            ratio = (last / first if p == -2 else first / last)[..., None]
        else:
            check_square(x)
            size = functools.partial(matrix_norm, keepdims=True, ord=p)
            ratio = size(x) * size(inverse_or_nan(x, working_dtype(x, dtype)))
    # NaN that the input does not explain comes of a singular matrix.
    is_singular = ufuncs.isnan(ratio) & ~truth.any(ufuncs.isnan(x), (-2, -1), keepdims=True)
    return deliver(cast(choose(is_singular, math.inf, ratio), real_dtype(dtype))[..., 0, 0])
