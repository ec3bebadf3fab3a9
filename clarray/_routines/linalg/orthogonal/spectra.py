"""Eigenvalues and singular values of normalised matrices, which are destroyed."""

from ...._array.classes import Array
from ...._array.elementwise import choose
from ...._array.make import constant, copy_of
from ...._array.ufuncs import ufuncs
from ...._meta.layout import dense
from ...gemm import gemm_into
from ...joining import concatenate
from ...matmul import conjugated
from ...matrices import triu
from ...shapes import diagonal
from . import jacobi
from .householder import bidiagonalise, factorise, tridiagonalise
from .support import new
from .tridiagonal import eigensystem, largest_eigenvalues


def diagonalise(a: Array, with_vectors: bool) -> tuple[Array, Array]:
    """Ascending eigenvalues of Hermitian matrices, and vectors: an empty stack unless wanted."""
    n = a.shape[1]
    if n <= jacobi.LARGEST:
        return jacobi.jacobi_eigh(a, with_vectors)
    d, e, q = tridiagonalise(a)
    if not with_vectors:
        return largest_eigenvalues(d, e, n), new(a, 0, n, n)
    values, vectors = eigensystem(d, e)
    vectors = copy_of(vectors, a.dtype, "C")
    q.apply(vectors[:, 1:])
    return values, vectors


def decompose(a: Array, u_columns: int) -> tuple[Array, Array, Array]:
    """U, descending singular values and V of m-by-n matrices U S V^H, where m >= n.

    U has n or m columns; or none, and then U and V are empty.
    """
    count, m, n = a.shape
    if m <= jacobi.LARGEST:
        return jacobi.jacobi_svd(a, u_columns)
    if m == n:
        return _decompose_square(a, bool(u_columns))
    u, packed, _ = factorise(a, u_columns)
    inner, values, v = decompose(copy_of(triu(packed[:, :n]), order="C"), min(u_columns, n))
    if u_columns:
        leading = new(a, count, m, n)
        gemm_into(leading, u[:, :, :n], inner)
        u[:, :, :n] = leading
    return u, values, v


def _decompose_square(a: Array, with_vectors: bool) -> tuple[Array, Array, Array]:
    """By way of Golub and Kahan's tridiagonal matrix, whose couplings are the bidiagonal's.

    Its eigenvalues are the singular values with both signs, and its vectors interleave v and u.
    """
    count, n, _ = a.shape
    q, p = bidiagonalise(a)
    d = constant(a._storage.backend, dense(q.beta.dtype, (count, 2 * n)), 0)
    e = new(d, count, 2 * n - 1)
    e[:, ::2], e[:, 1::2] = q.beta, p.beta
    if not with_vectors:
        empty = new(a, 0, n, n)
        return empty, ufuncs.maximum(largest_eigenvalues(d, e, n)[:, ::-1], 0), empty
    values, vectors = eigensystem(d, e)
    values, vectors = values[:, : n - 1 : -1], vectors[:, :, : n - 1 : -1]
    both = _orthonormalised(concatenate([vectors[:, 1::2], vectors[:, ::2]]))
    u, v = copy_of(both[:count], a.dtype, "C"), copy_of(both[count:], a.dtype, "C")
    q.apply(u)
    p.apply(v[:, 1:])
    return u, ufuncs.maximum(values, 0), conjugated(v)


def _orthonormalised(vectors: Array) -> Array:
    """The vectors of s and -s mix by eps / s, so their halves are orthogonal only to that degree.

    QR corrects each half against those of larger values, which moves U S V^T by no more than eps.
    """
    q, packed, _ = factorise(vectors, vectors.shape[2])
    return choose(diagonal(packed, 0, 1, 2)[:, None, :] < 0, -q, q)
