"""Resampling by splines of orders 0 to 3."""

import operator
from typing import Any, NamedTuple

import numpy
import scipy.ndimage
import scipy.special
from numpy.lib.array_utils import normalize_axis_tuple

from ...._algorithms.ndimage.padding import Margins, Mode, Witness, padded
from ...._algorithms.ndimage.splines import Affine, Fold, Spline, prefiltered, resampled
from ...._algorithms.ndimage.windows import inverse
from ...._array.classes import Array
from ...._array.make import contiguous, view_of
from ...._array.reshaping import permuted
from ...._meta.dtypes import FLOAT64, DType
from ...._meta.layout import Shape, as_integers, dense
from ...._meta.signals import NoDevicePath
from ..inputs import require
from .arguments import (
    ANY_KIND,
    Output,
    by_parts,
    copied,
    extended,
    image,
    is_array,
    per_axis,
    small,
)

# For each mode: how a position is folded, and how the samples go on for the spline and for its
# prefilter.
_MODES = {
    "constant": (Fold.OUTSIDE, Mode.MIRROR, Mode.MIRROR),
    "grid-constant": (Fold.NEVER, Mode.CONSTANT, Mode.MIRROR),
    "nearest": (Fold.NEVER, Mode.NEAREST, Mode.REFLECT),
    "mirror": (Fold.MIRROR, Mode.MIRROR, Mode.MIRROR),
    "reflect": (Fold.REFLECT, Mode.REFLECT, Mode.REFLECT),
    "grid-mirror": (Fold.REFLECT, Mode.REFLECT, Mode.REFLECT),
    "wrap": (Fold.OVERLAPPING, Mode.MIRROR, Mode.MIRROR),
    "grid-wrap": (Fold.PERIODIC, Mode.PERIODIC, Mode.PERIODIC),
}
# The samples that SciPy adds at each end, for the modes that its prefilter has no exact form of.
_MARGIN = 12
# Before 1.18, SciPy is slightly off on short reflected lines, where even a constant would change.
_SUMS_IN_PLACE = bool(abs(scipy.ndimage.spline_filter1d([1, 1], mode="reflect")[0] - 1) > 1e-9)


class _Method(NamedTuple):
    order: int
    mode: str
    cval: Any
    prefilter: bool

    def applied(self, x: Array, rank: int, positions: Array | Affine, dtype: DType) -> Array:
        """The splines run along the last `rank` axes of `x`."""
        order = operator.index(self.order)
        require(0 <= order <= 5)
        if order > 3:
            raise NoDevicePath
        fold, mode, _ = _MODES[self.mode]

        def values(x: Array, dtype: DType, cval: float) -> Array:
            if order < 2 or not self.prefilter:
                return resampled(Spline(x, rank, order, fold, mode, cval, 0), positions, dtype)
            witness = Witness(x._storage.backend, of_infinity=True)
            margin = _MARGIN if fold == Fold.NEVER else 0
            x = self._coefficients(x, rank, margin, cval, witness)
            result = resampled(Spline(x, rank, order, fold, mode, cval, margin), positions, dtype)
            require(not witness.has_seen())
            return result

        return by_parts(values, x, dtype, self.cval)

    def _coefficients(
        self, x: Array, rank: int, margin: int, cval: float, witness: Witness
    ) -> Array:
        if margin:
            widths = (0,) * (x.ndim - rank) + (margin,) * rank
            margins = Margins(widths, widths)
            source, boundary = extended(x, self.mode, cval)
            # SciPy pads with the constant in the input's dtype.
            require(source is x or x.dtype.kind == "f")
            x = view_of(padded(x, margins, boundary), dense(x.dtype, margins.around(x.shape)))
        for axis in range(x.ndim - rank, x.ndim):
            if x.shape[axis] > 1:
                x = prefiltered(
                    x, axis, int(self.order), _MODES[self.mode][2], witness, _SUMS_IN_PLACE
                )
        return x


def _output(output: Any, x: Array, shape: Shape) -> Output:
    require(shape and min(shape) > 0)
    # Without a prefilter, SciPy would read what it has just written.
    require(not (isinstance(output, Array) and output._storage is x._storage))
    return Output(output, x.dtype, shape)


def _transformed(x: Array, affine: Affine, output: Any, method: _Method) -> Any:
    target = _output(output, x, affine.shape)
    require(numpy.isfinite(affine.matrix.sum(0) + affine.shift + affine.offset.sum()).all())
    return target.filled(method.applied(x, x.ndim, affine, target.dtype))


