"""Choosing among arrays, element by element."""

from typing import Any

import numpy

from ..._algorithms.offsets import AxisIndices, arithmetic, as_indices, as_mode, in_range
from ..._array.classes import Array
from ..._array.convert import as_array, deliver, device_dtype
from ..._array.elementwise import as_operands, common_dtype
from ..._array.elementwise import choose as where
from ..._array.make import cast, contiguous, copy_of
from ..._meta.dtypes import BOOL
from ..._meta.layout import broadcast_shapes
from ..logic.truth import any as any_of
from ..manipulation.shapes import broadcast_to

__all__ = ["choose", "select"]


def choose(a: Any, choices: Any, out: Any = None, mode: Any = "raise") -> Any:
    indices, mode = as_indices(a, "safe"), as_mode(mode)
    backend, (indices, *options) = as_operands([indices, *choices])
    if not options:
        raise ValueError("0-length sequence.")
    indices, dtype = as_array(indices, backend=backend), device_dtype(common_dtype(*options))
    shape = broadcast_shapes([x.shape for x in (indices, *options) if isinstance(x, Array)])
    if out is not None and getattr(out, "shape", shape) != shape:
        raise TypeError("choose: invalid shape for output array.")
    if mode != "raise":
        indices = in_range(backend, AxisIndices(indices, 0, len(options)), mode)
    elif 0 not in shape and any_of((indices < 0) | (indices >= len(options))):
        raise ValueError("invalid entry in choice array")
    # Unlike a ufunc, numpy.choose lets a Python integer wrap.
    result, *others = (cast(as_array(x, backend=backend), dtype) for x in options)
    for number, option in enumerate(others, 1):
        result = where(arithmetic("equal", indices, number), option, result)
    return deliver(copy_of(broadcast_to(result, shape), order="C"), out)


def ndarray_choose(a: Array, *choices: Any, out: Any = None, mode: Any = "raise") -> Any:
    return choose(a, choices[0] if len(choices) == 1 else choices, out, mode)


def select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    if len(condlist) != len(choicelist):
        raise ValueError("list of cases must be same length as list of conditions")
    if not len(condlist):
        raise ValueError("select with an empty condition list is not possible")
    _, operands = as_operands([*condlist, *choicelist, default])
    conditions, (*choices, result) = operands[: len(condlist)], operands[len(condlist) :]
    for number, condition in enumerate(conditions):
        if getattr(condition, "dtype", None) != BOOL:
            raise TypeError(f"invalid entry {number} in condlist: should be boolean ndarray")
    dtype = device_dtype(common_dtype(*choices, result))
    if not isinstance(result, Array):
        result = numpy.full((), numpy.asarray(result), dtype)  # a default out of range wraps
    for condition, choice in zip(conditions[::-1], choices[::-1], strict=True):
        result = where(condition, choice, result, dtype)
    return contiguous(result)
