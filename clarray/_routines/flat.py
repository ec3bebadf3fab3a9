"""Flat indices: to and from coordinates, and `ndarray.flat`."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy

from .._array.classes import Array, scalar
from .._array.convert import as_array, as_arrays, check_writeable, copy_into
from .._array.dispatch import implements
from .._array.make import cast, copy_of, counting
from .._array.ufuncs import ufuncs
from .._meta.dtypes import INT64
from .._meta.layout import Shape, as_integers, as_order
from .._meta.views import reshape_layout
from . import reductions
from .offsets import as_mode
from .operands import as_value, leave_host_scalars_to_numpy
from .shapes import flatten, ravel, reshape
from .taking import cycled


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
    if reductions.any(is_outside):
        raise ValueError(message)


@implements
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


@implements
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
        return _coordinates(flat, shape[::-1])[::-1]
    return _coordinates(flat, shape)


def _coordinates(flat: Any, shape: Shape) -> tuple[Any, ...]:
    """Where the valid indices `flat`, on the device or the host, lie in C order."""
    found = []
    for extent in shape[::-1]:
        flat, index = divmod(flat, extent)
        found.append(index)
    return tuple(found[::-1])


def _compared(comparison: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda self, other: comparison(ravel(self.base), other)


class flatiter:
    """As `numpy.flatiter`: the elements of a device array in C order, to iterate over or index."""

    __module__ = "clarray"
    __hash__ = None  # type: ignore[assignment]
    __eq__, __ne__ = _compared(operator.eq), _compared(operator.ne)
    __lt__, __le__ = _compared(operator.lt), _compared(operator.le)
    __gt__, __ge__ = _compared(operator.gt), _compared(operator.ge)

    def __init__(self, base: Array) -> None:
        self.base = base
        self.index = 0

    @property
    def coords(self) -> Shape:
        shape = self.base.shape
        if self.index < len(self):
            return _coordinates(self.index, shape)
        return tuple(0 if axis else extent for axis, extent in enumerate(shape))

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> "flatiter":
        return self

    def __next__(self) -> Any:
        if self.index >= len(self):
            raise StopIteration
        self.index += 1
        return self.base[_coordinates(self.index - 1, self.base.shape)]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> numpy.ndarray:
        return ravel(self.base).__array__(dtype, copy)

    def copy(self) -> Array:
        return flatten(self.base)

    def __getitem__(self, key: Any) -> Any:
        key = self._checked(key)
        if isinstance(key, int):
            return self.base[_coordinates(key, self.base.shape)]
        chosen = reshape(self.base, -1)[key]
        return copy_of(chosen) if isinstance(key, slice) else chosen

    def __setitem__(self, key: Any, value: Any) -> None:
        a, key = self.base, self._checked(key)
        check_writeable(a, "underlying array")
        if isinstance(key, int):
            a[_coordinates(key, a.shape)] = value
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
            a[_coordinates(places, a.shape)] = cycled(values, places.size)

    def _checked(self, key: Any) -> Any:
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
        if (
            isinstance(key, bool)
            or getattr(key, "shape", ()) != ()
            or not hasattr(key, "__index__")
        ):
            return key
        position = operator.index(key)
        if not -len(self) <= position < len(self):
            raise IndexError(f"index {position} is out of bounds for size {len(self)}")
        return position % len(self)


def _flat(a: Array) -> flatiter:
    return flatiter(copy_of(a) if isinstance(a, scalar) else a)


Array.flat = property(_flat, lambda a, value: _flat(a).__setitem__(..., value))  # type: ignore[attr-defined]
