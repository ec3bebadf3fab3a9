"""The launches of an LU factorization with row pivoting: one in all, or three for each panel."""

from ..._array.classes import Array
from ..._array.convert import copy_into
from ..._array.make import allocate
from ..._engine.launch import Written
from ..._engine.script import Place, Script, scripted
from ..._meta.dtypes import INT64, real_dtype
from ..._runtime.limits import replanned
from ..._runtime.watchdog import weight_of
from ..gemm import script_product
from .blocks import (
    BLOCK,
    block,
    block_width,
    fits_a_team,
    kernels_for,
    launch_teams,
    new_flag,
    strides_of,
)
from .triangular import substitute

# The rest of the matrix is updated once for this many columns. Within them, the order is Crout's.
_SPAN = 4 * BLOCK
# A panel has one compute unit to itself, and this many work-items fill the registers of NVIDIA's.
_WIDE_GROUP = 512
# Up to this order a smaller group will do, and more of a stack runs at a time.
_NARROW_ORDER, _NARROW_GROUP = 256, 64
# What a work-item holds of a strip: few rows of many columns, or more rows of fewer.
_HELD_BYTES = 256
_FEW_ROWS, _MORE_ROWS, _WIDEST_STRIP = 4, 8, 8


@scripted
def _eliminate(script: Script, work: Place, diagonal: Place) -> None:
    """Gaussian elimination on a stack of wide matrices in Fortran order.

    `diagonal` gets the pivots' values, negated where rows were exchanged.
    """
    count, order, width = work.shape
    step = block_width(script.backend, work.dtype)
    moves = script.scratch("moves", INT64, (count, step))  # the struct Move
    for first in range(0, order, _SPAN):
        last = min(first + _SPAN, order)
        for start in range(first, last, step):
            end, done = min(start + step, last), start - first
            if done:
                _update(script, work, first, start, end)
            panel = block(work, start, order, start, end)
            _factor_panel(script, panel, moves, diagonal, done)
            substitute(script, panel, block(work, start, order, end, width), moves, done)
        _update(script, work, first, last, width)


def _update(script: Script, work: Place, first: int, start: int, end: int) -> None:
    """Columns `start` to `end` get, from row `start` down, what steps `first` to `start` add."""
    order = work.shape[1]
    left, above = block(work, start, order, first, start), block(work, first, start, start, end)
    script_product(script, block(work, start, order, start, end), left, above, -1, 1)


def _factor_panel(script: Script, panel: Place, moves: Place, diagonal: Place, done: int) -> None:
    backend, dtype, (count, height, width) = script.backend, panel.dtype, panel.shape
    order = diagonal.shape[1]
    if not backend.gpu_schedules:
        group = own = 1
    else:
        group = min(_WIDE_GROUP, backend.largest_group) if backend.is_nvidia else backend.group_size
        if order <= _NARROW_ORDER:
            group = min(group, _NARROW_GROUP)
        own = _FEW_ROWS if height <= _FEW_ROWS * group else _MORE_ROWS
    kernels = kernels_for(
        backend,
        dtype,
        "lu_panel",
        BLOCK=moves.shape[1],
        GROUP=group,
        OWN=own,
        STRIP=min(_WIDEST_STRIP, _HELD_BYTES // (own * dtype.itemsize)),
        TALL=height > own * group or own == 1,
        REAL_BYTES=real_dtype(dtype).itemsize,
    )
    sizes = panel.layout.strides[0], order, height, width, done
    work = 4 * panel.layout.size * width * weight_of(dtype)
    script.launch(kernels, "factor_panel", count, group, panel, moves, diagonal, *sizes, work=work)


@replanned
def eliminate_blocked(a: Array, b: Array) -> tuple[Array, Array]:
    """Gaussian elimination on `[a b]`, for flat stacks.

    Returns that, with an upper triangle in the place of `a`, and the pivots' values, negated where
    rows were exchanged.
    """
    backend, (count, order, sides) = a._storage.backend, b.shape
    work = allocate(backend, a.dtype, (count, order, order + sides), (0, 2, 1))
    copy_into(work[:, :, :order], a)
    copy_into(work[:, :, order:], b)
    diagonal = allocate(backend, a.dtype, (count, order))
    _eliminate(work, diagonal)
    return work, diagonal


def eliminate_small(a: Array, b: Array) -> tuple[Array, Array] | None:
    """In one launch, the solution (for no right-hand sides, the signed pivots) and whether any
    matrix is singular. None if the matrices are too large for that."""
    backend, (count, order, sides) = a._storage.backend, b.shape
    slot = order * (order + sides + 1)
    if not fits_a_team(a, slot):
        return None
    x, singular = allocate(backend, a.dtype, b.shape if sides else a.shape[:2]), new_flag(backend)
    operands = Written(x), Written(singular), a, strides_of(a._layout), b, strides_of(b._layout)
    launch_teams("solve_small", a, slot, *operands, count, order, sides)
    return x, singular
