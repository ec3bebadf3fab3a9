"""The launches of an LU factorization with row pivoting: one in all, or three for each panel."""

import numpy

from ..._array.classes import Array
from ..._array.convert import copy_into
from ..._array.make import allocate, copy_of, counting, from_host, gathered
from ..._array.reshaping import reshaped
from ..._engine.launch import Written
from ..._engine.plans.common import ceil_div
from ..._engine.script import Place, Script, scripted
from ..._engine.transfer import download
from ..._meta.dtypes import INT32, INT64, real_dtype
from ..._meta.layout import dense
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
def _eliminate(script: Script, work: Place, diagonal: Place, moves: Place) -> None:
    """Gaussian elimination on a stack of wide matrices in Fortran order.

    `diagonal` gets the pivots' values, negated where rows were exchanged. `moves` gets, for each
    panel, matrix and column, the struct Move.
    """
    count, order, width = work.shape
    step = moves.shape[2]
    for first in range(0, order, _SPAN):
        last = min(first + _SPAN, order)
        for start in range(first, last, step):
            end, done = min(start + step, last), start - first
            if done:
                _update(script, work, first, start, end)
            panel = block(work, start, order, start, end)
            own = Place(moves.buffer, dense(INT64, (count, step)), start * count)
            _factor_panel(script, panel, own, diagonal, done)
            substitute(script, panel, block(work, start, order, end, width), own, done)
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


def _new_moves(work: Array) -> Array:
    backend, (count, order, _) = work._storage.backend, work.shape
    step = block_width(backend, work.dtype)
    return allocate(backend, INT64, (ceil_div(order, step), count, step))


@replanned
def packed_factors(a: Array) -> tuple[Array, numpy.ndarray]:
    """Of one matrix, as LAPACK has them: L and U in one, and each row's partner in its exchange."""
    backend, order = a._storage.backend, a.shape[0]
    work = copy_of(a, order="F")
    moves = _new_moves(work[None])
    _eliminate(work[None], allocate(backend, a.dtype, (1, order)), moves)
    step = moves.shape[2]
    sources = download(reshaped(moves, (moves.size,))[:order]).view(INT32)[::2].tolist()
    # The original row at each place, and the reverse. A span's columns miss the later exchanges.
    rows, places, partners, places_after_span = [*range(order)], [*range(order)], [], []
    for start in range(0, order, step):
        arriving = [rows[start + source] for source in sources[start : start + step]]
        for place, row in enumerate(arriving, start):
            partner, leaving = places[row], rows[place]
            rows[place], rows[partner], places[row], places[leaving] = row, leaving, place, partner
            partners.append(partner)
        if (start + step) % _SPAN == 0 or start + step >= order:
            places_after_span.append(numpy.array(places, INT32))
    table = from_host(backend, numpy.take(places_after_span, rows, axis=1))
    columns = counting(backend, a.shape, (1, 0))
    offsets = gathered(table, columns // _SPAN * order + counting(backend, a.shape, (0, 1)))
    return gathered(work, columns * order + offsets).T, numpy.array(partners, INT32)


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
    _eliminate(work, diagonal, _new_moves(work))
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
