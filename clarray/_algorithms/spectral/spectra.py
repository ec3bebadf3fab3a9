"""Eigenvalues and singular values with their vectors. A matrix that is not finite gives NaN."""

import math

from ..._array.classes import Array
from ..._array.complex_parts import conjugated, part_view
from ..._array.elementwise import choose
from ..._array.make import constant, copy_of, stored
from ..._array.ufuncs import ufuncs
from ..._meta.layout import dense
from ..._runtime.limits import replanned
from ..gemm import gemm_into
from ..join import joined
from . import jacobi
from .householder import bidiagonalise, factorise, tridiagonalise
from .support import depth_below_diagonal, diagonals, new, normalised
from .tridiagonal import eigensystem, largest_eigenvalues


@replanned
def diagonalise(a: Array, with_vectors: bool) -> tuple[Array, Array]:
    """Ascending eigenvalues, and vectors: an empty stack unless they are wanted.

    The matrices are Hermitian, and only their lower triangles are read.
    """
    n = a.shape[1]
    if n <= jacobi.LARGEST:
        return jacobi.jacobi_eigh(a, with_vectors)
    a, unit = normalised(_from_lower_triangle(a))
    d, e, q = tridiagonalise(a)
    if not with_vectors:
        return largest_eigenvalues(d, e, n) / unit, new(a, 0, n, n)
    values, vectors = eigensystem(d, e)
    vectors = copy_of(_unless_nan(unit, vectors), a.dtype, "C")
    q.apply(vectors[:, 1:])
    return values / unit, vectors


def _from_lower_triangle(a: Array) -> Array:
    depth = depth_below_diagonal(a, *a.shape)
    whole = choose(depth >= 0, a, conjugated(a.mT))
    return choose(depth == 0, part_view(a, 0), whole) if a.dtype.kind == "c" else whole


def _unless_nan(unit: Array, vectors: Array) -> Array:
    return choose(ufuncs.isnan(unit)[:, None], math.nan, vectors)


def decompose(a: Array, u_columns: int) -> tuple[Array, Array, Array]:
    """U, descending singular values and V^H of m-by-n matrices, where m >= n.

    U has n or m columns; or none, and then U and V^H are empty.
    """
    _, m, n = a.shape
    if m <= jacobi.LARGEST:
        return jacobi.jacobi_svd(a, u_columns)
    a, unit = normalised(a)
    u, values, vh = (_decompose_square if m == n else _decompose_tall)(a, u_columns)
    if u_columns:
        u, vh = _unless_nan(unit, u), _unless_nan(unit, vh)
    return u, values / unit, vh


def _decompose_tall(a: Array, u_columns: int) -> tuple[Array, Array, Array]:
    n = a.shape[2]
    u, packed, _ = factorise(a, u_columns)
    r = choose(depth_below_diagonal(a, n, n) <= 0, packed[:, :n], 0)
    inner, values, vh = decompose(r, min(u_columns, n))
    if u_columns:
        leading = new(a, *a.shape)
        gemm_into(leading, u[:, :, :n], inner)
        u[:, :, :n] = leading
    return u, values, vh


@replanned
def _decompose_square(a: Array, u_columns: int) -> tuple[Array, Array, Array]:
    """By way of Golub and Kahan's tridiagonal matrix, whose couplings are the bidiagonal's.

    Its eigenvalues are the singular values with both signs, and its vectors interleave v and u.
    """
    count, n, _ = a.shape
    q, p = bidiagonalise(a)
    d = stored(constant(a._storage.backend, dense(q.beta.dtype, (count, 2 * n)), 0))
    e = new(d, count, 2 * n - 1)
    e[:, ::2], e[:, 1::2] = q.beta, p.beta
    if not u_columns:
        empty = new(a, 0, n, n)
        return empty, ufuncs.maximum(largest_eigenvalues(d, e, n)[:, ::-1], 0), empty
    values, vectors = eigensystem(d, e)
    values, vectors = stored(values)[:, : n - 1 : -1], vectors[:, :, : n - 1 : -1]
    both = _orthonormalised(stored(joined([vectors[:, 1::2], vectors[:, ::2]], 0)))
    u, v = copy_of(both[:count], a.dtype, "C"), copy_of(both[count:], a.dtype, "C")
    q.apply(u)
    p.apply(v[:, 1:])
    return u, ufuncs.maximum(values, 0), v.mT


def _orthonormalised(vectors: Array) -> Array:
    """The vectors of s and -s mix by eps / s, so their halves are orthogonal only to that degree.

    QR corrects each half against those of larger values, which moves U S V^T by no more than eps.
    """
    q, packed, _ = factorise(vectors, vectors.shape[2])
    return choose(diagonals(packed)[:, None, :] < 0, -q, q)
