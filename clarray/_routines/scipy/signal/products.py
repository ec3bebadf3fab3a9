"""Convolution as a product of spectra."""

import math

import numpy

from ...._array.classes import Array
from ...._array.convert import copy_into
from ...._array.make import allocate, cast, contiguous, view_of
from ...._array.reshaping import reshaped
from ...._engine.plans.common import ceil_div
from ...._meta.layout import dense, strided
from ...manipulation.shapes import moveaxis
from ..fft.arguments import Lengths
from ..fft.fourier import FFT, IFFT, IRFFT, RFFT, transformed
from ..inputs import cut

# For each axis that is convolved, the part of the full result that is wanted.
Kept = dict[int, range]

# A block is transformed in one pass through local memory, and is mostly new samples.
_SHORTEST_BLOCK, _BLOCK_BYTES, _BLOCK_PER_TAP = 1024, 2**15, 4
_FEWEST_BLOCKS = 8


def by_transforms(a: Array, b: Array, kept: Kept) -> Array:
    """The other axes broadcast."""
    dtype = numpy.result_type(a.dtype, b.dtype)
    a, b = cast(a, dtype), cast(b, dtype)
    if len(kept) == 1:
        ((axis, part),) = kept.items()
        x, taps = (a, b) if a.shape[axis] >= b.shape[axis] else (b, a)
        block = max(_SHORTEST_BLOCK, 1 << (_BLOCK_PER_TAP * taps.shape[axis] - 1).bit_length())
        fits = block * numpy.result_type(dtype, 1j).itemsize <= _BLOCK_BYTES
        if fits and len(part) >= _FEWEST_BLOCKS * block:
            lines = _in_blocks(moveaxis(x, axis, -1), moveaxis(taps, axis, -1), part, block)
            return contiguous(moveaxis(lines, -1, axis))
    # What wraps round must land before the part that is kept.
    lengths = {
        axis: _quick_length(max(part.stop, a.shape[axis] + b.shape[axis] - 1 - part.start))
        for axis, part in sorted(kept.items())
    }
    result = _circular(a, b, lengths)
    for axis, part in kept.items():
        result = cut(result, axis, part.start, part.stop)
    return contiguous(result)


def _quick_length(least: int) -> int:
    """From a sparse set, since each length is a build."""
    return min(odd << ((least - 1) // odd).bit_length() for odd in (1, 3, 5, 7, 9))


def _circular(a: Array, b: Array, lengths: Lengths) -> Array:
    forward, back = (FFT, IFFT) if a.dtype.kind == "c" else (RFFT, IRFFT)
    product = transformed(a, forward, lengths) * transformed(b, forward, lengths)
    return transformed(product, back, lengths)


def _in_blocks(x: Array, taps: Array, part: range, block: int) -> Array:
    """Overlap-save, along the last axis."""
    backend, overlap = x._storage.backend, taps.shape[-1] - 1
    hop = block - overlap
    # A spare block ends each line, so that the blocks of all lines are evenly spaced.
    blocks = (*x.shape[:-1], ceil_div(len(part), hop) + 1)
    memory = allocate(backend, x.dtype, (math.prod(blocks) * hop + overlap,))
    lines = reshaped(memory[:-overlap], (*blocks[:-1], blocks[-1] * hop))
    used = x[..., max(0, part.start - overlap) : part.stop]
    first = max(0, overlap - part.start)
    copy_into(lines[..., first : first + used.shape[-1]], used)
    for margin in (lines[..., :first], lines[..., first + used.shape[-1] :], memory[-overlap:]):
        copy_into(margin, 0)
    strides = dense(x.dtype, (*blocks, hop)).strides
    windows = view_of(memory, strided(x.dtype, (*blocks, block), strides))
    sums = _circular(windows, taps[..., None, :], {x.ndim: block})[..., overlap:]

    whole, rest = divmod(len(part), hop)
    result = allocate(backend, x.dtype, (*sums.shape[:-2], len(part)))
    head = sums[..., :whole, :]
    copy_into(reshaped(result[..., : whole * hop], head.shape), head)
    copy_into(result[..., whole * hop :], sums[..., whole, :rest])
    return result
