"""Arrays made of pieces of others."""

from typing import Any

from numpy.lib.array_utils import normalize_axis_index

from ..._algorithms.join import joined
from ..._array.classes import Array
from ..._array.convert import as_arrays, deliver, device_dtype
from ..._array.make import warn
from .shapes import atleast_1d, atleast_2d, atleast_3d, expand_dims, ravel, reshape

__all__ = [
    "append", "column_stack", "concat", "concatenate", "dstack", "hstack", "row_stack", "stack",
    "vstack",
]  # fmt: skip


def _pieces(arrays: Any) -> list[Array]:
    if not hasattr(arrays, "__getitem__"):
        raise TypeError(
            'arrays to stack must be passed as a "sequence" type such as list or tuple.'
        )
    return as_arrays(*arrays)


def concatenate(
    arrays: Any,
    /,
    axis: int | None = 0,
    out: Any = None,
    *,
    dtype: Any = None,
    casting: Any = "same_kind",
) -> Any:
    if out is not None and dtype is not None:
        raise TypeError(
            "concatenate() only takes `out` or `dtype` as an argument, but both were provided."
        )
    pieces = _pieces(arrays)
    if not pieces:
        raise ValueError("need at least one array to concatenate")
    if axis is None:
        pieces, axis = [ravel(piece) for piece in pieces], 0
    if not pieces[0].ndim:
        raise ValueError("zero-dimensional arrays cannot be concatenated")
    axis, dtype = normalize_axis_index(axis, pieces[0].ndim), getattr(out, "dtype", dtype)
    dtype = None if dtype is None else device_dtype(dtype)
    return deliver(joined(pieces, axis, dtype, casting), out)


concat = concatenate


def stack(
    arrays: Any, axis: int = 0, out: Any = None, *, dtype: Any = None, casting: Any = "same_kind"
) -> Any:
    pieces = _pieces(arrays)
    if not pieces:
        raise ValueError("need at least one array to stack")
    if len({piece.shape for piece in pieces}) > 1:
        raise ValueError("all input arrays must have the same shape")
    pieces = [expand_dims(piece, axis) for piece in pieces]
    return concatenate(pieces, axis, out, dtype=dtype, casting=casting)


def vstack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> Any:
    return concatenate([atleast_2d(x) for x in _pieces(tup)], 0, dtype=dtype, casting=casting)


def hstack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> Any:
    pieces = [atleast_1d(x) for x in _pieces(tup)]
    axis = 0 if pieces and pieces[0].ndim == 1 else 1
    return concatenate(pieces, axis, dtype=dtype, casting=casting)


def dstack(tup: Any) -> Any:
    return concatenate([atleast_3d(x) for x in _pieces(tup)], 2)


def column_stack(tup: Any) -> Any:
    return concatenate([x if x.ndim > 1 else reshape(x, (x.size, 1)) for x in _pieces(tup)], 1)


def append(arr: Any, values: Any, axis: int | None = None) -> Any:
    return concatenate((arr, values), axis)


def row_stack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> Any:
    warn("`row_stack` alias is deprecated. Use `np.vstack` directly.", DeprecationWarning)
    return vstack(tup, dtype=dtype, casting=casting)
