"""`mgrid`, `ogrid`, `r_` and `c_`: arrays that are written in square brackets."""

import math
from typing import Any

import numpy

from ..._array.convert import as_array, backend_for, device_dtype
from ..._array.elementwise import common_dtype
from ..._array.make import cast
from ..._meta.dtypes import INT64
from ..._meta.signals import HostData
from ..common.axes import positions
from ..common.operands import host_value, target_backend
from ..creation.from_data import array
from ..creation.ranges import arange, linspace
from ..manipulation.joining import concatenate, stack
from ..manipulation.shapes import broadcast_to, moveaxis


def _bounds(given: slice) -> tuple[Any, Any, Any]:
    start, stop, step = map(host_value, (given.start, given.stop, given.step))
    return 0 if start is None else start, stop, 1 if step is None else step


def _counts_points(step: Any) -> bool:
    """An imaginary step is the number of points, the last of which is the stop."""
    return isinstance(step, (complex, numpy.complexfloating))


def ogrid_getitem(key: Any, allow_reversed: bool = True) -> Any:
    """An axis whose step leads away from its stop is empty in `ogrid`, and an error in `mgrid`."""
    if isinstance(key, slice):
        return ogrid_getitem((key,))[0] if _counts_points(key.step) else arange(*_bounds(key))
    axes = [_bounds(item) for item in key]
    numbers = [abs(x) if _counts_points(x) else x for bounds in axes for x in bounds]
    dtype = device_dtype(numpy.result_type(0, *numbers))
    lines = []
    for axis, (start, stop, step) in enumerate(axes):
        if _counts_points(step):
            count = int(abs(step))
            step = (stop - start) / float(count - 1) if count != 1 else 1
        else:
            count = math.ceil((stop - start) / step)
        if count < 0 and not allow_reversed:
            raise ValueError("negative dimensions are not allowed")
        index = cast(positions(target_backend(None), max(count, 0), axis, len(axes)), dtype)
        lines.append(cast(index * step + start, dtype))
    return tuple(lines)


def mgrid_getitem(key: Any) -> Any:
    lines = ogrid_getitem(key, allow_reversed=False)
    if isinstance(key, slice):
        return lines
    shape = tuple(line.size for line in lines)
    return stack([broadcast_to(line, shape) for line in lines])


def r_getitem(key: Any, axis: int = 0, ndmin: int = 1, first_axis: int = -1) -> Any:
    """`first_axis` is where the axes of an array go when others are added to reach `ndmin`."""
    items = list(key) if isinstance(key, tuple) else [key]
    if items and isinstance(items[0], str):
        directive = items.pop(0)
        if directive in ("r", "c") or not isinstance(key, tuple):
            raise HostData  # a numpy.matrix
        try:
            given = [int(word) for word in directive.split(",")]
            axis, ndmin, first_axis = given + [axis, ndmin, first_axis][len(given) :]
        except ValueError:
            raise ValueError(f"unknown special directive {directive!r}") from None
    if any(isinstance(item, str) for item in items):
        raise ValueError("special directives must be the first entry.")

    with backend_for(*items).device:
        values = [_piece(item) for item in items]
        dtype = device_dtype(common_dtype(*values)) if values else INT64
        pieces = []
        for value in values:
            piece = array(value, dtype, copy=None, ndmin=ndmin)
            if 0 < (own := numpy.ndim(value)) < ndmin:
                first = first_axis + (ndmin - own + 1 if first_axis < 0 else 0)
                piece = moveaxis(piece, range(-own, 0), range(first, first + own))
            pieces.append(piece)
    return concatenate(pieces, axis)


def _piece(item: Any) -> Any:
    if not isinstance(item, slice):
        return item if item.__class__ in (int, float, complex) else as_array(item)
    start, stop, step = _bounds(item)
    return (
        linspace(start, stop, int(abs(step))) if _counts_points(step) else arange(start, stop, step)
    )


def c_getitem(key: Any) -> Any:
    return r_getitem(key, -1, 2, 0)
