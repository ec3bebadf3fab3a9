"""Linear systems and inverses. A matrix that SciPy might call ill-conditioned is left to it."""

from typing import Any

import numpy

from ...._array.classes import Array
from ...._array.complex_parts import conjugated, parts_of
from ...._array.convert import as_array
from ...._array.elementwise import choose
from ...._array.make import cast, contiguous, stored
from ...._array.reshaping import broadcast
from ...._meta.dtypes import FLOAT64
from ...linalg import decompositions, solving
from ...logic import truth
from ...manipulation.joining import concatenate
from ..inputs import require
from .matrices import above_diagonal, one_norms, operands, require_intact, require_square

_PROBES = 2


def _as_assumed(a: Array, assumption: Any, lower: Any) -> Array:
    """The whole of a matrix of which SciPy reads only a part."""
    height = above_diagonal(a)
    if assumption in (None, "gen", "general"):
        return a
    if assumption in ("lower triangular", "upper triangular"):
        return choose(height > 0 if assumption[0] == "l" else height < 0, 0, a)
    require(assumption in ("sym", "symmetric", "her", "hermitian", "pos", "positive definite"))
    is_hermitian = a.dtype.kind == "c" and not assumption.startswith("sym")
    if is_hermitian:
        a = choose(height == 0, parts_of(a)[0], a)
    mirrored = conjugated(a.mT) if is_hermitian else a.mT
    whole = stored(choose(height > 0 if lower else height < 0, mirrored, a))
    if assumption.startswith("pos"):
        decompositions.cholesky(whole)  # which raises if it is not
    return whole


def _require_good_condition(a: Array, inverse_columns: Array) -> None:
    condition = one_norms(a) * one_norms(inverse_columns)
    require(truth.all(condition < 0.5 / float(numpy.finfo(a.dtype).eps)))


def solve(
    a: Any,
    b: Any,
    lower: Any = False,
    overwrite_a: Any = False,
    overwrite_b: Any = False,
    check_finite: Any = True,
    assume_a: Any = None,
    transposed: Any = False,
) -> Array:
    require_intact(a, overwrite_a)
    require_intact(b, overwrite_b)
    a, b = operands(a, b, check_finite=check_finite)
    require_square(a, stacked=True)
    require(b.ndim and not (transposed and (a.dtype.kind == "c" or assume_a is not None)))
    a, sides = (
        _as_assumed(a.mT if transposed else a, assume_a, lower),
        b[:, None] if b.ndim == 1 else b,
    )
    # The inverse stretches a random vector of elements of at least 1 about as much as its worst
    # column, or more. Solving for a few estimates the condition, at little cost.
    noise = numpy.random.default_rng(0).uniform(-1, 1, (a.shape[-1], _PROBES))
    probes = as_array(noise + numpy.sign(noise), a.dtype, a._storage.backend)
    probes = broadcast(probes, (*sides.shape[:-1], _PROBES))
    x = solving.solve(a, concatenate([probes, sides], -1))
    _require_good_condition(a, x[..., :_PROBES])
    return stored(contiguous(x[..., _PROBES] if b.ndim == 1 else x[..., _PROBES:]))


def inv(
    a: Any,
    overwrite_a: Any = False,
    check_finite: Any = True,
    *,
    assume_a: Any = None,
    lower: Any = False,
) -> Array:
    require_intact(a, overwrite_a)
    (a,) = operands(a, check_finite=check_finite)
    require_square(a, stacked=True)
    require(assume_a in (None, "gen", "general", "sym", "her", "pos"))
    inverse = solving.inv(a := _as_assumed(a, assume_a, lower))
    _require_good_condition(a, inverse)
    return inverse


def det(a: Any, overwrite_a: Any = False, check_finite: Any = True) -> Any:
    require_intact(a, overwrite_a, in_any_order=True)
    (a,) = operands(a, check_finite=check_finite)
    return solving.det(cast(a, numpy.result_type(a.dtype, FLOAT64)))
