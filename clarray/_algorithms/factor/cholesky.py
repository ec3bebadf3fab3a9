"""The launches of a Cholesky factorization."""

import math

from ..._array.classes import Array
from ..._array.make import allocate, copy_of
from ..._engine.launch import Written
from ..._engine.plans.common import ceil_div, floor_power_of_two
from ..._engine.script import Place, Script, scripted
from ..._runtime.limits import replanned
from ..._runtime.watchdog import weight_of
from ..gemm import script_product
from .blocks import block, fits_a_team, kernels_for, launch_teams, strides_of, transposed

# A row of a panel is shared by this many work-items, and must fit in their registers.
_PARTS = 4
_ROW_BYTES = 512


@scripted
def _factor_blocked(script: Script, factor: Place, work: Place, indefinite: Place) -> None:
    """Two launches for each panel. The order of the updates is that of a recursion on halves.

    `work` is in Fortran order. Behind the panels, its transpose comes to hold the factor's adjoint.
    """
    backend, dtype, (count, order, _) = script.backend, work.dtype, work.shape
    parts = min(_PARTS, floor_power_of_two(math.isqrt(backend.group_size)))
    width = min(backend.group_size // parts, _ROW_BYTES // dtype.itemsize)
    group = parts * width
    kernels = kernels_for(backend, dtype, "cholesky_panel", GROUP=group, WIDTH=width)
    for start in range(0, order, width):
        if start:
            span = start & -start  # the largest power of two that divides it
            first, end = start - span, min(start + span, order)
            left = block(factor, start, order, first, start)
            above = block(transposed(work), first, start, start, end)
            script_product(script, block(work, start, order, start, end), left, above, -1, 1)
        blocks = max(1, ceil_div(order - start, width) - 1)
        arguments = work, factor, indefinite, order, start, blocks
        effort = 4 * count * blocks * width**3 * weight_of(dtype)
        script.launch(kernels, "cholesky_panel", count * blocks, group, *arguments, work=effort)


@replanned
def lower_factor(a: Array, indefinite: Array) -> Array:
    """Of a flat stack, of which only the lower triangles matter."""
    count, order, _ = a.shape
    factor = allocate(a._storage.backend, a.dtype, a.shape)
    if fits_a_team(a, slot := order * (order + 1)):
        operands = Written(factor), Written(indefinite), a, strides_of(a._layout)
        launch_teams("cholesky_small", a, slot, *operands, count, order)
    else:
        _factor_blocked(factor, copy_of(a.mT, order="C").mT, indefinite)
    return factor
