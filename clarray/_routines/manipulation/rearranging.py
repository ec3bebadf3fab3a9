"""Elements in another order: flips, turns and rolls."""

import functools
import itertools
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from ..._array.classes import ndarray
from ..._array.convert import as_array, copy_into
from ..._array.make import copy_of, rearranged, rolled, stored
from ..._engine.thresholds import thresholds
from ..._meta.layout import Shape, broadcast_shapes
from ..common.operands import viewable
from ..creation.filled import empty_like
from .shapes import ravel, reshape

__all__ = ["flip", "fliplr", "flipud", "roll", "rot90"]


def roll(a: Any, shift: Any, axis: Any = None) -> ndarray:
    a = as_array(a)
    if axis is None:
        return reshape(roll(ravel(a), shift, 0), a.shape)
    is_plain = type(shift) is int and type(axis) is int
    shifts = (_shifts if is_plain else _shifts.__wrapped__)(a._layout.shape, shift, axis)
    if not any(shifts):
        return copy_of(a)
    if a._layout.size > thresholds.rolled_size:
        for k, amount in enumerate(shifts):
            a = rolled(a, k, amount) if amount else a
        return a

    # Each shifted axis doubles the number of blocks.
    if len(moved := [k for k, amount in enumerate(shifts) if amount]) > 2:
        for k in moved:
            a = roll(a, shifts[k], k)
        return a

    # Copying the blocks needs no kernel of its own.
    whole = slice(None)
    moves = [
        [(slice(s, None), slice(None, -s)), (slice(None, s), slice(-s, None))]
        if s
        else [(whole, whole)]
        for s in shifts
    ]
    result = empty_like(stored(a))
    for block in itertools.product(*moves):
        target, source = zip(*block, strict=True)
        copy_into(result[target], a[source])
    return result


@functools.lru_cache(maxsize=256)
def _shifts(shape: Shape, shift: Any, axis: Any) -> Shape:
    """How far a roll moves each axis."""
    axes = normalize_axis_tuple(axis, len(shape), allow_duplicate=True)
    is_sequence = isinstance(shift, (tuple, list, range)) or getattr(shift, "ndim", 0) > 0
    amounts = [int(amount) for amount in (shift if is_sequence else [shift])]
    (count,) = broadcast_shapes([(len(axes),), (len(amounts),)])
    shifts = [0] * len(shape)
    for amount, k in zip(amounts * count, (axes * count)[:count], strict=False):
        shifts[k] = (shifts[k] + amount) % (shape[k] or 1)
    return tuple(shifts)


def flip(m: Any, axis: Any = None) -> Any:
    m = viewable(m)
    axes = range(m.ndim) if axis is None else normalize_axis_tuple(axis, m.ndim)
    return m[tuple(slice(None, None, -1 if k in axes else 1) for k in range(m.ndim))]


def fliplr(m: Any) -> ndarray:
    return rearranged(viewable(m), numpy.fliplr)


def flipud(m: Any) -> ndarray:
    return rearranged(viewable(m), numpy.flipud)


def rot90(m: Any, k: int = 1, axes: Any = (0, 1)) -> ndarray:
    return rearranged(viewable(m), lambda x: numpy.rot90(x, k, axes))
