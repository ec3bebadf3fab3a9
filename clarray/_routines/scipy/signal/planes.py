"""Direct convolution and correlation in two dimensions."""

from typing import Any

import numpy

from ...._algorithms.ndimage.padding import Boundary, Mode
from ...._algorithms.ndimage.sums import convolved
from ...._array.classes import Array
from ...._array.complex_parts import conjugated
from ...._array.convert import as_arrays
from ...._array.make import cast
from ...._array.precision import held
from ...._meta.dtypes import BOOL, FLOAT16
from ..inputs import require
from ..ndimage.arguments import require_many

_FEWEST_RESULTS = 64
_BOUNDARIES = {
    "fill": Mode.CONSTANT,
    "pad": Mode.CONSTANT,
    "wrap": Mode.PERIODIC,
    "circular": Mode.PERIODIC,
    "symm": Mode.REFLECT,
    "symmetric": Mode.REFLECT,
}


def convolve2d(
    in1: Any, in2: Any, mode: str = "full", boundary: str = "fill", fillvalue: Any = 0
) -> Array:
    x, weights, _ = _operands(in1, in2, mode)
    return _direct(x, weights, mode, boundary, fillvalue, flipped=True)


def correlate2d(
    in1: Any, in2: Any, mode: str = "full", boundary: str = "fill", fillvalue: Any = 0
) -> Array:
    x, weights, is_swapped = _operands(in1, in2, mode)
    result = _direct(x, conjugated(weights), mode, boundary, fillvalue, flipped=False)
    return result[::-1, ::-1] if is_swapped else result


def _operands(in1: Any, in2: Any, mode: str) -> tuple[Array, Array, bool]:
    """The array, the weights that slide over it, and whether they were given the other way."""
    a, b = as_arrays(in1, in2)
    dtype = held(a._storage.backend, numpy.result_type(a.dtype, b.dtype))
    require(a.ndim == b.ndim == 2 and a.size and b.size and dtype not in (BOOL, FLOAT16))
    if is_swapped := mode == "valid" and min(numpy.subtract(a.shape, b.shape)) < 0:
        a, b = b, a
    return cast(a, dtype), cast(b, dtype), is_swapped


def _direct(x: Array, weights: Array, mode: str, boundary: str, fill: Any, flipped: bool) -> Array:
    reach = numpy.subtract(weights.shape, 1)
    before, growth = {
        "full": (reach, reach),
        "same": ((reach + flipped) // 2, 0 * reach),
        "valid": (0 * reach, -reach),
    }[mode]
    shape, fill = x.shape + growth, numpy.asarray(fill)
    require(shape.min() > 0 and not fill.ndim and fill.dtype.kind in "biuf" + x.dtype.kind)
    require(x.dtype.kind in "fc" or fill.astype(x.dtype) == fill)
    require_many(shape.prod(), _FEWEST_RESULTS)
    edges = Boundary(_BOUNDARIES[boundary], fill.astype(x.dtype)[()])
    return convolved(x, weights, tuple(before.tolist()), tuple(shape.tolist()), edges, flipped)
