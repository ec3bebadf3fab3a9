"""Where the elements of an array lie. Strides and offsets count elements, not bytes."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any

import cython
import numpy

from .dtypes import INT32, INT64, DType

Shape = tuple[int, ...]

MAX_RANK = 64
_LARGEST_NARROW_INDEX = 2**31 - 1
_MAX_LAYOUTS = 2**12
_layouts: dict[tuple[Any, ...], "Layout"] = {}


# A loop of changing shapes makes many, and none is in a cycle: the collector need not know them.
@cython.no_gc
@cython.cclass
class Layout:
    """A dtype, a shape and strides. Made by `strided` and `dense`, which intern them.

    Layouts hash by identity, which makes them cheap keys. The intern table is bounded, so two
    different objects may still be equal: `is` may pick a fast path but never decides a result.
    """

    __slots__ = (
        "dtype", "shape", "strides", "moves", "ndim", "size", "itemsize", "nbytes", "lowest",
        "highest", "c_contiguous", "f_contiguous", "descends", "parts",
    )  # fmt: skip

    def _fill(self, dtype: DType, shape: Shape, strides: Shape) -> None:
        _check_shape(dtype, shape)
        size, lowest, highest, slowest, descends = 1, 0, 0, 0, True
        for axis in range(len(shape)):
            extent, stride = shape[axis], strides[axis]
            size *= extent
            span = (extent - 1) * stride
            lowest, highest = (lowest + span, highest) if span < 0 else (lowest, highest + span)
            if span:
                descends = descends and (not slowest or abs(stride) <= slowest)
                slowest = abs(stride)
        self.dtype = dtype
        self.shape = shape
        self.strides = self.moves = strides
        if 1 in shape:  # in a broadcast, such an axis has no stride
            self.moves = tuple([0 if shape[k] == 1 else strides[k] for k in range(len(shape))])
        self.ndim = len(shape)
        self.size = size
        self.itemsize = dtype.itemsize
        self.nbytes = size * self.itemsize
        self.lowest, self.highest = lowest, highest  # elements, relative to the first
        self.c_contiguous = not size or _is_packed(shape, strides, True)
        self.f_contiguous = not size or _is_packed(shape, strides, False)
        self.descends = descends  # whether the axes that move are in C order
        self.parts: dict[int, Layout] | None = None  # see `views.index_layout`

    def __repr__(self) -> str:
        return f"Layout({self.dtype}, {self.shape}, {self.strides})"

    def axis_order(self) -> Shape:
        """The axes from the slowest in memory to the fastest."""
        order: list[int] = []
        for axis in range(self.ndim):
            place, stride = axis, self.strides[axis]
            while place:
                other = self.strides[order[place - 1]]
                if abs(other) >= abs(stride):
                    break
                place -= 1
            order.insert(place, axis)
        return tuple(order)

    def is_dense(self) -> bool:
        """Whether the elements fill a run of memory that starts at the first, in any axis order."""
        if self.c_contiguous or self.f_contiguous:
            return True
        order = self.axis_order()
        shape = tuple([self.shape[axis] for axis in order])
        return _is_packed(shape, tuple([self.strides[axis] for axis in order]), True)


def _check_shape(dtype: DType, shape: Shape) -> None:
    """What passes is counted in 64 bits from here on."""
    if len(shape) > MAX_RANK:
        raise ValueError(
            f"maximum supported dimension for an ndarray is currently {MAX_RANK}, "
            f"found {len(shape)}"
        )
    nbytes = float(dtype.itemsize)
    for extent in shape:
        nbytes *= float(extent or 1)
    if nbytes >= 2.0**63:
        raise ValueError(
            "array is too big; `arr.size * arr.dtype.itemsize` is larger than the maximum "
            "possible size."
        )


def _is_packed(shape: Shape, strides: Shape, is_last_fastest: bool) -> bool:
    expected = 1
    for position in range(len(shape)):
        axis = len(shape) - 1 - position if is_last_fastest else position
        extent, stride = shape[axis], strides[axis]
        if extent != 1 and stride != expected:
            return False
        expected *= extent
    return True


def _interned(key: tuple[Any, ...], layout: Layout) -> Layout:
    if len(_layouts) >= _MAX_LAYOUTS:
        for known in list(_layouts.values()):  # or `x = x[1:]` would grow a chain without end
            known.parts = None
        _layouts.clear()
    _layouts[key] = layout
    return layout


def strided(dtype: DType, shape: Shape, strides: Shape) -> Layout:
    key = dtype, shape, strides
    layout = _layouts.get(key)
    if layout is None:
        layout = Layout.__new__(Layout)
        layout._fill(dtype, shape, strides)
        _interned(key, layout)
    return layout


def dense(dtype: DType, shape: Shape, order: Shape | None = None) -> Layout:
    """The layout of a new array. `order` lists the axes from the slowest; the default is C."""
    key = order, shape, dtype, None
    layout = _layouts.get(key)
    if layout is not None:
        return layout
    _check_shape(dtype, shape)
    strides, step = [0] * len(shape), 1
    for position in range(len(shape) - 1, -1, -1):
        axis = order[position] if order else position
        strides[axis], extent = step, shape[axis]
        step *= extent or 1
    return _interned(
        key, strided(dtype, shape, (0,) * len(shape) if 0 in shape else tuple(strides))
    )


def distinct_bytes(layout: Layout) -> int:
    """The bytes that a pass over the array reads: broadcast axes and overlaps count once."""
    count = layout.itemsize
    for axis in range(layout.ndim):
        extent = layout.shape[axis]
        count *= extent if layout.strides[axis] else 1
    return min(count, (layout.highest - layout.lowest + 1) * layout.itemsize)


def index_dtype(largest: float) -> DType:
    """The type in which a kernel counts up to `largest`. A GPU is faster in 32 bits."""
    return INT32 if largest <= _LARGEST_NARROW_INDEX else INT64


def as_shape(shape: Any) -> Shape:
    """A user's shape, an integer or a sequence of them, as a tuple of non-negative ints."""
    extents = as_integers(shape)
    if extents and min(extents) < 0:
        raise ValueError("negative dimensions are not allowed")
    return extents


