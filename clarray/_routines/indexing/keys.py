"""Keys with integer arrays, masks or booleans."""

import contextlib
import operator
from typing import Any, NamedTuple

import numpy

from ..._algorithms.compaction import selected
from ..._algorithms.gather import taken_rows
from ..._algorithms.offsets import (
    AxisIndices,
    Indices,
    Places,
    as_int64,
    between,
    checked,
    checked_rows,
    device_or_host,
    flat_offsets,
    gather,
    scaled,
    summed,
)
from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, backend_for
from ..._array.make import array_or_scalar, cast, counting, view_of
from ..._array.reshaping import memory_order
from ..._array.wrapping import is_host_array
from ..._meta.dtypes import BOOL, INT64
from ..._meta.layout import Layout, Shape, broadcast_shapes, shape_text
from ..._meta.views import index_layout
from ..sorting.searching import flatnonzero


class Entry(NamedTuple):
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
        self.entries: list[Entry] = []

        spare = a.ndim - sum(map(_axes_taken, items))
        axis = source_axis = 0
        # Beside an array, an integer counts as one too.
        advanced: dict[int, int] = {}
        for number, item in enumerate(items):
            if _is_array(item) or isinstance(item, int):
                advanced[number] = axis
            if _is_array(item):
                self.entries.append(Entry(item, axis, source_axis))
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

    def _check_mask(self, entry: Entry) -> None:
        for k, length in enumerate(entry.array.shape):
            if length not in (0, extent := self.view.shape[entry.axis + k]):
                raise IndexError(
                    "boolean index did not match indexed array along axis "
                    f"{entry.source_axis + k}; size of axis is {extent} but size of "
                    f"corresponding boolean axis is {length}"
                )

    def on_device(self, entry: Entry) -> Array:
        return as_array(entry.array, backend=self.view._storage.backend)

    def only_mask(self) -> Entry | None:
        """The key's one array, if that is a mask that is not empty."""
        entry, *more = self.entries
        return entry if entry.is_mask and entry.array.size and not more else None

    def selection(self) -> Places:
        """The places in the view, or IndexError."""
        offsets = self._offsets()
        layout, place, rank = self.view._layout, self.place, offsets.ndim
        shape, strides = ([x[k] for k in self.others] for x in (layout.shape, layout.strides))
        # In memory NumPy puts the arrays' axes first, and each kind keeps its order.
        order = [place + k for k in memory_order(offsets)]
        by_stride = sorted(range(len(shape)), key=lambda k: -abs(strides[k]))
        order += [k if k < place else k + rank for k in by_stride]
        return Places(
            between(offsets, 0, len(shape) - place),
            (*shape[:place], *offsets.shape, *shape[place:]),
            (*strides[:place], *[0] * rank, *strides[place:]),
            tuple(order),
            distinct=all(x.is_mask for x in self.entries) and not may_overlap_itself(layout),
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

    def _mask_offsets(self, entry: Entry) -> Array:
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


def may_overlap_itself(layout: Layout) -> bool:
    span = 0
    for axis in reversed(layout.axis_order()):
        extent, step = layout.shape[axis], abs(layout.strides[axis])
        if extent > 1 and step <= span:
            return True
        span += (extent - 1) * step
    return False


def masks_leading_axes(a: Array, key: Any) -> bool:
    if type(key) is not ndarray or key._storage.device is not a._storage.device:
        return False
    mask = key._layout
    return mask.dtype == BOOL and mask.shape == a._layout.shape[: mask.ndim] and mask.size > 1


def masks_all_of(a: Array, key: Any) -> bool:
    """Whether the key is a mask over all axes, the commonest case, which needs no `Key`."""
    return masks_leading_axes(a, key) and key.ndim == a.ndim


def picked(a: Array, key: Any) -> Array:
    """`a[key]`"""
    if _picks_rows(a, key):
        return taken_rows(a, checked_rows(cast(key, INT64), a._layout.shape[0]))
    if masks_all_of(a, key):
        return selected(a, key)
    key = Key(a, key)
    if not key.others and (mask := key.only_mask()):
        return selected(key.view, key.on_device(mask))
    result = gather(key.view, key.selection())
    return result if key.has_ellipsis else array_or_scalar(result)


def _picks_rows(a: Array, key: Any) -> bool:
    """Whether the key is one array of integers, which needs no `Key` either."""
    if type(key) is not ndarray or key._storage.device is not a._storage.device:
        return False
    rows, table = key._layout, a._layout
    is_plain = rows.c_contiguous and table.c_contiguous and rows.size > 1 and table.size > 1
    return is_plain and rows.dtype.kind in "iu"
