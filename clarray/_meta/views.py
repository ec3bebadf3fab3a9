"""Layouts of views: indexing, reshaping, a view of a view, and whether two views overlap."""

import math
import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.lib.stride_tricks import as_strided

from .layout import MAX_RANK, Layout, Shape, broadcast_strides, collapse, dense, shape_text, strided
from .primitives import slice_range

# Elements of no size: NumPy can rearrange such an array, and even print it, without any memory.
_NOTHING = numpy.empty(1, numpy.dtype([]))
_BYTE = numpy.empty(1, numpy.uint8)
_MAX_PARTS = 32


def index_layout(layout: Layout, key: tuple[Any, ...]) -> tuple[Layout, int]:
    """The view that integers, slices, None and Ellipsis select, and its relative offset.

    Most keys cut out a box. Its extents, read as the digits of one number, find it again.
    """
    if len(key) > layout.ndim or layout.ndim > 8 or layout.size >> 48 or not layout.size:
        return _indexed(layout, key)
    number = offset = 0
    for axis in range(layout.ndim):
        extent, stride = layout.shape[axis], layout.strides[axis]
        start, length = 0, extent
        if axis < len(key):
            item = key[axis]
            if type(item) is slice:
                start, step, length = slice_range(item, extent)
                if step != 1 or not length:
                    return _indexed(layout, key)
            elif type(item) is int:
                start, length = checked_index(item, layout.shape[axis], axis), 0
            else:
                return _indexed(layout, key)
        number = number * (extent + 1) + length
        offset += start * stride
    parts = layout.parts
    if parts is None or len(parts) >= _MAX_PARTS:
        parts = layout.parts = {}
    part = parts.get(number)
    if part is None:
        part = _indexed(layout, key)[0]
        if part is not layout:
            parts[number] = part
    return part, offset


def _indexed(layout: Layout, key: tuple[Any, ...]) -> tuple[Layout, int]:
    shape: list[int] = []
    strides: list[int] = []
    offset = axis = 0
    spare = layout.ndim
    ellipses = 0
    for item in key:
        if item is Ellipsis:
            ellipses += 1
        elif item is not None:
            spare -= 1
    if ellipses > 1:
        raise IndexError("an index can only have a single ellipsis ('...')")
    if spare < 0:
        raise IndexError(
            f"too many indices for array: array is {layout.ndim}-dimensional, "
            f"but {layout.ndim - spare} were indexed"
        )
    for item in key:
        if type(item) is slice:
            start, step, extent = slice_range(item, layout.shape[axis])
            stride = layout.strides[axis]
            if extent:
                offset += start * stride
                stride *= step
            shape.append(extent)
            strides.append(stride)
            axis += 1
        elif item is None:
            shape.append(1)
            strides.append(0)
        elif item is Ellipsis:
            shape += layout.shape[axis : axis + spare]
            strides += layout.strides[axis : axis + spare]
            axis += spare
        else:
            offset += checked_index(item, layout.shape[axis], axis) * layout.strides[axis]
            axis += 1
    for rest in range(axis, layout.ndim):
        shape.append(layout.shape[rest])
        strides.append(layout.strides[rest])
    if len(shape) > MAX_RANK:
        raise IndexError(f"number of dimensions must be within [0, {MAX_RANK}]")
    return strided(layout.dtype, tuple(shape), tuple(strides)), offset


def element_offset(layout: Layout, key: tuple[Any, ...]) -> int | None:
    """The relative offset of the element, if `key` has a host integer in range for each axis."""
    if len(key) != layout.ndim:
        return None
    offset = 0
    for axis in range(layout.ndim):
        index, extent, stride = key[axis], layout.shape[axis], layout.strides[axis]
        if type(index) is not int:
            if not isinstance(index, numpy.integer):
                return None
            index = int(index)
        if not -extent <= index < extent:
            return None
        offset += index % extent * stride
    return offset


def checked_index(index: Any, extent: int, axis: int) -> int:
    index = index if type(index) is int else operator.index(index)
    if not -extent <= index < extent:
        raise IndexError(f"index {index} is out of bounds for axis {axis} with size {extent}")
    position: int = index
    return position + extent if position < 0 else position


