"""Flat indices: to and from coordinates, and indexing through `ndarray.flat`."""

import math
import operator
from typing import Any

import numpy

from ..._algorithms.gather import cycled
from ..._algorithms.offsets import as_mode
from ..._array.classes import Array
from ..._array.convert import as_array, as_arrays, check_writeable, copy_into
from ..._array.flat import coordinates
from ..._array.make import cast, copy_of, counting
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import INT64
from ..._meta.layout import as_integers, as_order
from ..._meta.views import reshape_layout
from ..common.operands import as_value, leave_host_scalars_to_numpy
from ..logic import truth
from ..manipulation.shapes import ravel, reshape

__all__ = ["ravel_multi_index", "unravel_index"]


def _as_indices(given: Any, a: Array) -> Array:
    if a.dtype.kind not in "biu":
        if not a.size and not hasattr(given, "dtype"):
            raise TypeError(
                "indices must be integral: the provided empty sequence was inferred as float. "
                "Wrap it with 'np.array(indices, dtype=np.intp)'"
            )
        raise TypeError("only int indices permitted")
    return as_value(cast(a, INT64))


def _check_range(is_outside: Any, message: str) -> None:
    if truth.any(is_outside):
        raise ValueError(message)


def ravel_multi_index(multi_index: Any, dims: Any, mode: Any = "raise", order: Any = "C") -> Any:
    dims, given = as_integers(dims), list(multi_index)
    leave_host_scalars_to_numpy(*given)
    # On no coordinates at all, NumPy checks everything else.
    numpy.ravel_multi_index([numpy.empty(0, INT64)] * len(given), dims, mode, order)
    modes = map(as_mode, mode if isinstance(mode, (list, tuple)) else [mode] * len(dims))
    axes = list(zip(map(_as_indices, given, as_arrays(*given)), dims, modes, strict=True))
    flat: Any = 0
    outside: Any = False
    for index, extent, mode in axes[:: -1 if as_order(order, "C") == "F" else 1]:
        if mode == "wrap":
            index = index % extent
        elif mode == "clip":
            index = ufuncs.minimum(ufuncs.maximum(index, 0), extent - 1)
        else:
            outside = outside | (index < 0) | (index >= extent)
        flat = flat * extent + index
    if flat.size and 0 in dims:
        raise ValueError("cannot unravel if shape has zero entries (is empty).")
    if outside is not False:
        _check_range(outside, "invalid entry in coordinates array")
    return flat


def unravel_index(indices: Any, shape: Any, order: Any = "C") -> tuple[Any, ...]:
    leave_host_scalars_to_numpy(indices)
    shape, flat = as_integers(shape), _as_indices(indices, as_array(indices))
    if shape:
        numpy.unravel_index(numpy.empty(0, INT64), shape, order)
    size = math.prod(shape)
    message = f"an index is out of bounds for array with size {size}"
    _check_range((flat < 0) | (flat >= size), message)
    if flat.ndim and not shape:
        raise ValueError("multiple indices are not supported for 0d arrays")
    if as_order(order, "C", "CF") == "F":
        return coordinates(flat, shape[::-1])[::-1]
    return coordinates(flat, shape)


def flatiter_getitem(a: Array, key: Any) -> Any:
    key = _checked(key, a.size)
    if isinstance(key, int):
        return a[coordinates(key, a.shape)]
    chosen = reshape(a, -1)[key]
    return copy_of(chosen) if isinstance(key, slice) else chosen


def flatiter_setitem(a: Array, key: Any, value: Any) -> None:
    key = _checked(key, a.size)
    check_writeable(a, "underlying array")
    if isinstance(key, int):
        a[coordinates(key, a.shape)] = value
        return
    values = ravel(as_array(value, a.dtype, a._storage.backend))
    places = ravel(counting(a._storage.backend, (a.size,), (1,))[key])
    if not values.size or not places.size:
        return
    if isinstance(key, slice) and reshape_layout(a._layout, (a.size,)):
        copy_into(reshape(a, -1)[key], cycled(values, places.size))
    elif places.size == a.size and isinstance(key, slice) and key.step in (None, 1):
        copy_into(a, reshape(cycled(values, a.size), a.shape))
    else:
        a = a if a.ndim else a[None]
        a[coordinates(places, a.shape)] = cycled(values, places.size)


def _checked(key: Any, size: int) -> Any:
    """`key` as a position, a slice or an index array."""
    if isinstance(key, tuple):
        if len(key) > 1:
            raise IndexError(
                "too many indices for flat iterator: flat iterator is 1-dimensional, "
                f"but {len(key)} were indexed"
            )
        key = key[0] if key else ...
    if key is None:
        raise IndexError("a flat iterator takes no new axis")
    if key is Ellipsis:
        return slice(None)
    if isinstance(key, bool) or getattr(key, "shape", ()) != () or not hasattr(key, "__index__"):
        return key
    position = operator.index(key)
    if not -size <= position < size:
        raise IndexError(f"index {position} is out of bounds for size {size}")
    return position % size


def item(a: Array, *args: Any) -> Any:
    index = args[0] if len(args) == 1 and isinstance(args[0], tuple) else args
    if not index:
        return a._only_element().item()
    if len(index) == 1 and a.ndim != 1:
        flat = range(a.size)[index[0]]
        index = numpy.unravel_index(flat, a.shape)
    if len(index) != a.ndim:
        raise ValueError("incorrect number of indices for array")
    return a[(*index, ...)].tolist()
