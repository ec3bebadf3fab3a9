"""Householder reductions: to triangular, tridiagonal and bidiagonal form."""

import struct

from ...._array.classes import Array
from ...._array.elementwise import choose
from ...._array.make import constant, copy_of, stored
from ...._engine.launch import Written
from ...._engine.plans.common import ceil_div, ceil_power_of_two
from ...._meta.dtypes import real_dtype
from ...._meta.layout import dense
from ...._runtime.limits import replanned
from ...conversion import real
from ...gemm import gemm_into
from ...matmul import conjugated
from ...shapes import diagonal, matrix_transpose
from .support import Kernels, depth_below_diagonal, identities, new

# Reflectors are applied this many at a time by the GEMM.
_PANEL = 64
# A matrix of up to this many elements is factorised by one team, and a stack in one launch.
SMALL_QR = 4096
_ROWS_PER_LANE = 8
_pack_step = struct.Struct("14q").pack

Place = tuple[int, int]


def _kernels(like: Array) -> Kernels:
    return Kernels(like, "householder", group=256)


class Reflectors:
    """For each matrix of a stack, Q as the product of `steps` reflectors of `length` elements."""

    def __init__(self, like: Array, steps: int, length: int) -> None:
        count = like.shape[0]
        # Row k has k zeros and then a one, so the GEMM can take any run of rows as it is.
        self.vectors = constant(like._storage.backend, dense(like.dtype, (count, steps, length)), 0)
        self.tau = new(like, count, steps)
        self.beta = new(like, count, steps, dtype=real_dtype(like.dtype))
        self._kernels = _kernels(like)
        self._block_factors: dict[int, Array] = {}

    def reflect(
        self,
        a: Array,
        index: int,
        x: Place,
        corner: Place,
        columns: int,
        *,
        x_is_row: bool = False,
        from_right: bool = False,
    ) -> None:
        """Make reflector `index` of the column (or row) of `a` that starts at `x`, and apply it.

        `columns` columns from `corner` on become H^H of themselves. From the right it is as many
        rows, and H^H acts on the transpose; a reflector of a column is then the one of its
        conjugate, which completes a similarity and is not kept. The matrices are in Fortran order.
        """
        count, m, n = a.shape
        _, steps, length = self.vectors.shape
        rows, group = length - index, self._kernels.group
        # Across rows, four teams together read a whole sector of memory.
        widest = max(group // 4, 1) if from_right else group
        team = min(ceil_power_of_two(rows // _ROWS_PER_LANE), widest)
        teams = group // team
        groups = ceil_div(max(columns, 1), teams)
        step = _pack_step(
            *(m * n, x[0] + x[1] * m, m if x_is_row else 1),
            *(corner[0] + corner[1] * m, *((m, 1) if from_right else (1, m))),
            *(rows, columns, team, groups, index, steps, length, from_right and not x_is_row),
        )
        arrays = map(Written, (a, self.vectors, self.tau, self.beta))
        self._kernels.launch("reflect", count * groups * teams, team, *arrays, step)

    def apply(self, c: Array, *, is_identity: bool = False) -> None:
        """`c[...] = Q @ c`. The leading columns of an identity can be skipped."""
        for start in reversed(range(0, self.tau.shape[1], _PANEL)):
            self.apply_panel(start, c[:, start:, start if is_identity else 0 :])

    @replanned
    def apply_panel(self, start: int, c: Array, *, adjoint: bool = False) -> None:
        """Multiply `c`, the rows from `start` on, by I - V T V^H or by its adjoint."""
        rows = self.vectors[:, start : start + _PANEL, start:]
        v, v_adjoint = matrix_transpose(rows), conjugated(rows)
        count, width, _ = rows.shape
        if start not in self._block_factors:
            gram, factor = new(c, count, width, width), new(c, count, width, width)
            gemm_into(gram, v_adjoint, v)
            arguments = gram, self.tau[:, start:], self.tau.shape[1], Written(factor), count, width
            _kernels(c).launch("block_factor", count * width, 1, *arguments)
            self._block_factors[start] = factor
        transposed = self._block_factors[start]
        factor = conjugated(transposed) if adjoint else matrix_transpose(transposed)
        products, multiples = (new(c, count, width, c.shape[2]) for _ in range(2))
        gemm_into(products, v_adjoint, c)
        gemm_into(multiples, factor, products)
        gemm_into(c, v, multiples, -1, 1)


def _in_fortran_order(a: Array) -> Array:
    return matrix_transpose(stored(copy_of(matrix_transpose(a), order="C")))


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
        kernels.launch("small_qr", count, team, *arrays, count, m, n, q_columns, team)
        return q, packed, tau

    a, reflectors = _in_fortran_order(a), Reflectors(a, steps, m)
    for start in range(0, steps, _PANEL):
        end = min(start + _PANEL, steps)
        for k in range(start, end):
            reflectors.reflect(a, k, (k, k), (k, k + 1), end - k - 1)
        if end < n:
            reflectors.apply_panel(start, a[:, start:, end:], adjoint=True)
    q = identities(a, a.dtype, count, m, q_columns)
    if q_columns:
        reflectors.apply(q, is_identity=True)
    depth = depth_below_diagonal(a, count, m, steps)
    lower = choose(depth == 0, reflectors.beta[:, None, :], matrix_transpose(reflectors.vectors))
    a[:, :, :steps] = choose(depth < 0, a[:, :, :steps], lower)
    return q, a, reflectors.tau


@replanned
def tridiagonalise(a: Array) -> tuple[Array, Array, Reflectors]:
    """The diagonal and subdiagonal of the real Q^H A Q, and Q without its first row and column."""
    n = a.shape[1]
    a, q = _in_fortran_order(a), Reflectors(a, n - 1, n - 1)
    for k in range(n - 1):
        for from_right in (False, True):
            q.reflect(a, k, (k + 1, k), (k + 1, k + 1), n - k - 1, from_right=from_right)
    return real(diagonal(a, 0, 1, 2)), q.beta, q


@replanned
def bidiagonalise(a: Array) -> tuple[Reflectors, Reflectors]:
    """Q and P of square matrices Q B P^T, where P lacks its first row and column.

    B is real. Its diagonal is Q's `beta`, and the diagonal above that is P's.
    """
    n = a.shape[1]
    a, q, p = _in_fortran_order(a), Reflectors(a, n, n), Reflectors(a, n - 1, n - 1)
    for k in range(n):
        q.reflect(a, k, (k, k), (k, k + 1), n - k - 1)
        if k < n - 1:
            p.reflect(a, k, (k, k + 1), (k + 1, k + 1), n - k - 1, x_is_row=True, from_right=True)
    return q, p
