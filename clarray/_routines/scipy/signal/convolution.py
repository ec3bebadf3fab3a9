"""Convolution of any rank: its modes, and the choice between sums and transforms."""

import math
from typing import Any

import numpy
import scipy.signal
from numpy.lib.array_utils import normalize_axis_tuple

from ...._algorithms.ndimage.padding import Boundary, Mode
from ...._algorithms.ndimage.sums import convolved
from ...._array.classes import Array
from ...._array.complex_parts import conjugated
from ...._array.convert import as_arrays
from ...._array.make import cast, contiguous
from ...._array.ufuncs import ufuncs
from ...._meta.dtypes import FLOAT16, INT64, DType
from ...._meta.layout import Shape, as_integers
from ...manipulation.rearranging import flip
from ...math import convolution, extrema
from ..inputs import are_finite, cut, inexact, require
from .products import Kept, by_transforms

# Up to this many terms, a sum takes less time than its share of the transforms.
_FEW_TAPS = 128
# Fewer sums than this cannot occupy a device, which matters if each is long.
_FEW_SUMS = 2**14
_EXACT_IN_FLOAT64 = 2**52


def _operands(in1: Any, in2: Any) -> list[Array]:
    a, b = operands = as_arrays(in1, in2)
    require(a.ndim == b.ndim > 0 and a.size and b.size)
    return operands


def _kept(a: Array, b: Array, mode: Any, axes: Shape) -> Kept:
    pairs = {axis: (a.shape[axis], b.shape[axis]) for axis in axes}
    if mode == "valid":
        require(all(n >= m for n, m in pairs.values()) or all(n <= m for n, m in pairs.values()))
        return {axis: range(min(pair) - 1, max(pair)) for axis, pair in pairs.items()}
    if mode == "same":
        return {axis: range((m - 1) // 2, (m - 1) // 2 + n) for axis, (n, m) in pairs.items()}
    require(mode == "full")
    return {axis: range(n + m - 1) for axis, (n, m) in pairs.items()}


def fftconvolve(in1: Any, in2: Any, mode: Any = "full", axes: Any = None) -> Array:
    a, b = _operands(in1, in2)
    named = range(a.ndim) if axes is None else normalize_axis_tuple(as_integers(axes), a.ndim)
    axes = tuple(axis for axis in named if a.shape[axis] > 1 < b.shape[axis])
    require(axes)
    numpy.broadcast_shapes(*([n for k, n in enumerate(x.shape) if k not in axes] for x in (a, b)))
    if mode == "same":  # which crops the other axes too
        for axis in range(a.ndim):
            if a.shape[axis] == 1:
                b = cut(b, axis, (b.shape[axis] - 1) // 2, (b.shape[axis] + 1) // 2)
    result = by_transforms(inexact(a), inexact(b), _kept(a, b, mode, axes))
    # How far a NaN spreads depends on the lengths of the transforms, which are not SciPy's.
    require(are_finite(a, b))
    return result


oaconvolve = fftconvolve


def _by_sums(a: Array, b: Array, mode: str, kept: Kept, dtype: DType) -> Array:
    if a.ndim == 1:
        if mode == "same" and a.shape[0] < b.shape[0]:
            return contiguous(cut(convolution.convolve(a, b), 0, kept[0].start, kept[0].stop))
        return convolution.convolve(a, b, mode)
    x, taps = (a, b) if a.size >= b.size else (b, a)
    shape = tuple(map(len, kept.values()))
    require(taps.size <= max(_FEW_SUMS, math.prod(shape)))
    require(are_finite(taps))  # or they would spoil the zeros beyond the edges
    before = [taps.shape[axis] - 1 - part.start for axis, part in kept.items()]
    x = x[tuple(slice(max(0, -count), None) for count in before)]
    return convolved(
        cast(x, dtype),
        cast(taps, dtype),
        tuple(max(0, count) for count in before),
        shape,
        Boundary(Mode.CONSTANT),
        flipped=True,
    )


def _peak(x: Array) -> float:
    return float(extrema.max(abs(inexact(x))))


def _choice(a: Array, b: Array, mode: str) -> str:
    """Sums wherever SciPy takes them, since programs rely on their exactness."""
    shapes = (numpy.broadcast_to(0.0, x.shape) for x in (a, b))
    if scipy.signal.choose_conv_method(*shapes, mode) == "direct":
        return "direct"
    taps = min(a.size, b.size)
    has_integers = a.dtype.kind in "iu" or b.dtype.kind in "iu"
    if taps > _FEW_TAPS and not (has_integers and _peak(a) * _peak(b) * taps >= _EXACT_IN_FLOAT64):
        return "fft"
    require(are_finite(a, b))  # SciPy's transforms would spread a NaN
    return "direct"


def convolve(in1: Any, in2: Any, mode: Any = "full", method: Any = "auto") -> Array:
    a, b = _operands(in1, in2)
    dtype, kept = numpy.result_type(a.dtype, b.dtype), _kept(a, b, mode, tuple(range(a.ndim)))
    require(dtype.kind != "b" and dtype != FLOAT16 and method in ("auto", "direct", "fft"))
    if (_choice(a, b, mode) if method == "auto" else method) == "direct":
        return _by_sums(a, b, mode, kept, dtype)
    result = fftconvolve(a, b, mode)
    # Through int64, so that a result beyond a narrow dtype wraps as it does in a sum.
    return cast(cast(ufuncs.rint(result), INT64) if dtype.kind in "iu" else result, dtype)


def correlate(in1: Any, in2: Any, mode: Any = "full", method: Any = "auto") -> Array:
    a, b = _operands(in1, in2)
    return convolve(a, conjugated(flip(b)), mode, method)
