"""What `clarray.linalg` has of orthogonal decompositions and norms, with SciPy's arguments."""

import math
from typing import Any

import numpy
import scipy.linalg

from ...._array.classes import Array
from ...._array.complex_parts import conjugated
from ...._array.convert import as_arrays, deliver
from ...._array.elementwise import choose
from ...._array.work import is_array
from ...creation.matrices import triu
from ...linalg import decompositions, least_squares, norms
from ...linalg.matmul import matmul
from ...manipulation.padding import pad
from ...math import sums
from ..inputs import require
from .matrices import in_fortran_order, operands, require_intact, require_square


def _matrix(a: Any, check_finite: Any) -> Array:
    (matrix,) = operands(a, check_finite=check_finite)
    require(matrix.ndim == 2)
    return matrix


def qr(
    a: Any,
    overwrite_a: Any = False,
    lwork: Any = None,
    mode: Any = "full",
    pivoting: Any = False,
    check_finite: Any = True,
) -> tuple[Array, ...]:
    require_intact(a, overwrite_a)
    require(lwork is None and not pivoting)
    a = _matrix(a, check_finite)
    if mode == "r":
        r = decompositions.qr(a, "r")
        return (triu(pad(r, [(0, len(a) - len(r)), (0, 0)])),)
    q, r = decompositions.qr(a, {"full": "complete", "economic": "reduced"}[mode])
    return in_fortran_order(q), r


def svd(
    a: Any,
    full_matrices: Any = True,
    compute_uv: Any = True,
    overwrite_a: Any = False,
    check_finite: Any = True,
    lapack_driver: Any = "gesdd",
) -> Any:
    require_intact(a, overwrite_a)
    require(lapack_driver in ("gesdd", "gesvd"))
    a = _matrix(a, check_finite)
    require(not (compute_uv and full_matrices) or max(a.shape) ** 2 < 2**31)  # LAPACK's limit
    result = decompositions.svd(a, full_matrices, compute_uv)
    return tuple(map(in_fortran_order, result)) if compute_uv else result


def svdvals(a: Any, overwrite_a: Any = False, check_finite: Any = True) -> Any:
    return svd(a, compute_uv=False, overwrite_a=overwrite_a, check_finite=check_finite)


def eigh(
    a: Any,
    b: Any = None,
    *,
    lower: Any = True,
    eigvals_only: Any = False,
    overwrite_a: Any = False,
    overwrite_b: Any = False,
    type: Any = 1,
    check_finite: Any = True,
    subset_by_index: Any = None,
    subset_by_value: Any = None,
    driver: Any = None,
) -> Any:
    require_intact(a, overwrite_a)
    require_intact(b, overwrite_b)
    require(b is None and type == 1 and subset_by_value is None)
    require(driver in (None, "evr", "evx") or (driver in ("ev", "evd") and subset_by_index is None))
    require_square(a := _matrix(a, check_finite))
    first, last = (0, len(a) - 1) if subset_by_index is None else map(int, subset_by_index)
    require(0 <= first <= last < len(a))
    chosen, triangle = slice(first, last + 1), "L" if lower else "U"
    if eigvals_only:
        return decompositions.eigvalsh(a, triangle)[chosen]
    values, vectors = decompositions.eigh(a, triangle)
    return values[chosen], in_fortran_order(vectors[:, chosen])


def eigvalsh(
    a: Any,
    b: Any = None,
    *,
    lower: Any = True,
    overwrite_a: Any = False,
    overwrite_b: Any = False,
    type: Any = 1,
    check_finite: Any = True,
    subset_by_index: Any = None,
    subset_by_value: Any = None,
    driver: Any = None,
) -> Any:
    return eigh(
        a,
        b,
        lower=lower,
        eigvals_only=True,
        overwrite_a=overwrite_a,
        overwrite_b=overwrite_b,
        type=type,
        check_finite=check_finite,
        subset_by_index=subset_by_index,
        subset_by_value=subset_by_value,
        driver=driver,
    )


def lstsq(
    a: Any,
    b: Any,
    cond: Any = None,
    overwrite_a: Any = False,
    overwrite_b: Any = False,
    check_finite: Any = True,
    lapack_driver: Any = None,
) -> tuple[Array, Any, Any, Array]:
    """Of real matrices of clearly full rank. For others, SciPy's releases differ."""
    require_intact(a, overwrite_a)
    require_intact(b, overwrite_b)
    a, b = operands(a, b, check_finite=check_finite)
    require(a.dtype.kind == "f" and lapack_driver in (None, "gelsd", "gelss"))
    cut_off = max(max(a.shape) * float(numpy.finfo(a.dtype).eps), cond or 0)
    x, residuals, rank, values = least_squares.lstsq(a, b, cut_off)
    require(cut_off < 1 and int(rank) == min(a.shape))
    # Whether these are numbers or arrays depends on SciPy's release.
    _, residual_of_one, rank_of_one, _ = scipy.linalg.lstsq(numpy.ones((2, 1)), numpy.ones(2))
    if b.ndim == 1 and residuals.size:
        residuals = residuals[0, ...] if is_array(residual_of_one) else deliver(residuals[0, ...])
    return x, residuals, rank_of_one * min(a.shape), values


def pinv(
    a: Any,
    *,
    atol: Any = None,
    rtol: Any = None,
    return_rank: Any = False,
    check_finite: Any = True,
) -> Any:
    a = _matrix(a, check_finite)
    atol = 0.0 if atol is None else float(atol)
    rtol = float(max(a.shape) * numpy.finfo(a.dtype).eps if rtol is None else rtol)
    require(atol >= 0 and rtol >= 0)
    u, values, vh = decompositions.svd(a, full_matrices=False)
    kept = values > atol + values[:1] * rtol
    inverse = conjugated(matmul(choose(kept, u / values, 0), vh)).mT
    return (inverse, sums.sum(kept)) if return_rank else inverse


def norm(
    a: Any, ord: Any = None, axis: Any = None, keepdims: Any = False, check_finite: Any = True
) -> Any:
    (given,) = as_arrays(a)
    (a,) = operands(given, check_finite=check_finite)
    result = norms.norm(a, ord, axis, keepdims)
    if given.dtype != a.dtype or axis is not None or keepdims:
        return result
    # These are BLAS's and LAPACK's, which give Python's float, and square nothing out of range.
    if a.ndim == 1 and ord in (None, 2):
        limits = numpy.finfo(a.dtype)
        require(math.sqrt(limits.tiny) / limits.eps < float(result) < math.inf)
        return float(result)
    is_dense = a._layout.c_contiguous != a._layout.f_contiguous
    return float(result) if a.ndim == 2 and ord in (1, math.inf) and is_dense else result
