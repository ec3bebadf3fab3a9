"""Householder reductions: to triangular, tridiagonal and bidiagonal form."""

from ..._array.classes import Array
from ..._array.elementwise import choose
from ..._array.make import constant, copy_of, stored
from ..._engine.launch import Written
from ..._meta.dtypes import real_dtype
from ..._meta.layout import dense
from ..._runtime.limits import replanned
from .reflections import (
    multiply_by_q,
    reduce_to_bidiagonal,
    reduce_to_triangle,
    reduce_to_tridiagonal,
)
from .support import Kernels, depth_below_diagonal, identities, new

# A matrix of up to this many elements is factorised by one team, and a stack in one launch.
SMALL_QR = 4096


class Reflectors:
    """For each matrix of a stack, Q as the product of `steps` reflectors of `length` elements."""

    def __init__(self, like: Array, steps: int, length: int) -> None:
        backend, count = like._storage.backend, like.shape[0]
        layout = dense(like.dtype, (count, steps, length))
        self.vectors = constant(backend, layout, 0)
        conjugates = constant(backend, layout, 0) if like.dtype.kind == "c" else self.vectors
        self.tau = new(like, count, steps)
        self.beta = new(like, count, steps, dtype=real_dtype(like.dtype))
        self.kept = self.vectors, conjugates, self.tau, self.beta  # see `reflections.Kept`

    def apply(self, c: Array) -> None:
        """`c[...] = Q @ c`."""
        multiply_by_q(c, *self.kept)


def _in_fortran_order(a: Array) -> Array:
    return stored(copy_of(a.mT, order="C")).mT


@replanned
def factorise(a: Array, q_columns: int) -> tuple[Array, Array, Array]:
    """The first `q_columns` columns of Q; R with the reflectors below it, as in LAPACK; and tau."""
    count, m, n = a.shape
    steps = min(m, n)
    if m * max(n, q_columns) <= SMALL_QR:
        kernels = Kernels(a, "small_qr")
        packed, tau, q = copy_of(a, order="C"), new(a, count, steps), new(a, count, m, q_columns)
        team = min(max(n, q_columns), kernels.group)
        arrays = map(Written, (packed, tau, q))
        sizes, each = (count, m, n, q_columns, team), 2 * m * steps * (n + q_columns)
        kernels.launch("small_qr", count, team, *arrays, *sizes, each=each)
        return q, packed, tau

    a, reflectors = _in_fortran_order(a), Reflectors(a, steps, m)
    reduce_to_triangle(a, *reflectors.kept)
    q = identities(a, a.dtype, count, m, q_columns)
    if q_columns:
        multiply_by_q(q, *reflectors.kept, is_identity=True)
    depth = depth_below_diagonal(a, count, m, steps)
    lower = choose(depth == 0, reflectors.beta[:, None, :], reflectors.vectors.mT)
    a[:, :, :steps] = choose(depth < 0, a[:, :, :steps], lower)
    return q, a, reflectors.tau


@replanned
def tridiagonalise(a: Array) -> tuple[Array, Array, Reflectors]:
    """The diagonal and subdiagonal of the real Q^H A Q, and Q without its first row and column."""
    n = a.shape[1]
    a, q = _in_fortran_order(a), Reflectors(a, n - 1, n - 1)
    diagonal = new(q.beta, *a.shape[:2])
    reduce_to_tridiagonal(a, diagonal, *q.kept)
    return diagonal, q.beta, q


@replanned
def bidiagonalise(a: Array) -> tuple[Reflectors, Reflectors]:
    """Q and P of square matrices Q B P^T, where P lacks its first row and column.

    B is real. Its diagonal is Q's `beta`, and the diagonal above that is P's.
    """
    n = a.shape[1]
    a, q, p = _in_fortran_order(a), Reflectors(a, n, n), Reflectors(a, n - 1, n - 1)
    reduce_to_bidiagonal(a, *q.kept, *p.kept)
    return q, p