def as_integers(values: Any) -> Shape:
    if isinstance(values, (tuple, list, range)) or getattr(values, "ndim", 0) > 0:
        return tuple(map(operator.index, values))
    return (operator.index(values),)


def as_order(order: str | None, default: str = "K", allowed: str = "CFAK") -> str:
    if order is None:
        return default
    if order.__class__ is str and len(order) == 1 and order in allowed:
        return order
    if not isinstance(order, str):
        raise TypeError(f"order must be str, not {type(order).__name__}")
    if len(order) != 1 or order.upper() not in "CFAK":
        raise ValueError(f"order must be one of 'C', 'F', 'A', or 'K' (got {order!r})")
    if order.upper() not in allowed:
        raise ValueError(f"only {' or '.join(map(repr, allowed))} order is permitted")
    return order.upper()


def fortran_order(ndim: int) -> Shape:
    return tuple(reversed(range(ndim)))


def dense_like(model: Layout, dtype: DType, order: str = "K") -> Layout:
    """The layout of a copy of `model`, as in `numpy.empty_like`."""
    if order == "C" or (order != "F" and model.c_contiguous):
        return dense(dtype, model.shape)
    if order == "F" or model.f_contiguous:
        return dense(dtype, model.shape, fortran_order(model.ndim))
    return dense(dtype, model.shape, model.axis_order() if order == "K" else None)


def broadcast_shapes(shapes: Sequence[Shape]) -> Shape:
    first = shapes[0] if shapes else ()
    rank, are_alike = 0, True
    for shape in shapes:
        rank, are_alike = max(rank, len(shape)), are_alike and (shape is first or shape == first)
    if are_alike:
        return first
    result = [1] * rank
    for shape in shapes:
        for axis, extent in enumerate(shape, rank - len(shape)):
            if result[axis] == 1:
                result[axis] = extent
            elif extent not in (1, result[axis]):
                listed = " ".join(map(shape_text, shapes))
                raise ValueError(f"operands could not be broadcast together with shapes {listed} ")
    return tuple(result)


