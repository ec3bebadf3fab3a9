"""Reading and assigning through keys with integer arrays, masks or booleans."""

from typing import Any

import numpy

from ..._algorithms.compaction import spread
from ..._algorithms.offsets import (
    between,
)
from ..._algorithms.scatter import assign_selected
from ..._array.classes import Array
from ..._array.convert import as_array, backend_for, fitted
from ..._array.elementwise import assign_where
from ..._array.wrapping import is_foreign
from ..._meta.layout import Shape, shape_text
from ..manipulation.shapes import reshape
from .keys import Entry, Key, masks_all_of, may_overlap_itself, picked
from .masked import may_wait, waiting


def advanced_getitem(a: Array, key: Any) -> Array:
    return waiting(a, key) if may_wait(a, key) else picked(a, key)


def advanced_setitem(a: Array, key: Any, value: Any) -> None:
    if masks_all_of(a, key) and a._layout.c_contiguous:
        value = values_for(a, value)
        if not value.ndim:
            assign_where(a, key, value)
            return
        if value.ndim == 1 and value.size != 1 and spread(a, key, value):
            return
    key = Key(a, key)
    values = values_for(a, value)
    mask = key.only_mask()
    if mask and key.is_one_item and not key.others and values.ndim > 1:
        raise TypeError(
            "NumPy boolean array indexing assignment requires a 0 or 1-dimensional input, "
            f"input has {values.ndim} dimensions"
        )
    if not (mask and _assign_under_mask(key, mask, values)):
        selection = key.selection()
        assign_selected(key.view, selection, fitted_values(values, selection.shape))


def values_for(a: Array, value: Any) -> Array:
    """What is assigned to some elements of `a`, in its dtype and on its device."""
    value = numpy.asarray(value) if is_foreign(value) else value
    return as_array(value, a.dtype, backend_for(a, value))


def fitted_values(values: Array, shape: Shape) -> Array:
    if not values.size and values.ndim > len(shape) and 0 in values.shape[-len(shape) :]:
        values = reshape(values, values.shape[-len(shape) :])
    try:
        return fitted(values, shape)
    except ValueError:
        raise ValueError(
            f"shape mismatch: value array of shape {shape_text(values.shape)} could not be "
            f"broadcast to indexing result of shape {shape_text(shape)}"
        ) from None


def _assign_under_mask(key: Key, mask: Entry, values: Array) -> bool:
    """Assign values that do not vary along the mask, without counting it. False if they do."""
    view, rank = key.view, len(key.others) + 1
    if values.ndim > rank or may_overlap_itself(view._layout):
        return False
    shape = [1] * (rank - values.ndim) + list(values.shape)
    if shape.pop(key.place) != 1:
        return False
    shape[mask.axis : mask.axis] = [1] * mask.array.ndim
    if any(n not in (1, extent) for n, extent in zip(shape, view.shape, strict=True)):
        return False
    condition = between(key.on_device(mask), 0, view.ndim - mask.axes.stop)
    values = reshape(values, shape) if values.ndim else values
    assign_where(view, condition, values)
    return True
