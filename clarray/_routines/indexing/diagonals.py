"""Diagonals, and the indices of diagonals and triangles."""

import operator
from collections.abc import Callable
from typing import Any

import numpy

from ..._algorithms.gather import cycled
from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, check_writeable, copy_into
from ..._array.make import constant, counting, rearranged, view_of
from ..._meta.layout import dense, strided
from ..._meta.signals import Foreign
from ..common.operands import target_backend, viewable
from ..creation.filled import ones
from ..creation.matrices import tri
from ..manipulation.shapes import ravel
from ..sorting.searching import nonzero

__all__ = [
    "diag", "diag_indices", "diag_indices_from", "diagflat", "diagonal", "fill_diagonal",
    "mask_indices", "tril_indices", "tril_indices_from", "triu_indices", "triu_indices_from",
]  # fmt: skip


def diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> ndarray:
    return rearranged(viewable(a), lambda x: x.diagonal(offset, axis1, axis2), writeable=False)


def tril_indices(n: int, k: int = 0, m: int | None = None) -> Any:
    return nonzero(tri(n, m, k, bool))


def triu_indices(n: int, k: int = 0, m: int | None = None) -> Any:
    return nonzero(~tri(n, m, operator.index(k) - 1, bool))


def _indices_from(arr: Any, indices: Callable[..., Any], k: int) -> Any:
    if arr.ndim != 2:
        raise ValueError("input array must be 2-d")
    with target_backend(None, arr if isinstance(arr, Array) else None).device:
        return indices(arr.shape[0], k, arr.shape[1])


def tril_indices_from(arr: Any, k: int = 0) -> Any:
    return _indices_from(arr, tril_indices, k)


def triu_indices_from(arr: Any, k: int = 0) -> Any:
    return _indices_from(arr, triu_indices, k)


def mask_indices(n: int, mask_func: Callable[..., Any], k: Any = 0) -> Any:
    return nonzero(mask_func(ones((n, n), int), k) != 0)


def diag(v: Any, k: int = 0) -> ndarray:
    if numpy.ndim(v) == 2:
        return diagonal(viewable(v), k)
    v, k = as_array(v), operator.index(k)
    if v.ndim != 1:
        raise ValueError("Input must be 1- or 2-d.")
    side = v.size + abs(k)
    matrix = constant(v._storage.backend, dense(v.dtype, (side, side)), 0)
    copy_into(_main_diagonal(matrix[max(0, -k) :, max(0, k) :]), v)
    return matrix


def diagflat(v: Any, k: int = 0) -> ndarray:
    return diag(ravel(as_array(v)), k)


def _main_diagonal(a: Array) -> ndarray:
    """The writable view of the elements whose indices are all equal."""
    return view_of(a, strided(a.dtype, (min(a.shape),), (sum(a._layout.strides),)))


def _check_cube(a: Any) -> None:
    if a.ndim < 2:
        raise ValueError("array must be at least 2-d")
    if len(set(a.shape)) > 1:
        raise ValueError("All dimensions of input must be of equal length")


def fill_diagonal(a: Any, val: Any, wrap: bool = False) -> None:
    if not isinstance(a, Array):
        raise Foreign
    if a.ndim != 2:
        _check_cube(a)
    check_writeable(a)
    values: Array = ravel(as_array(val, a.dtype, a._storage.backend))
    if not values.size or not a.size:
        return
    # A tall matrix that wraps starts a new diagonal after each square and one empty row.
    period = a.shape[1] + 1
    starts = range(0, a.shape[0], period) if wrap else [0]
    diagonals = [_main_diagonal(a[start:]) for start in starts]
    values = cycled(values, sum(map(len, diagonals)))
    for number, target in enumerate(diagonals):
        copy_into(target, values[number * (period - 1) :][: len(target)])


def diag_indices(n: int, ndim: int = 2) -> tuple[ndarray, ...]:
    return (counting(target_backend(None), (max(0, operator.index(n)),), (1,)),) * ndim


def diag_indices_from(arr: Any) -> tuple[ndarray, ...]:
    _check_cube(arr)
    backend = target_backend(None, arr if isinstance(arr, Array) else None)
    return (counting(backend, arr.shape[:1], (1,)),) * arr.ndim
