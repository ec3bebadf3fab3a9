"""Keys with integer arrays, masks or booleans."""

import contextlib
import operator
from typing import Any, NamedTuple

import numpy

from ..._algorithms.compaction import selected, spread
from ..._algorithms.offsets import (
    AxisIndices,
    Indices,
    Selection,
    as_int64,
    between,
    checked,
    device_or_host,
    flat_offsets,
    gather,
    scaled,
    summed,
)
from ..._algorithms.scatter import assign_selected
from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, backend_for, copy_into, fitted
from ..._array.elementwise import choose
from ..._array.make import array_or_scalar, counting, view_of
from ..._array.reshaping import memory_order
from ..._array.wrapping import is_foreign, is_host_array
from ..._meta.dtypes import BOOL
from ..._meta.layout import Layout, Shape, broadcast_shapes, shape_text
from ..._meta.views import index_layout
from ..manipulation.shapes import reshape
from ..sorting.searching import flatnonzero


class _Entry(NamedTuple):
    """An array in a key."""

    array: Indices
    axis: int  # the first that it applies to, in the view
    source_axis: int  # the same in the indexed array, for messages

    @property
    def is_mask(self) -> bool:
        return self.array.dtype.kind == "b"

    @property
    def axes(self) -> range:
        return range(self.axis, self.axis + _axes_taken(self.array))


class Key:
    """A key, split into the `view` that its basic items select and the arrays that index that."""

    def __init__(self, a: Array, key: Any) -> None:
        items = [_as_item(item) for item in (key if isinstance(key, tuple) else (key,))]
        backend_for(a, *items)
        basic: list[Any] = []
        for item in items:
            basic += [slice(None)] * _axes_taken(item) if _is_array(item) else [item]
        self.view = view_of(a, *index_layout(a._layout, tuple(basic)))
        self.has_ellipsis = any(item is Ellipsis for item in items)
        self.entries: list[_Entry] = []

        spare = a.ndim - sum(map(_axes_taken, items))
        axis = source_axis = 0
        # Beside an array, an integer counts as one too.
        advanced: dict[int, int] = {}
        for number, item in enumerate(items):
            if _is_array(item) or isinstance(item, int):
                advanced[number] = axis
            if _is_array(item):
                self.entries.append(_Entry(item, axis, source_axis))
            taken = spare if item is Ellipsis else _axes_taken(item)
            source_axis += taken
            axis += 1 if item is None else 0 if isinstance(item, int) else taken
        are_adjacent = bool(advanced) and max(advanced) - min(advanced) < len(advanced)
        # Where the axes of the arrays stand among the others.
        self.place = min(advanced.values()) if are_adjacent else 0
        indexed = {axis for entry in self.entries for axis in entry.axes}
        self.others = [axis for axis in range(self.view.ndim) if axis not in indexed]
        self.is_one_item = len(items) == 1
        for entry in self.entries:
            if entry.is_mask:
                self._check_mask(entry)

    def _check_mask(self, entry: _Entry) -> None:
        for k, length in enumerate(entry.array.shape):
            if length not in (0, extent := self.view.shape[entry.axis + k]):
                raise IndexError(
                    "boolean index did not match indexed array along axis "
                    f"{entry.source_axis + k}; size of axis is {extent} but size of "
                    f"corresponding boolean axis is {length}"
                )

    def on_device(self, entry: _Entry) -> Array:
        return as_array(entry.array, backend=self.view._storage.backend)

    def only_mask(self) -> _Entry | None:
        """The key's one array, if that is a mask that is not empty."""
        entry, *more = self.entries
        return entry if entry.is_mask and entry.array.size and not more else None

    def selection(self) -> Selection:
        """The places in the view, or IndexError."""
        offsets = self._offsets()
        layout, place, rank = self.view._layout, self.place, offsets.ndim
        shape, strides = ([x[k] for k in self.others] for x in (layout.shape, layout.strides))
        # In memory NumPy puts the arrays' axes first, and each kind keeps its order.
        order = [place + k for k in memory_order(offsets)]
        by_stride = sorted(range(len(shape)), key=lambda k: -abs(strides[k]))
        order += [k if k < place else k + rank for k in by_stride]
        return Selection(
            between(offsets, 0, len(shape) - place),
            (*shape[:place], *offsets.shape, *shape[place:]),
            (*strides[:place], *[0] * rank, *strides[place:]),
            tuple(order),
            distinct=all(x.is_mask for x in self.entries) and not _may_overlap_itself(layout),
        )

    def _offsets(self) -> Array:
        backend, layout = self.view._storage.backend, self.view._layout
        terms = [self._mask_offsets(entry) for entry in self.entries if entry.is_mask]
        integers = [entry for entry in self.entries if not entry.is_mask]
        shape = _common_shape([x.shape for x in terms] + [x.array.shape for x in integers])
        if 0 in shape:
            # NumPy checks no array whose indices are never used.
            integers = [entry for entry in integers if not entry.array.ndim]
            terms.append(counting(backend, shape, (0,) * len(shape)))
        parts = [AxisIndices(x.array, x.source_axis, layout.shape[x.axis]) for x in integers]
        for entry, indices in zip(integers, checked(backend, parts), strict=True):
            terms.append(scaled(indices, layout.strides[entry.axis]))
        return summed(terms or [counting(backend, (), ())])

    def _mask_offsets(self, entry: _Entry) -> Array:
        if is_host_array(entry.array) and not entry.array.ndim:
            return counting(self.view._storage.backend, (int(entry.array),), (0,))
        strides = tuple(self.view._layout.strides[axis] for axis in entry.axes)
        return flat_offsets(flatnonzero(self.on_device(entry)), entry.array.shape, strides)


