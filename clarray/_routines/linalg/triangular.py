"""Triangular systems, for the routines that are built on them."""

from ..._array.classes import Array
from ..._engine.launch import Written
from ..._engine.plans.common import ceil_div
from ..gemm import gemm_into
from .factoring import BLOCK, block, kernels_for, strides_of

# Up to this order, one launch is quicker than the several that would hand the work to the GEMM.
_ONE_LAUNCH = 8 * BLOCK


def solve_triangular_into(a: Array, b: Array, lower: bool) -> None:
    """Replace `b` by the solution of `a @ x = b`, reading only one triangle of `a`.

    Both have three axes, the same stack and one dtype, and they share no element.
    """
    _, order, sides = b.shape
    if order <= _ONE_LAUNCH:
        substitute(*((a, b) if lower else (a[:, ::-1, ::-1], b[:, ::-1])))
        return
    half = ceil_div(order, 2 * BLOCK) * BLOCK
    first, second = ((0, half), (half, order))[:: 1 if lower else -1]
    known, rest = block(b, *first, 0, sides), block(b, *second, 0, sides)
    solve_triangular_into(block(a, *first, *first), known, lower)
    gemm_into(rest, block(a, *second, *first), known, -1, 1)
    solve_triangular_into(block(a, *second, *second), rest, lower)


def substitute(a: Array, b: Array, pivots: Array | None = None) -> None:
    """Forward substitution in the top rows of `b`, as many as `a` has columns.

    With `pivots`, `a` is a factored panel: the rows of `b` are first exchanged as its rows were,
    and its diagonal stands for ones.
    """
    each = max(1, a._storage.backend.group_size // BLOCK)
    count, _, sides = b.shape
    kernels_for(a, "triangular", BLOCK=BLOCK, SIDES=each).launch(
        "solve_lower",
        count * ceil_div(sides, each),
        BLOCK * each,
        *(Written(b), strides_of(b), a, strides_of(a), a if pivots is None else pivots),
        *(a.shape[-1], sides, pivots is not None),
    )
