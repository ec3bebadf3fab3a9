"""Triangular systems, for the routines that are built on them."""

from ..._engine.plans.common import ceil_div
from ..._engine.script import Place, Script, scripted
from ..._meta.layout import strided
from ..._runtime.watchdog import weight_of
from ..gemm import script_product
from .blocks import BLOCK, block, block_width, kernels_for, strides_of

# Up to this order, one launch is quicker than the several that would hand the work to the GEMM.
_ONE_LAUNCH = 8 * BLOCK
# What a work-item holds of a row of right-hand sides.
_OWN_BYTES = 32
_TEAMS = 8


def solve_triangle(script: Script, a: Place, b: Place, *, lower: bool) -> None:
    """Replace `b` by the solution of `a @ x = b`, reading only one triangle of `a`.

    Both have three axes, the same stack and one dtype, and they share no element.
    """
    if not lower:
        a, b = _reversed(_reversed(a, 1), 2), _reversed(b, 1)
    _solve_lower(script, a, b)


solve_triangular_into = scripted(solve_triangle)


def _reversed(stack: Place, axis: int) -> Place:
    strides = list(stack.layout.strides)
    last = stack.offset + (stack.shape[axis] - 1) * strides[axis]
    strides[axis] *= -1
    return Place(stack.buffer, strided(stack.dtype, stack.shape, tuple(strides)), last)


def _solve_lower(script: Script, a: Place, b: Place) -> None:
    _, order, sides = b.shape
    if order <= _ONE_LAUNCH:
        substitute(script, a, b)
        return
    half = ceil_div(order, 2 * BLOCK) * BLOCK
    known, rest = block(b, 0, half, 0, sides), block(b, half, order, 0, sides)
    _solve_lower(script, block(a, 0, half, 0, half), known)
    script_product(script, rest, block(a, half, order, 0, half), known, -1, 1)
    _solve_lower(script, block(a, half, order, half, order), rest)


def substitute(
    script: Script, a: Place, b: Place, moves: Place | None = None, done: int = 0
) -> None:
    """Forward substitution in the top rows of `b`, as many as `a` has columns.

    With `moves`, `a` is a factored panel: the rows of `b` are first moved as its rows were, and
    its diagonal stands for ones. The triangle's first `done` rows, above both, are solved already.
    """
    backend, (count, _, sides) = script.backend, b.shape
    rows, own = block_width(backend, a.dtype), min(4, _OWN_BYTES // a.dtype.itemsize)
    teams = min(_TEAMS, backend.group_size // rows)
    if moves is None and backend.gpu_schedules and count * sides <= teams * backend.compute_units:
        own = 1  # more groups, and each is done sooner
    script.launch(
        kernels_for(backend, a.dtype, "triangular", BLOCK=rows, TEAMS=teams, OWN=own),
        "solve_lower",
        count * ceil_div(sides, teams * own),
        rows * teams,
        *(b, strides_of(b.layout), a, strides_of(a.layout), moves or a),
        *(a.shape[-1], sides, moves is not None, done),
        work=4 * count * sides * a.shape[-1] ** 2 * weight_of(a.dtype),
    )
