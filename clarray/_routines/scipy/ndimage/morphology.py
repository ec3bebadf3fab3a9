"""Erosion, dilation and what is made of them, for masks and for grey values."""

import operator
from collections.abc import Callable
from typing import Any

import numpy
import scipy.ndimage

from ...._algorithms.ndimage.components import components
from ...._algorithms.ndimage.order_statistics import extremes
from ...._algorithms.ndimage.padding import Boundary, Mode
from ...._algorithms.ndimage.windows import Window
from ...._array.classes import Array
from ...._array.elementwise import choose
from ...._array.make import cast, contiguous, stored
from ...._meta.dtypes import BOOL
from ...._meta.layout import Shape
from ...._meta.signals import NoDevicePath
from ...logic import truth
from ..inputs import require
from .arguments import (
    Output,
    affordable_taps,
    axes_of,
    image,
    is_array,
    mirrored,
    per_axis,
    small,
    window_over,
)
from .rank_filters import extreme_filter

# SciPy's later iterations visit only what has changed, so it takes about this long for an element
# however many there are.
_ITERATED_NS = 30
# An iteration is worth this many more taps than its window has, or has before it is settled.
_PADDING_TAPS, _SETTLING_TAPS = 4, 32
_MOST_ITERATIONS = 128
# From this many elements, a solid box is taken an axis at a time.
_SEPARATED_BOX = 50


def structure_or_cross(structure: Any, rank: int) -> numpy.ndarray:
    if structure is None:
        return scipy.ndimage.generate_binary_structure(rank, 1)
    return small(structure, bool)


def _mask_output(output: Any, x: Array) -> Output:
    """SciPy takes no notice of a dtype."""
    return Output(output if is_array(output) else None, BOOL, x.shape)


def _windows(x: Array, axes: Shape, structure: numpy.ndarray, origins: list[Any]) -> list[Window]:
    window = window_over(x.ndim, axes, structure.shape, origins, numpy.flatnonzero(structure))
    if structure.size < _SEPARATED_BOX or not structure.all():
        return [window]
    return [
        window_over(x.ndim, (axis,), (extent,), [before - extent // 2], numpy.arange(extent))
        for axis, (extent, before) in enumerate(zip(window.shape, window.margins[0], strict=True))
        if extent > 1
    ]


def _binary(erodes: bool) -> Callable[..., Any]:
    def iterated(
        input: Any,
        structure: Any = None,
        iterations: int = 1,
        mask: Any = None,
        output: Any = None,
        border_value: Any = 0,
        origin: Any = 0,
        brute_force: bool = False,  # chooses among SciPy's methods, which agree
        *,
        axes: Any = None,
    ) -> Any:
        x = cast(image(input), BOOL)
        axes, target, count = axes_of(axes, x), _mask_output(output, x), operator.index(iterations)
        structure, origins = structure_or_cross(structure, len(axes)), per_axis(origin, len(axes))
        if not erodes:
            structure, origins = numpy.flip(structure), mirrored(origins, structure.shape)
        windows = _windows(x, axes, structure, origins)
        boundary = Boundary(Mode.CONSTANT, bool(operator.index(border_value)))
        if mask is not None:
            mask = image(mask, beside=x)
            require(mask.shape == x.shape and (mask.dtype == BOOL or count == 1))
        taps = _PADDING_TAPS + min(sum(window.tap_count for window in windows), _SETTLING_TAPS)
        most = int(min(_MOST_ITERATIONS, 1 + affordable_taps(x, _ITERATED_NS) / taps))
        require(count <= most)
        for _ in range(count if count > 0 else most):
            before = x
            for window in windows:
                x = extremes(x, window, boundary, erodes)
            if mask is not None:
                x = stored(contiguous(choose(cast(mask, BOOL), x, before)))
            if count < 1 and not truth.any(x != before):
                return target.filled(x)
        require(count > 0)
        return target.filled(x)

    return iterated


binary_erosion, binary_dilation = _binary(True), _binary(False)


def _binary_pair(first: Callable[..., Any], second: Callable[..., Any]) -> Callable[..., Any]:
    def in_turn(
        input: Any,
        structure: Any = None,
        iterations: int = 1,
        output: Any = None,
        origin: Any = 0,
        mask: Any = None,
        border_value: Any = 0,
        brute_force: bool = False,
        *,
        axes: Any = None,
    ) -> Any:
        steps, options = (structure, iterations, mask), (border_value, origin, brute_force)
        between = first(input, *steps, None, *options, axes=axes)
        return second(between, *steps, output, *options, axes=axes)

    return in_turn


binary_opening = _binary_pair(binary_erosion, binary_dilation)
binary_closing = _binary_pair(binary_dilation, binary_erosion)


def binary_fill_holes(
    input: Any, structure: Any = None, output: Any = None, origin: Any = 0, *, axes: Any = None
) -> Any:
    """A hole is background that is not in one component with the outside."""
    x = image(input)
    target, structure = _mask_output(output, x), structure_or_cross(structure, x.ndim)
    require(len(axes_of(axes, x)) == x.ndim > 1 and per_axis(origin, x.ndim) == [0] * x.ndim)
    require(is_connectivity(structure, x) and structure[structure_or_cross(None, x.ndim)].all())
    labels, _ = components(~cast(x, BOOL), structure, outside=True)
    target.filled(filled := labels != 1)
    return None if is_array(output) else filled


def is_connectivity(structure: numpy.ndarray, x: Array) -> bool:
    return structure.shape == (3,) * x.ndim and bool((structure == numpy.flip(structure)).all())


def _grey(*steps: bool) -> Callable[..., Any]:
    """Each step is an erosion if it is set, and otherwise a dilation."""

    def in_turn(
        input: Any,
        size: Any = None,
        footprint: Any = None,
        structure: Any = None,
        output: Any = None,
        mode: Any = "reflect",
        cval: Any = 0.0,
        origin: Any = 0,
        *,
        axes: Any = None,
    ) -> Any:
        x = image(input)
        axes = axes_of(axes, x)
        for left, erodes in zip(reversed(range(len(steps))), steps, strict=True):
            shapes, origins = [footprint, structure], per_axis(origin, len(axes))
            if not erodes:
                shapes = [part if part is None else numpy.flip(small(part)) for part in shapes]
                given = [part.shape for part in shapes if part is not None]
                extents = given[0] if given else per_axis(size, len(axes))
                origins = mirrored(origins, list(map(operator.index, extents)))
            options = None if left else output, mode, cval, origins, axes
            x = extreme_filter(erodes, x, size, shapes[0], shapes[1], *options)
        return x

    return in_turn


grey_erosion, grey_dilation = _grey(True), _grey(False)
grey_opening, grey_closing = _grey(True, False), _grey(False, True)


def _difference(larger: Any, smaller: Any) -> Callable[..., Any]:
    """Of the results of two grey filters. None stands for the input itself."""

    def subtracted(
        input: Any,
        size: Any = None,
        footprint: Any = None,
        structure: Any = None,
        output: Any = None,
        mode: Any = "reflect",
        cval: Any = 0.0,
        origin: Any = 0,
        *,
        axes: Any = None,
    ) -> Array:
        x, options = image(input, "iuf"), (size, footprint, structure, None, mode, cval, origin)
        if output is not None:  # SciPy also rounds to it along the way
            raise NoDevicePath
        first, second = (step(x, *options, axes=axes) if step else x for step in (larger, smaller))
        return contiguous(first - second)

    return subtracted


morphological_gradient = _difference(grey_dilation, grey_erosion)
white_tophat, black_tophat = _difference(None, grey_opening), _difference(grey_closing, None)
