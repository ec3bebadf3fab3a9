"""Sorted rows of any dtype and length, and the positions that sort them by several keys."""

from collections.abc import Sequence

from .._array.classes import Array
from .._array.complex_parts import parts_of
from .._array.make import cast, copy_of, counting
from .._array.ufuncs import ufuncs
from .._meta.dtypes import UINT8
from .gather import taken_along
from .sort import sort_rows


def reordered(a: Array, positions: Array) -> Array:
    return taken_along(a, positions, a.ndim - 1)


def sorted_rows(a: Array, descending: bool = False) -> Array:
    """A new array, sorted along the last axis."""
    if a.shape[-1] < 2 or not a.size:
        return copy_of(a)
    if a.dtype.kind == "c":
        return reordered(a, row_order(a, descending))
    return sort_rows(a, descending)


def row_order(a: Array, descending: bool = False) -> Array:
    """The positions that sort the last axis."""
    if a.shape[-1] < 2 or not a.size:
        return counting(a._storage.backend, a.shape, (0,) * (a.ndim - 1) + (1,))
    if a.dtype.kind != "c":
        return sort_rows(a, descending, positions=True)
    real, imag = parts_of(a)
    nan_class = cast(ufuncs.isnan(real), UINT8) * 2 + ufuncs.isnan(imag)
    return order_by_keys([imag, real, ~nan_class if descending else nan_class], descending)


def order_by_keys(keys: Sequence[Array], descending: bool = False) -> Array:
    """The positions that sort the last axis by the last key, then by the one before, and so on."""
    order = row_order(keys[0], descending)
    for key in keys[1:]:
        order = reordered(order, row_order(reordered(key, order), descending))
    return order
