"""Applying the user's functions to parts of an array."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from ..._array.classes import ndarray
from ..._array.convert import as_array, as_arrays, copy_into
from ..._array.make import allocate, cast
from ..._meta.dtypes import BOOL
from ..._meta.signals import NeedsNumPy
from ..common.operands import viewable
from ..creation.filled import zeros_like
from ..manipulation.shapes import expand_dims, moveaxis

__all__ = ["apply_along_axis", "apply_over_axes", "piecewise"]


def piecewise(x: Any, condlist: Any, funclist: Any, *args: Any, **kw: Any) -> ndarray:
    x = as_array(x)
    # One condition need not be in a list. Under a 0-d `x`, though, a flat list holds several.
    if not _is_sequence(condlist) or (x.ndim and not _is_sequence(condlist[0])):
        condlist = [condlist]
    conditions = [cast(condition, BOOL) for condition in as_arrays(x, *condlist)[1:]]
    if len(funclist) == len(conditions) + 1:
        conditions.append(~functools.reduce(operator.or_, conditions))
    elif len(funclist) != len(conditions):
        count = len(conditions)
        raise ValueError(
            f"with {count} condition(s), either {count} or {count + 1} functions are expected"
        )
    result = zeros_like(x)
    for condition, piece in zip(conditions, funclist, strict=True):
        if not callable(piece):
            result[condition] = piece
        elif (chosen := x[condition]).size:
            result[condition] = piece(chosen, *args, **kw)
    return result


def _is_sequence(value: Any) -> bool:
    return isinstance(value, (list, tuple)) or bool(getattr(value, "ndim", 0))


def apply_along_axis(
    func1d: Callable[..., Any], axis: int, arr: Any, *args: Any, **kwargs: Any
) -> Any:
    a = viewable(arr)
    axis = normalize_axis_index(axis, a.ndim)
    lines = moveaxis(a, axis, -1)
    if 0 in lines.shape[:-1]:
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    places = list(numpy.ndindex(lines.shape[:-1]))
    answers = (func1d(lines[(*place, ...)], *args, **kwargs) for place in places)
    first = next(answers)
    try:
        model = as_array(first, backend=a._storage.backend)
    except NeedsNumPy:
        # Text or objects. NumPy lays them out, and no line is handed to the function twice.
        gathered = iter([first, *answers])
        hollow = numpy.broadcast_to(0, a.shape)
        return numpy.apply_along_axis(lambda _: next(gathered), axis, hollow)
    result = allocate(a._storage.backend, model.dtype, lines.shape[:-1] + model.shape)
    copy_into(result[(*places[0], ...)], model)
    for place, answer in zip(places[1:], answers, strict=True):
        copy_into(result[(*place, ...)], answer)
    return moveaxis(result, range(-model.ndim, 0), range(axis, axis + model.ndim))


def apply_over_axes(func: Callable[..., Any], a: Any, axes: Any) -> Any:
    result = as_array(a)
    ndim = result.ndim
    for axis in axes if numpy.ndim(axes) else (axes,):
        axis = normalize_axis_index(axis, ndim)
        result = func(result, axis)
        if result.ndim == ndim - 1:
            result = expand_dims(result, axis)
        if result.ndim != ndim:
            raise ValueError("function is not returning an array of the correct shape")
    return result
