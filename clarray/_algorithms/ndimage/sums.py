"""Weighted sums of windows: direct correlation in any number of dimensions."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from ..._array.classes import Array
from ..._array.complex_parts import complex_of, parts_of
from ..._array.make import cast, contiguous
from ..._array.precision import held
from ..._meta.dtypes import FLOAT32, FLOAT64, DType
from ..._meta.layout import Shape
from ..._runtime.limits import replanned
from .lines import Form, along_lines, suits_lines
from .padding import Boundary, Margins
from .rows import table
from .windows import Operator, Window, slid

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

_EPSILON = numpy.finfo(FLOAT64).eps


class Weights(NamedTuple):
    """One for each tap of a window. See `kernels/ndimage/sums.cl`."""

    values: numpy.ndarray
    singles: int
    start: float = 0
    pair_sign: int = 1
    divisor: int = 1
    is_line: bool = False  # whether the taps are in the order that `line_taps` gives


def sum_dtype(backend: "Backend", result: DType) -> DType:
    """SciPy sums in double precision, which only a result in single precision can do without."""
    return FLOAT32 if result == FLOAT32 and not backend.has_float64 else held(backend, FLOAT64)


@replanned
def weighted_sums(
    x: Array, window: Window, weights: Weights, boundary: Boundary, dtype: DType
) -> Array:
    backend = x._storage.backend
    working, dtype = sum_dtype(backend, dtype), held(backend, dtype)
    values = table(backend, weights.values.astype(working, copy=False))
    _, singles, start, pair_sign, divisor, is_line = weights
    if is_line and suits_lines(x, window, dtype):
        form = Form.PAIRS if singles < window.tap_count else Form.SINGLES
        return along_lines(x, window, boundary, form, dtype, values, pair_sign, divisor)
    return slid(x, window, boundary, _operator(values, singles, start, pair_sign, divisor), dtype)


def _operator(values: Array, singles: int, *scalars: Any) -> Operator:
    arguments = values, singles, *map(values.dtype.type, scalars)
    return Operator("ndimage/sums.cl", "window_sums", values.dtype, {}, arguments)


def footprint_taps(weights: numpy.ndarray) -> tuple[numpy.ndarray, Weights]:
    """The taps of `ndimage.correlate`, which leaves out the weights that are all but zero."""
    taps = numpy.flatnonzero(abs(weights) > _EPSILON)
    return taps, Weights(weights.ravel()[taps], taps.size)


def line_taps(weights: numpy.ndarray) -> tuple[numpy.ndarray, Weights]:
    """The taps of `ndimage.correlate1d` for these float64 weights, in its order of addition."""
    size, centre = weights.size, weights.size // 2
    left = numpy.arange(centre)
    right = size - 1 - left
    # A sum that starts from -0.0 has the sign of its first term.
    for sign in (1, -1) if size % 2 else ():
        if not (abs(weights[left] - sign * weights[right]) > _EPSILON).any():
            taps = numpy.append(centre, numpy.column_stack([left, right]))
            return taps, Weights(weights[taps], 1, -0.0, sign, is_line=True)
    taps = numpy.roll(numpy.arange(size), 1)
    return taps, Weights(weights[taps], size, -0.0, is_line=True)


def convolved(
    x: Array, weights: Array, before: Shape, shape: Shape, boundary: Boundary, flipped: bool = True
) -> Array:
    """The direct convolution of two arrays of one dtype, or without `flipped` the correlation.

    The result has `shape`, and its first window starts `before` elements outside `x`. Its sums
    are in the arrays' own dtype, as those of `scipy.signal` are, so integers wrap.
    """
    if x.dtype.kind == "c":
        real, imag = (
            [
                convolved(part, factor, before, shape, Boundary(boundary.mode, fill), flipped)
                for factor in parts_of(weights)
            ]
            for part, fill in zip(
                parts_of(x), (boundary.fill.real, boundary.fill.imag), strict=True
            )
        )
        return complex_of(real[0] - imag[1], real[1] + imag[0], x.dtype)
    sizes = zip(shape, weights.shape, before, x.shape, strict=True)
    after = tuple([count + extent - 1 - margin - n for count, extent, margin, n in sizes])
    taps = numpy.arange(math.prod(weights.shape), dtype=numpy.int64)[:: -1 if flipped else 1]
    window = Window(weights.shape, Margins(before, after), taps.tobytes())
    # Only unsigned arithmetic may overflow.
    working = x.dtype if x.dtype.kind == "f" else numpy.dtype(f"u{max(4, x.itemsize)}")
    operator = _operator(contiguous(cast(weights, working)), weights.size, 0, 1, 1)
    return slid(x, window, boundary, operator, x.dtype)
