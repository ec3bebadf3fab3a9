"""Sorting and partitioning. Every sort is stable, whatever `kind` is asked for."""

from collections.abc import Sequence
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from ..._algorithms.ordering import order_by_keys, sorted_rows
from ..._array.classes import Array
from ..._array.convert import as_array, as_arrays, check_writeable, copy_into
from ..._array.make import array_or_scalar, cast, contiguous, counting
from ..._array.transfers import asnumpy
from ..._meta.dtypes import COMPLEX64, COMPLEX128
from ..._meta.layout import dense_like
from ..common.axes import flat_or_along, flat_or_along_1d
from ..creation.filled import empty_like
from ..manipulation.shapes import moveaxis

__all__ = ["argpartition", "argsort", "lexsort", "partition", "sort", "sort_complex"]


def _moved(a: Array, source: int, destination: int) -> Array:
    return a if source % a.ndim == destination % a.ndim else moveaxis(a, source, destination)


def _check_options(a: Array, kind: Any, order: Any, stable: Any) -> None:
    if kind is not None or order is not None:
        numpy.empty(0, a.dtype).sort(kind=kind, order=order, stable=stable)


def _sorted(a: Array, axis: int, descending: bool = False) -> Array:
    """A sorted copy, in the memory order of `a`."""
    values = _moved(sorted_rows(_moved(a, axis, -1), descending), -1, axis)
    if values._base is None and values._layout is dense_like(a._layout, a.dtype):
        return values
    result = empty_like(a)
    copy_into(result, values)
    return result


def _positions(keys: Sequence[Array], axis: int, descending: bool = False) -> Array:
    order = order_by_keys([_moved(key, axis, -1) for key in keys], descending)
    return contiguous(_moved(order, -1, axis))


def sort(
    a: Any,
    axis: int | None = -1,
    kind: str | None = None,
    order: Any = None,
    *,
    stable: bool | None = None,
    descending: bool | None = None,
) -> Any:
    a, axis = flat_or_along(a, axis)
    _check_options(a, kind, order, stable)
    return _sorted(a, axis, bool(descending))


def ndarray_sort(
    a: Array,
    /,
    axis: int = -1,
    kind: str | None = None,
    order: Any = None,
    *,
    stable: bool | None = None,
    descending: bool | None = None,
) -> None:
    axis = normalize_axis_index(axis, a.ndim)
    check_writeable(a, "sort array")
    copy_into(a, sort(a, axis, kind, order, stable=stable, descending=descending))


def argsort(
    a: Any,
    axis: int | None = -1,
    kind: str | None = None,
    order: Any = None,
    *,
    stable: bool | None = None,
    descending: bool | None = None,
) -> Any:
    a, axis = flat_or_along_1d(a, axis)
    _check_options(a, kind, order, stable)
    return _positions([a], axis, bool(descending))


def lexsort(keys: Any, axis: int = -1) -> Any:
    if not hasattr(keys, "__len__") or not len(keys):
        raise TypeError("need sequence of keys with len > 0 in lexsort")
    rows: Any = keys if isinstance(keys, (list, tuple)) else as_array(keys)
    keys = as_arrays(*rows)
    if any(key.shape != keys[0].shape for key in keys):
        raise ValueError("all keys need to be the same shape")
    if not keys[0].ndim and axis in (0, -1):
        return array_or_scalar(counting(keys[0]._storage.backend, (), ()))
    return _positions(keys, normalize_axis_index(axis, keys[0].ndim))


def sort_complex(a: Any) -> Any:
    a = sort(a)
    if a.dtype.kind == "c":
        return a
    return cast(a, COMPLEX64 if a.dtype.char in "bhBH" else COMPLEX128)


def _check_partition(a: Array, kth: Any, axis: int, kind: Any, order: Any) -> None:
    numpy.zeros(1, a.dtype).partition(0, kind=kind, order=order)
    kth = asnumpy(kth)
    if kth.dtype.kind == "b":
        raise ValueError("Booleans unacceptable as partition index")
    if kth.dtype.kind not in "iu":
        raise TypeError("Partition index must be integer")
    if kth.ndim > 1:
        raise ValueError("object too deep for desired array")
    length = a.shape[axis]
    for k in kth.ravel().tolist() if a.size else ():
        if not -length <= k < length:
            raise ValueError(f"kth(={k + length * (k < 0)}) out of bounds ({length})")


# A sorted array is partitioned at every index, and a radix sort takes linear time as well.
def partition(
    a: Any, kth: Any, axis: int | None = -1, kind: str = "introselect", order: Any = None
) -> Any:
    a, axis = flat_or_along(a, axis)
    _check_partition(a, kth, axis, kind, order)
    return _sorted(a, axis)


def ndarray_partition(
    a: Array, kth: Any, /, axis: int = -1, kind: str = "introselect", order: Any = None
) -> None:
    axis = normalize_axis_index(axis, a.ndim)
    check_writeable(a, "partition array")
    copy_into(a, partition(a, kth, axis, kind, order))


def argpartition(
    a: Any, kth: Any, axis: int | None = -1, kind: str = "introselect", order: Any = None
) -> Any:
    a, axis = flat_or_along_1d(a, axis)
    _check_partition(a, kth, axis, kind, order)
    return _positions([a], axis)
