"""Copies of an array with elements added or taken out."""

import math
import operator
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from ..._algorithms.gather import cycled
from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, copy_into
from ..._array.elementwise import choose
from ..._array.make import allocate, cast, constant, counting, laid_out
from ..._array.reshaping import along
from ..._meta.dtypes import BOOL, INT64
from ..._meta.layout import Shape, as_integers, dense, fortran_order
from ..._meta.signals import HostData
from ..._meta.views import checked_index
from ..common.axes import flat_or_along, section
from ..common.operands import viewable
from ..creation.from_data import array
from ..logic import truth
from ..sorting import searching
from ..sorting.searching import nonzero
from ..sorting.sorts import argsort
from .shapes import moveaxis, ravel, reshape

__all__ = ["delete", "insert", "resize", "trim_zeros"]


def _order_of_copy(a: Array) -> Shape | None:
    return fortran_order(a.ndim) if a.flags.fnc else None


def _resized(a: Array, axis: int, extent: int) -> Array:
    """An uninitialised array like `a`, but for its extent along `axis`."""
    shape = (*a.shape[:axis], extent, *a.shape[axis + 1 :])
    return allocate(a._storage.backend, a.dtype, shape, _order_of_copy(a))


def _spliced(a: Array, axis: int, start: int, removed: int, added: int) -> Array:
    """A copy in which `removed` places from `start` on give way to `added` uninitialised ones."""
    result = _resized(a, axis, a.shape[axis] - removed + added)
    copy_into(section(result, axis, 0, start), section(a, axis, 0, start))
    copy_into(section(result, axis, start + added, None), section(a, axis, start + removed, None))
    return result


def _all_but(places: Any, a: Array, extent: int) -> Array:
    mask = constant(a._storage.backend, dense(BOOL, (extent,)), True)
    mask[places] = False
    return mask


def _index_array(obj: Any, a: Array) -> Array:
    places = as_array(obj, backend=a._storage.backend)
    return places if places.size or hasattr(obj, "dtype") else cast(places, INT64)


def _is_integer(obj: Any) -> bool:
    return isinstance(obj, (int, numpy.integer)) and not isinstance(obj, bool)


def delete(arr: Any, obj: Any, axis: int | None = None) -> Any:
    a, axis = flat_or_along(arr, axis)
    extent = a.shape[axis]
    if _is_integer(obj):
        return _spliced(a, axis, checked_index(obj, extent, axis), 1, 0)
    if isinstance(obj, slice):
        gone = range(extent)[obj]
        if abs(gone.step) == 1 or len(gone) < 2:
            return _spliced(a, axis, min(gone[0], gone[-1]) if gone else 0, len(gone), 0)
        kept = _all_but(obj, a, extent)
    elif (places := _index_array(obj, a)).dtype != BOOL:
        kept = _all_but(places, a, extent)
    elif places.shape == (extent,):
        kept = ~places
    else:
        raise ValueError(
            "boolean array argument obj to delete must be one dimensional and match the axis "
            f"length of {extent}"
        )
    rest = a[along(axis, kept)]
    if not isinstance(obj, slice) and (places.size != 1 or places.dtype == BOOL):
        return rest
    return laid_out(rest, dense(a.dtype, rest.shape, _order_of_copy(a)))


def insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> Any:
    a, axis = flat_or_along(arr, axis)
    extent, backend = a.shape[axis], a._storage.backend
    values = as_array(values, a.dtype, backend)
    places: Array
    if _is_integer(obj):
        return _inserted_at(a, axis, int(obj), values, as_slices=True)
    if isinstance(obj, slice):
        chosen = range(extent)[obj]
        places = counting(backend, (len(chosen),), (chosen.step,), chosen.start)
    elif (places := _index_array(obj, a)).dtype == BOOL:
        if places.ndim != 1:
            raise ValueError("boolean array argument obj to insert must be one dimensional")
        (places,) = nonzero(places)
    if places.ndim > 1:
        raise ValueError("index array argument obj to insert must be one dimensional or scalar")
    if places.size == 1:
        return _inserted_at(a, axis, operator.index(places.item()), values, not places.ndim)
    if places.dtype.kind not in "iu":
        raise IndexError("arrays used as indices must be of integer (or boolean) type")
    if truth.any((places < -extent) | (places > extent)):
        raise IndexError(f"an index is out of bounds for axis {axis} with size {extent}")

    places = cast(places, INT64)
    places = choose(places < 0, places + extent, places)
    # Each new slice is pushed along by those that go in before it.
    places[argsort(places, kind="stable")] += counting(backend, places.shape, (1,))
    result = _resized(a, axis, extent + places.size)
    result[along(axis, places)] = values
    result[along(axis, _all_but(places, a, result.shape[axis]))] = a
    return result


def _inserted_at(a: Array, axis: int, place: int, values: Array, as_slices: bool) -> Array:
    """With `as_slices`, the first axis of `values` counts the new slices."""
    extent = a.shape[axis]
    if not -extent <= place <= extent:
        raise IndexError(f"index {place} is out of bounds for axis {axis} with size {extent}")
    place += extent if place < 0 else 0
    values = array(values, copy=None, ndmin=a.ndim)
    values = moveaxis(values, 0, axis) if as_slices else values
    result = _spliced(a, axis, place, 0, values.shape[axis])
    copy_into(section(result, axis, place, place + values.shape[axis]), values)
    return result


def resize(a: Any, new_shape: Any) -> ndarray:
    a, shape = as_array(a), as_integers(new_shape)
    if any(extent < 0 for extent in shape):
        raise ValueError("all elements of `new_shape` must be non-negative")
    if not a.size:
        return constant(a._storage.backend, dense(a.dtype, shape), 0)
    return reshape(cycled(ravel(a), math.prod(shape)), shape)


def trim_zeros(filt: Any, trim: str = "fb", axis: Any = None) -> Any:
    if isinstance(filt, (list, tuple)):
        raise HostData  # the answer is a slice of that sequence
    a, trim = viewable(filt), trim.lower()
    if trim not in ("fb", "bf", "f", "b"):
        raise ValueError(f"unexpected character(s) in `trim`: {trim!r}")
    axes = range(a.ndim) if axis is None else normalize_axis_tuple(axis, a.ndim, "axis")
    if not axes:
        return filt
    key = [slice(None)] * a.ndim
    all_zero = not truth.any(a)
    for k in axes:
        if all_zero:
            key[k] = slice(0, 0)
            continue
        used = truth.any(a, tuple(other for other in range(a.ndim) if other != k))
        start = int(searching.argmax(used)) if "f" in trim else None
        stop = len(used) - int(searching.argmax(used[::-1])) if "b" in trim else None
        key[k] = slice(start, stop)
    return a[tuple(key)]