def shape_text(shape: Shape) -> str:
    return str(shape).replace(" ", "")


def broadcast_strides(layout: Layout, ndim: int) -> Shape:
    """The strides of `layout` within a broadcast of rank `ndim`; 0 where its extent is 1."""
    return layout.moves if ndim <= layout.ndim else (0,) * (ndim - layout.ndim) + layout.moves


def result_layout(
    dtype: DType, shape: Shape, operands: Sequence[Layout], order: str = "K"
) -> Layout:
    """The layout that NumPy gives to the result of an elementwise operation."""
    ndim, are_c, are_fortran, descend = len(shape), True, True, True
    for x in operands:
        are_c, are_fortran = are_c and x.c_contiguous, are_fortran and x.f_contiguous
        descend = descend and x.descends
    if ndim < 2 or order == "C" or (order != "F" and are_c) or (order == "K" and descend):
        return dense(dtype, shape)
    if order == "F" or (order == "A" and are_fortran):
        return dense(dtype, shape, fortran_order(ndim))
    if order == "A":
        return dense(dtype, shape)
    return dense(dtype, shape, common_order([broadcast_strides(x, ndim) for x in operands]))


def reduced_layout(dtype: DType, shape: Shape, axes: Shape, order: Shape) -> Layout:
    """The layout of a reduction over `axes`, in which the other axes keep their `order`."""
    kept = [axis for axis in range(len(shape)) if axis not in axes]
    if len(kept) < 2:
        return dense(dtype, (shape[kept[0]],) if kept else ())
    within = tuple([kept.index(axis) for axis in order if axis in kept])
    return dense(dtype, tuple([shape[axis] for axis in kept]), within)


def common_order(strides: Sequence[Shape]) -> Shape:
    """The axis order, slowest first, on which the operands agree; C order wins a conflict."""
    fastest_first: list[int] = []
    for axis in reversed(range(len(strides[0]))):
        place = len(fastest_first)
        for position in reversed(range(place)):
            other = fastest_first[position]
            votes = [abs(s[axis]) < abs(s[other]) for s in strides if s[axis] and s[other]]
            if not all(votes):
                break
            if votes:
                place = position
        fastest_first.insert(place, axis)
    return tuple(reversed(fastest_first))


def iteration_order(layout: Layout) -> Shape:
    """The axes from the slowest to the fastest, as NumPy's iterator would take them."""
    if layout.c_contiguous or layout.descends:
        return tuple(range(layout.ndim))
    return common_order([broadcast_strides(layout, layout.ndim)])


def collapse(
    shape: Shape, strides: Sequence[Shape], axes: Iterable[int]
) -> tuple[list[int], list[list[int]]]:
    """Take `axes`, slowest first, and merge the neighbours that every operand walks as one.

    Returns the extents and, for each of them, the operands' strides. Extents of 1 are dropped.
    """
    extents: list[int] = []
    steps: list[list[int]] = []
    for axis in axes:
        extent = shape[axis]
        if extent == 1:
            continue
        along = [operand[axis] for operand in strides]
        if steps and _walk_as_one(steps[-1], along, extent):
            extents[-1] *= extent
            steps[-1] = along
        else:
            extents.append(extent)
            steps.append(along)
    return extents, steps


def _walk_as_one(slow: list[int], fast: list[int], extent: int) -> bool:
    for k in range(len(fast)):
        outer, inner = slow[k], fast[k]
        if outer != inner * extent:
            return False
    return True


def layout_of(host: numpy.ndarray) -> Layout:
    """The layout of a host array whose strides are whole elements."""
    itemsize = host.itemsize
    return strided(host.dtype, host.shape, tuple([stride // itemsize for stride in host.strides]))
