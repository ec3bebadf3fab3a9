"""The launches of Householder reductions, and of products with their reflectors.

The matrices that are reduced are in Fortran order. Each function takes the arrays of `Kept` last.
"""

import struct
from typing import NamedTuple

from ..._engine.plans.common import ceil_div, ceil_power_of_two
from ..._engine.script import Place, Script, scripted
from ..factor.blocks import block, transposed
from ..factor.triangular import solve_triangle
from ..gemm import script_product
from .strips import Strips
from .support import group_for_sums, spectral_kernels

# Reflectors are applied this many at a time by the GEMM.
_PANEL = 64
_ROWS_PER_LANE = 8
# Columns of twice this length are cut into parts, and their panels into narrower ones.
_PART_ROWS = 4096
_NARROW_PANEL = 16
# The phases of `reflect`, and what it leaves for each part.
_WHOLE, _SUM_PARTS, _UPDATE_PARTS = range(3)
_PARTIAL_ELEMENTS = 4
# What a group takes of each row in a step towards tridiagonal form, and the sizes of such groups.
_SIMILARITY_BYTES = 64
_NARROW_ORDER, _NARROW_GROUP, _WIDE_GROUP = 256, 32, 256
_pack_step = struct.Struct("15q").pack

Index = tuple[int, int]


class Kept(NamedTuple):
    """For each matrix of a stack, Q as a product of reflectors."""

    # Row k has k zeros and then a one, so the GEMM can take any run of rows as it is.
    vectors: Place
    conjugates: Place  # the same array, if it is real
    tau: Place
    beta: Place


class _Reflections:
    def __init__(self, script: Script, *kept: Place) -> None:
        self._script, self._kept = script, Kept(*kept)
        self._kernels, self._group = spectral_kernels(
            script.backend, self._kept.tau.dtype, "householder", group=256
        )

    def _new(self, name: str, *shape: int) -> Place:
        count = self._kept.tau.shape[0]
        return self._script.scratch(name, self._kept.tau.dtype, (count, *shape))

    def parts_for(self, rows: int) -> int:
        return max(1, min(rows // _PART_ROWS, self._group))

    def reflect(
        self,
        a: Place,
        index: int,
        x: Index,
        corner: Index,
        columns: int,
        *,
        from_right: bool = False,
    ) -> None:
        """Make reflector `index` of the column of `a` that starts at `x`, and apply it.

        `columns` columns from `corner` on become H^H of themselves. From the right, all that
        happens to the transpose.
        """
        count, m, n = a.shape
        _, steps, length = self._kept.vectors.shape
        rows, group = length - index, self._group
        # Across rows, four teams together read a whole sector of memory.
        widest = max(group // 4, 1) if from_right else group
        team = min(ceil_power_of_two(rows // _ROWS_PER_LANE), widest)
        groups = ceil_div(max(columns, 1), group // team)
        parts = self.parts_for(rows) if columns <= _PANEL else 1
        partials = a
        if parts > 1:
            partials = self._new("partials", groups * group // team, parts, _PARTIAL_ELEMENTS)
        for phase in (_SUM_PARTS, _UPDATE_PARTS) if parts > 1 else (_WHOLE,):
            step = _pack_step(
                *(m * n, x[0] + x[1] * m, m if from_right else 1),
                *(corner[0] + corner[1] * m, *((m, 1) if from_right else (1, m))),
                *(rows, columns, team, groups, parts, phase),
                *(index, steps, length),
            )
            arguments = a, *self._kept, partials, step
            self._script.launch(self._kernels, "reflect", count * parts * groups, group, *arguments)

    def apply(self, start: int, end: int, c: Place, adjoint: bool) -> None:
        """Multiply `c`, the rows from `start` on, by I - V T V^H of those reflectors, or by its
        adjoint."""
        script, (vectors, conjugates, tau, _) = self._script, self._kept
        (count, steps, length), width, columns = vectors.shape, end - start, c.shape[2]
        if not columns:
            return
        v = transposed(block(vectors, start, end, start, length))
        v_adjoint = block(conjugates, start, end, start, length)
        gram, factor = self._new("gram", width, width), self._new("factor", width, width)
        script_product(script, gram, v_adjoint, v)
        groups = ceil_div(gram.layout.size, self._group)
        arguments = gram, factor, tau, start, steps, count, width, adjoint
        script.launch(self._kernels, "block_system", groups, self._group, *arguments)
        solve_triangle(script, gram, factor, lower=adjoint)
        products, multiples = (self._new(x, width, columns) for x in ("products", "multiples"))
        script_product(script, products, v_adjoint, c)
        script_product(script, multiples, factor, products)
        script_product(script, c, v, multiples, -1, 1)

    def factor(self, a: Place, first: int, last: int, right: int, panel: int) -> None:
        """Steps `first` to `last` of a QR, which reach the columns up to `right`."""
        m = a.shape[1]
        for start in range(first, last, panel):
            end = min(start + panel, last)
            if end - start > _NARROW_PANEL and self.parts_for(m - start) > 1:
                self.factor(a, start, end, end, _NARROW_PANEL)
            else:
                for k in range(start, end):
                    self.reflect(a, k, (k, k), (k, k + 1), end - k - 1)
            self.apply(start, end, block(a, start, m, end, right), adjoint=True)


@scripted
def reduce_to_triangle(script: Script, a: Place, *kept: Place) -> None:
    (_, m, n), q = a.shape, _Reflections(script, *kept)
    steps = min(m, n)
    if (strips := Strips.for_stack(script, a, kept)) is None:
        q.factor(a, 0, steps, n, _PANEL)
        return
    for start in range(0, steps, _PANEL):
        end = min(start + _PANEL, steps)
        strips.factor(start, end)
        q.apply(start, end, block(a, start, m, end, n), adjoint=True)
    strips.finish()


@scripted
def reduce_to_tridiagonal(script: Script, a: Place, diagonal: Place, *kept: Place) -> None:
    backend, (count, n, _) = script.backend, a.shape
    columns = _SIMILARITY_BYTES // max(8, a.dtype.itemsize)
    wanted = _NARROW_GROUP if n <= _NARROW_ORDER else _WIDE_GROUP
    group = group_for_sums(backend, a.dtype, columns + 1, wanted)
    kernels, group = spectral_kernels(backend, a.dtype, "similarity", group, COLUMNS=columns)
    arrays = a, diagonal, script.scratch("products", a.dtype, (count, 2, n)), *kept
    for k in range(n):
        groups = max(1, ceil_div(n - k - 1, columns))
        step = struct.pack("3q", n, k, groups)
        script.launch(kernels, "reflect_both_sides", count * groups, group, *arrays, step)


@scripted
def reduce_to_bidiagonal(script: Script, a: Place, *both: Place) -> None:
    n, half = a.shape[1], len(both) // 2
    q, p = _Reflections(script, *both[:half]), _Reflections(script, *both[half:])
    for k in range(n):
        q.reflect(a, k, (k, k), (k, k + 1), n - k - 1)
        if k < n - 1:
            p.reflect(a, k, (k, k + 1), (k + 1, k + 1), n - k - 1, from_right=True)


@scripted
def multiply_by_q(script: Script, c: Place, *kept: Place, is_identity: bool = False) -> None:
    """`c[...] = Q @ c`. The leading columns of an identity can be skipped."""
    q, steps, (_, rows, columns) = _Reflections(script, *kept), Kept(*kept).tau.shape[1], c.shape
    for start in reversed(range(0, steps, _PANEL)):
        reached = block(c, start, rows, start if is_identity else 0, columns)
        q.apply(start, min(start + _PANEL, steps), reached, adjoint=False)
