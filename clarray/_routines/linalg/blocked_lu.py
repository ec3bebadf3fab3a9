"""The launches of a blocked LU factorization with row pivoting: three for each panel."""

from ..._engine.script import Place, Script, scripted
from ..._meta.dtypes import INT64, real_dtype
from ..gemm import script_product
from .factoring import BLOCK, block, block_width, kernels_for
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
def eliminate(script: Script, work: Place, diagonal: Place) -> None:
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
    script.launch(kernels, "factor_panel", count, group, panel, moves, diagonal, *sizes)
