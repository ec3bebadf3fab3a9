"""The LU and Cholesky factors in LAPACK's forms, and the triangular systems that use them."""

from typing import Any

import numpy
import scipy.linalg

from ...._algorithms.factor.lu import packed_factors
from ...._algorithms.factor.triangular import solve_triangular_into
from ...._array.classes import Array
from ...._array.complex_parts import conjugated
from ...._array.convert import as_array
from ...._array.elementwise import choose
from ...._array.make import copy_of, stored
from ...._array.work import is_array
from ...indexing.diagonals import diagonal
from ...linalg import decompositions
from ...logic import truth
from ..inputs import beside, on_host, require
from .matrices import above_diagonal, in_fortran_order, operands, require_intact, require_square

_TRANSPOSITIONS = {0: 0, 1: 1, 2: 2, "N": 0, "T": 1, "C": 2}


def _transposed(a: Array, how: int) -> Array:
    return (a, a.mT, conjugated(a.mT))[how]


def _with_unit_diagonal(a: Array) -> Array:
    return choose(above_diagonal(a) == 0, 1, a)


def _substituted(b: Array, *triangles: tuple[Array, bool]) -> Array:
    """Solves with each in turn. True marks a lower triangle."""
    order = triangles[0][0].shape[0]
    require(b.ndim in (1, 2) and b.shape[0] == order)
    x = copy_of(b, order="F")
    for triangle, lower in triangles:
        # The launches count their operands as written, which the user's array must not be.
        solve_triangular_into(
            copy_of(triangle)[None], x[None] if b.ndim == 2 else x[None, :, None], lower=lower
        )
    return x


def solve_triangular(
    a: Any,
    b: Any,
    trans: Any = 0,
    lower: Any = False,
    unit_diagonal: Any = False,
    overwrite_b: Any = False,
    check_finite: Any = True,
) -> Array:
    require_intact(b, overwrite_b)
    (a, b), how = operands(a, b, check_finite=check_finite), _TRANSPOSITIONS[trans]
    require_square(a)
    triangle = _transposed(_with_unit_diagonal(a) if unit_diagonal else a, how)
    x = _substituted(b, (triangle, bool(lower) == (how == 0)))
    require(unit_diagonal or truth.all(diagonal(a)))
    return x


def lu_factor(a: Any, overwrite_a: Any = False, check_finite: Any = True) -> tuple[Array, Array]:
    require_intact(a, overwrite_a)
    (a,) = operands(a, check_finite=check_finite)
    require_square(a)
    factors, exchanges = packed_factors(a)
    require(truth.all(diagonal(stored(factors))))  # SciPy warns
    return factors, beside(a, exchanges)


def lu_solve(
    lu_and_piv: Any, b: Any, trans: Any = 0, overwrite_b: Any = False, check_finite: Any = True
) -> Array:
    require_intact(b, overwrite_b)
    factors, exchanges = lu_and_piv
    require(is_array(factors) and trans in (0, 1, 2))
    factors, b = operands(factors, *operands(b, check_finite=check_finite), check_finite=False)
    require_square(factors)
    exchanges, n = on_host(exchanges), factors.shape[0]
    require(exchanges.shape == b.shape[:1] == (n,) and 0 <= exchanges.min() <= exchanges.max() < n)
    numbers = numpy.arange(float(n))[:, None]
    rows = scipy.linalg.lapack.dlaswp(numbers, exchanges, inc=-1 if trans else 1)[:, 0]
    order = as_array(rows.astype(int), backend=b._storage.backend)
    lower, upper = _transposed(_with_unit_diagonal(factors), trans), _transposed(factors, trans)
    if trans:
        return in_fortran_order(_substituted(b, (upper, True), (lower, False))[order])
    return _substituted(b[order], (lower, True), (upper, False))


def cholesky(
    a: Any, lower: Any = False, overwrite_a: Any = False, check_finite: Any = True
) -> Array:
    require_intact(a, overwrite_a, in_any_order=True)
    (a,) = operands(a, check_finite=check_finite)
    require_square(a, stacked=True)
    factor = decompositions.cholesky(a, upper=not lower)
    return in_fortran_order(factor) if a.ndim == 2 else factor


def cho_factor(
    a: Any, lower: Any = False, overwrite_a: Any = False, check_finite: Any = True
) -> tuple[Array, Any]:
    require_intact(a, overwrite_a, in_any_order=True)
    (a,) = operands(a, check_finite=check_finite)
    require_square(a)
    # The flag's type, and what stays in the other triangle, depend on SciPy's release.
    probe, flag = scipy.linalg.cho_factor(numpy.array([[2.0, 1], [1, 2]]), lower)
    factor = decompositions.cholesky(a, upper=not lower)
    if probe.all():
        factor = choose(above_diagonal(a) > 0 if lower else above_diagonal(a) < 0, a, factor)
    return in_fortran_order(factor), beside(a, flag) if is_array(flag) else flag


def cho_solve(
    c_and_lower: Any, b: Any, overwrite_b: Any = False, check_finite: Any = True
) -> Array:
    require_intact(b, overwrite_b)
    factor, is_lower = c_and_lower
    factor, b = operands(factor, b, check_finite=check_finite)
    require_square(factor)
    adjoint = _transposed(factor, 2)
    lower, upper = (factor, adjoint) if is_lower else (adjoint, factor)
    return _substituted(b, (lower, True), (upper, False))
