"""Several strided axes that a kernel counts along as one: see `kernels/gemm/walks.cl`."""

import struct

from ..._meta.layout import Layout, collapse

_JUMPS = 3
_WORD = 2**32
# With room for the overhang of a tile.
_LONGEST = 2**30


def walk_along(layout: Layout, axes: range) -> bytes | None:
    """The struct Walk over these axes in C order, unless they are too many or too long."""
    extents, steps = collapse(layout.shape, [layout.strides], axes)
    if len(extents) > _JUMPS + 1 or layout.highest - layout.lowest > _LONGEST:
        return None
    words: list[int] = []
    period, unbroken = 1, 0
    for extent, (stride,) in zip(extents[::-1], steps[::-1], strict=True):
        words += [*_reciprocal(period), stride - unbroken] if words else [stride]
        period, unbroken = period * extent, stride * extent
    words += [0] * (1 + 3 * _JUMPS - len(words))
    return None if period > _LONGEST else struct.pack(f"{len(words)}I", *(x % _WORD for x in words))


def _reciprocal(divisor: int) -> tuple[int, int]:
    """A multiplier without its leading bit, and a shift (Granlund and Montgomery)."""
    shift = (divisor - 1).bit_length()
    return (_WORD << shift) // divisor - _WORD + 1, shift