def _as_item(item: Any) -> Any:
    """None, Ellipsis, a slice, an int, or an array of bools or int64."""
    if item is None or item is Ellipsis or isinstance(item, slice):
        return item
    if not _is_array(item) and not isinstance(item, (bool, numpy.bool_)):
        with contextlib.suppress(TypeError):
            return operator.index(item)
    array = device_or_host(item)
    if array.dtype.kind in "iu" or not (array.size or _is_array(item)):
        return as_int64(array)
    if array.dtype.kind == "b":
        return array
    if _is_array(item):
        raise IndexError("arrays used as indices must be of integer (or boolean) type")
    raise IndexError(
        "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or "
        "boolean arrays are valid indices"
    )


def _is_array(item: Any) -> bool:
    return isinstance(item, (Array, numpy.ndarray))


def _axes_taken(item: Any) -> int:
    if _is_array(item) and item.dtype.kind == "b":
        return int(item.ndim)
    return int(item is not None and item is not Ellipsis)


def _common_shape(shapes: list[Shape]) -> Shape:
    try:
        return broadcast_shapes(shapes)
    except ValueError:
        raise IndexError(
            "shape mismatch: indexing arrays could not be broadcast together with shapes "
            + " ".join(map(shape_text, shapes))
        ) from None


def _may_overlap_itself(layout: Layout) -> bool:
    span = 0
    for axis in reversed(layout.axis_order()):
        extent, step = layout.shape[axis], abs(layout.strides[axis])
        if extent > 1 and step <= span:
            return True
        span += (extent - 1) * step
    return False


def _masks_all_of(a: Array, key: Any) -> bool:
    """Whether the key is a mask over all axes, the commonest case, which needs no `Key`."""
    if type(key) is not ndarray or key._storage.backend is not a._storage.backend:
        return False
    mask = key._layout
    return mask.dtype == BOOL and mask.shape == a._layout.shape and mask.size > 1


def advanced_getitem(a: Array, key: Any) -> Array:
    if _masks_all_of(a, key):
        return selected(a, key)
    key = Key(a, key)
    if not key.others and (mask := key.only_mask()):
        return selected(key.view, key.on_device(mask))
    result = gather(key.view, key.selection())
    return result if key.has_ellipsis else array_or_scalar(result)


def advanced_setitem(a: Array, key: Any, value: Any) -> None:
    if _masks_all_of(a, key) and a._layout.c_contiguous:
        value = values_for(a, value)
        if not value.ndim:
            copy_into(a, choose(key, value, a))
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


def _assign_under_mask(key: Key, mask: _Entry, values: Array) -> bool:
    """Assign values that do not vary along the mask, without counting it. False if they do."""
    view, rank = key.view, len(key.others) + 1
    if values.ndim > rank or _may_overlap_itself(view._layout):
        return False
    shape = [1] * (rank - values.ndim) + list(values.shape)
    if shape.pop(key.place) != 1:
        return False
    shape[mask.axis : mask.axis] = [1] * mask.array.ndim
    if any(n not in (1, extent) for n, extent in zip(shape, view.shape, strict=True)):
        return False
    condition = between(key.on_device(mask), 0, view.ndim - mask.axes.stop)
    values = reshape(values, shape) if values.ndim else values
    copy_into(view, choose(condition, values, view))
    return True