def _scaled(shape: Shape, factors: Any, shift: Any, offset: Any) -> Affine:
    numbers = numpy.empty((3, len(shape)))
    numbers[0], numbers[1], numbers[2] = factors, shift, offset
    return Affine(shape, numpy.diag(numbers[0]), numbers[1], numbers[2])


def map_coordinates(
    input: Any,
    coordinates: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
) -> Any:
    x = image(input, ANY_KIND)
    positions = image(coordinates, beside=x)
    require(positions.shape[0] == x.ndim)
    target, method = _output(output, x, positions.shape[1:]), _Method(order, mode, cval, prefilter)
    return target.filled(method.applied(x, x.ndim, positions, target.dtype))


def affine_transform(
    input: Any,
    matrix: Any,
    offset: Any = 0.0,
    output_shape: Any = None,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
) -> Any:
    x, matrix = image(input, ANY_KIND), small(matrix, FLOAT64)
    if output_shape is None:
        output_shape = output.shape if is_array(output) else x.shape
    shape, rank = as_integers(tuple(output_shape)), x.ndim
    if matrix.shape in ((rank, rank + 1), (rank + 1, rank + 1)):  # homogeneous coordinates
        require((matrix[rank:] == numpy.eye(rank + 1)[rank]).all())
        matrix, offset = matrix[:rank, :rank], matrix[:rank, rank]
    offset = small(per_axis(offset, rank), FLOAT64)
    require(offset.ndim == 1)
    if matrix.shape == (rank,) == (len(shape),):
        affine = _scaled(shape, matrix, offset / matrix, 0)
    else:
        require(matrix.shape == (rank, len(shape)))
        affine = Affine(shape, matrix, numpy.zeros(len(shape)), offset)
    return _transformed(x, affine, output, _Method(order, mode, cval, prefilter))


def shift(
    input: Any,
    shift: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
) -> Any:
    x = image(input, ANY_KIND)
    back = small([-step for step in per_axis(shift, x.ndim)], FLOAT64)
    require(back.ndim == 1)
    method = _Method(order, mode, cval, prefilter)
    return _transformed(x, _scaled(x.shape, 1, back, 0), output, method)


def zoom(
    input: Any,
    zoom: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
    *,
    grid_mode: bool = False,
) -> Any:
    x = image(input, ANY_KIND)
    factors = per_axis(zoom, x.ndim)
    shape = tuple([round(extent * factor) for extent, factor in zip(x.shape, factors, strict=True)])
    if prefilter and factors == [1] * x.ndim:
        require(0 <= order <= 5)
        target = Output(output, x.dtype, shape)
        return target.filled(copied(x, target.dtype))
    # SciPy warns of these. It forgets the grid for complex input.
    require(not grid_mode or (mode not in ("constant", "wrap") and x.dtype.kind != "c"))
    # Either the outer edges of the end pixels meet, or their centres.
    lost, half = (0, 0.5) if grid_mode else (1, 0)
    pairs = zip(x.shape, shape, strict=True)
    steps = [(old - lost) / (new - lost) if new > lost else 1 for old, new in pairs]
    method = _Method(order, mode, cval, prefilter)
    return _transformed(x, _scaled(shape, steps, half, -half), output, method)


def rotate(
    input: Any,
    angle: float,
    axes: Any = (1, 0),
    reshape: bool = True,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
) -> Any:
    x, degrees = image(input, ANY_KIND), small(angle)[()]
    first, second = sorted(normalize_axis_tuple(axes, x.ndim))
    require(degrees.ndim == 0 and numpy.isfinite(degrees))
    cosine, sine = scipy.special.cosdg(degrees), scipy.special.sindg(degrees)
    matrix = numpy.array([[cosine, sine], [-sine, cosine]])
    plane = turned = numpy.array([x.shape[first], x.shape[second]])
    if reshape:
        corners = matrix @ (plane[:, None] * [[0, 0, 1, 1], [0, 1, 0, 1]])
        turned = (corners.max(1) - corners.min(1) + 0.5).astype(int)
    offset = (plane - 1) / 2 - matrix @ ((turned - 1) / 2)
    affine = Affine(tuple(turned.tolist()), matrix, numpy.zeros(2), offset)

    # The planes are a stack of splines.
    stacked = (*[k for k in range(x.ndim) if k not in (first, second)], first, second)
    shape = list(x.shape)
    shape[first], shape[second] = affine.shape
    target, method = _output(output, x, tuple(shape)), _Method(order, mode, cval, prefilter)
    if first == x.ndim - 2:
        return target.filled(method.applied(x, 2, affine, target.dtype))
    planes = method.applied(permuted(x, stacked), 2, affine, target.dtype)
    return target.filled(contiguous(permuted(planes, inverse(stacked))))
