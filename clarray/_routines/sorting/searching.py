"""Finding and counting elements."""

import builtins
import functools
import math
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from ..._algorithms.compaction import true_positions
from ..._algorithms.offsets import unravelled
from ..._algorithms.ordering import reordered
from ..._algorithms.reducing import run_reducer
from ..._algorithms.sort import search_rows
from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, as_arrays, deliver, device_dtype
from ..._array.elementwise import as_operands, choose, common_dtype
from ..._array.make import allocate, array_or_scalar, cast, constant, contiguous, from_host
from ..._array.short_path import short_ternary
from ..._array.standard import NO_VALUE
from ..._meta.dtypes import BOOL, INT32, INT64, DType
from ..._meta.layout import dense
from ..._meta.reducers import Reducer
from ..common.axes import axes_of, check_vector, with_axes_kept
from ..logic.truth import any as any_of
from ..manipulation.shapes import transpose
from ..math.sums import sum

__all__ = [
    "argmax", "argmin", "argwhere", "count_nonzero", "flatnonzero", "nonzero", "searchsorted",
    "where",
]  # fmt: skip


def count_nonzero(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return sum(cast(as_array(a), BOOL), axis, INT64, keepdims=keepdims)


@functools.cache
def _finder(order: str, dtype: DType) -> Reducer:
    """A value is kept as wide as its position, so that one mask selects both."""
    return Reducer(order, INT32 if dtype.kind in "biu" and dtype.itemsize < 4 else dtype, INT64)


def _position_of(name: str, order: str, a: Any, axis: Any, out: Any, keepdims: Any) -> Any:
    a = as_array(a)
    layout = a._layout
    whole = axis is None or (not layout.ndim and axis in (0, -1))
    axes = axes_of(None, layout.ndim) if whole else (normalize_axis_index(axis, layout.ndim),)
    if layout.size:
        result = contiguous(run_reducer(a, axes, _finder(order, layout.dtype)))
    elif builtins.all(layout.shape[k] for k in axes):
        shape = tuple(extent for k, extent in enumerate(layout.shape) if k not in axes)
        result = constant(a._storage.backend, dense(INT64, shape), 0)
    else:
        raise ValueError(f"attempt to get {name} of an empty sequence")
    if out is not None and not numpy.can_cast(out.dtype, INT64):
        raise TypeError(f"Cannot cast array data from {out.dtype!r} to dtype('int64')")
    return deliver(with_axes_kept(result, axes, keepdims), out)


def argmax(a: Any, axis: int | None = None, out: Any = None, *, keepdims: Any = False) -> Any:
    return _position_of("argmax", "_above", a, axis, out, keepdims)


def argmin(a: Any, axis: int | None = None, out: Any = None, *, keepdims: Any = False) -> Any:
    return _position_of("argmin", "_below", a, axis, out, keepdims)


def flatnonzero(a: Any) -> ndarray:
    return true_positions(as_array(a))


def nonzero(a: Any) -> tuple[Any, ...]:
    a = as_array(a)
    if not a.ndim:
        raise ValueError(
            "Calling nonzero on 0d arrays is not allowed. Use np.atleast_1d(scalar).nonzero() "
            "instead."
        )
    return tuple(unravelled(flatnonzero(a), a.shape))


def argwhere(a: Any) -> ndarray:
    a = as_array(a)
    positions = flatnonzero(a)
    if not a.ndim or not positions.size:
        return allocate(a._storage.backend, INT64, (positions.size, a.ndim))
    steps = [math.prod(a.shape[axis + 1 :]) for axis in range(a.ndim)]
    table = from_host(a._storage.backend, numpy.array([steps, a.shape], INT64)[..., None])
    return transpose(positions // table[0] % table[1])


def where(condition: Any, x: Any = NO_VALUE, y: Any = NO_VALUE, /) -> Any:
    if (result := short_ternary("_where", condition, x, y)) is not None:
        return result
    if x is NO_VALUE and y is NO_VALUE:
        return nonzero(condition)
    if x is NO_VALUE or y is NO_VALUE:
        raise ValueError("either both or neither of x and y should be given")
    _, (condition, x, y) = as_operands([condition, x, y])
    dtype = device_dtype(common_dtype(x, y))
    # Whether a Python integer out of range wraps or raises depends on NumPy's version.
    x, y = (v if isinstance(v, Array) else numpy.where(True, v, dtype.type(0))[()] for v in (x, y))
    return choose(condition, x, y, dtype)


def searchsorted(a: Any, v: Any, side: Any = "left", sorter: Any = None) -> Any:
    a, v, *sorters = as_arrays(a, v, *([] if sorter is None else [sorter]))
    numpy.empty(0).searchsorted(0, side)
    check_vector(a)
    if sorters:
        a = reordered(a, _checked_sorter(sorters[0], a.size))
    dtype = numpy.result_type(a.dtype, v.dtype)
    return array_or_scalar(search_rows(cast(a, dtype), cast(v, dtype), side in ("right", b"right")))


def _checked_sorter(sorter: Array, size: int) -> Array:
    if sorter.ndim != 1:
        raise TypeError("could not parse sorter argument")
    if sorter.dtype.kind not in "iu":
        raise TypeError("sorter must only contain integers")
    if sorter.size != size:
        raise ValueError("sorter.size must equal a.size")
    if any_of((sorter < 0) | (sorter >= size)):
        raise ValueError("Sorter index out of range.")
    return cast(sorter, INT64)