@lru_cache(maxsize=2048)
def resolve_shape(size: int, shape: Shape) -> Shape:
    """`shape` with its one negative extent, if any, filled in."""
    known = math.prod(extent for extent in shape if extent >= 0)
    unknown = sum(extent < 0 for extent in shape)
    if unknown > 1:
        raise ValueError("can only specify one unknown dimension")
    if (not known or size % known) if unknown else known != size:
        raise ValueError(f"cannot reshape array of size {size} into shape {shape_text(shape)}")
    return tuple(size // known if extent < 0 else extent for extent in shape)


@lru_cache(maxsize=2048)
def reshape_layout(layout: Layout, shape: Shape) -> Layout | None:
    """The same elements in C order under another shape, or None if that takes a copy."""
    if shape == layout.shape:
        return layout
    if layout.c_contiguous:
        return dense(layout.dtype, shape)
    runs, steps = collapse(layout.shape, [layout.strides], range(layout.ndim))
    strides = []
    left, stride = runs.pop(), steps.pop()[0]
    for extent in reversed(shape):
        if left == 1 and extent != 1:
            left, stride = runs.pop(), steps.pop()[0]
        if left % extent:
            return None
        strides.append(stride)
        left //= extent
        stride *= extent
    return strided(layout.dtype, shape, tuple(reversed(strides)))


@lru_cache(maxsize=2048)
def permute_layout(layout: Layout, axes: Shape) -> Layout:
    if len(axes) != layout.ndim:
        raise ValueError("axes don't match array")
    axes = normalize_axis_tuple(axes, layout.ndim)
    shape = tuple([layout.shape[axis] for axis in axes])
    return strided(layout.dtype, shape, tuple([layout.strides[axis] for axis in axes]))


def rearrange_layout(
    layout: Layout, rearrange: Callable[[Any], numpy.ndarray]
) -> tuple[Layout, int]:
    """The view that a NumPy function makes, and its relative offset, with NumPy's own errors."""
    phantom = as_strided(_NOTHING, layout.shape, layout.strides)
    view = rearrange(phantom)
    offset = view.__array_interface__["data"][0] - phantom.__array_interface__["data"][0]
    if not view.size:
        offset = 0
    return strided(layout.dtype, view.shape, view.strides), offset


@lru_cache(maxsize=4096)
def compose(source: Layout, base: Layout, view: Layout, offset: int) -> tuple[Layout, int] | None:
    """Apply to `source` the view that (`view`, `offset`) takes of the dense `base`.

    `source` broadcasts to the shape of `base`. Returns None where no strides can express it.
    """
    extents, steps = collapse(
        base.shape, [base.strides, broadcast_strides(source, base.ndim)], base.axis_order()
    )
    lowest = [offset // step[0] % extent for extent, step in zip(extents, steps, strict=True)]
    highest = lowest.copy()
    start = sum(index * step[1] for index, step in zip(lowest, steps, strict=True))
    strides = []
    for extent, stride in zip(view.shape, view.strides, strict=True):
        if extent == 1 or not stride:
            strides.append(0)
            continue
        axis = next((k for k, step in enumerate(steps) if stride % step[0] == 0), None)
        if axis is None:
            return None
        jump = stride // steps[axis][0]
        (highest if jump > 0 else lowest)[axis] += jump * (extent - 1)
        if lowest[axis] < 0 or highest[axis] >= extents[axis]:
            return None
        strides.append(jump * steps[axis][1])
    return strided(source.dtype, view.shape, tuple(strides)), start


def same_elements(first: Layout, second: Layout) -> bool:
    """Whether `first`, broadcast to `second` from the same offset, is the same view."""
    return first is second or (
        first.itemsize == second.itemsize
        and first.size == second.size
        and broadcast_strides(first, second.ndim) == broadcast_strides(second, second.ndim)
    )


def may_overlap(first: Layout, first_offset: int, second: Layout, second_offset: int) -> bool:
    """A quick `overlap`. It tells apart boxes of one array, and its odd and even elements."""
    if not first.size or not second.size:
        return False
    if first.itemsize != second.itemsize:
        return overlap(first, first_offset, second, second_offset, 200)
    distance = second_offset + second.lowest - first_offset - first.lowest
    if not second.lowest - second.highest <= distance <= first.highest - first.lowest:
        return False
    for stride in first.moves + second.moves:
        period = abs(stride)
        if period > 1:
            # Within a period, the second view may fit into the gap that the first leaves.
            start = distance % period
            if _span_within(first, period) < start < period - _span_within(second, period):
                return False
    return True


def _span_within(layout: Layout, period: int) -> int:
    """How far the elements reach along the axes that do not step by whole periods."""
    span = 0
    for axis in range(layout.ndim):
        extent, stride = layout.shape[axis], layout.moves[axis]
        if stride % period:
            span += (extent - 1) * abs(stride)
    return span


def overlap(
    first: Layout, first_offset: int, second: Layout, second_offset: int, max_work: Any
) -> bool:
    """Whether two views of one buffer share a byte; True if `max_work` cannot settle it."""
    if not first.size or not second.size:
        return False
    distance = second_offset * second.dtype.itemsize - first_offset * first.dtype.itemsize
    try:
        return numpy.shares_memory(_addresses(first, 0), _addresses(second, distance), max_work)
    except numpy.exceptions.TooHardError:
        return True


def _addresses(layout: Layout, start: int) -> numpy.ndarray:
    """An array of bytes at the layout's addresses. It has no memory and must never be read."""
    size = layout.dtype.itemsize
    axes = [(n, s * size) for n, s in zip(layout.shape, layout.strides, strict=True) if n > 1]
    shape, strides = zip((2, start), *axes, (size, 1), strict=True)
    return as_strided(_BYTE, shape, strides)[1]
