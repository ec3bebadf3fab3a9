"""`sum`, `max`, `argmax` and the other plain reductions."""

import builtins
import functools
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from .._array.convert import as_array, check_out, deliver, device_dtype
from .._array.dispatch import implements
from .._array.make import array_or_scalar, cast, constant, contiguous
from .._array.ufuncs import DeviceUfunc, ufuncs
from .._meta.dtypes import BOOL, INT32, INT64, DType
from .._meta.layout import dense
from .._meta.reducers import Reducer
from .reducing import (
    NO_VALUE,
    axes_of,
    loop_dtype,
    plain_reducer,
    reduced,
    run_reducer,
    takes_one_kernel,
    with_axes_kept,
)


@implements("ufunc.reduce")
def reduce(
    function: DeviceUfunc,
    array: Any,
    axis: Any = 0,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    if function._original.nin != 2 or function._original.nout != 1:
        raise ValueError("reduce only supported for binary functions returning a single value")
    a = as_array(array)
    if dtype is None and out is None and initial is NO_VALUE and where is True:
        reducer = plain_reducer(function, a._layout.dtype, a._storage.backend.has_float64)
        axes = axes_of(axis, a._layout.ndim)
        if reducer is not None and takes_one_kernel(a, axes):
            return array_or_scalar(with_axes_kept(run_reducer(a, axes, reducer), axes, keepdims))
    out = out[0] if isinstance(out, tuple) else out
    as_arrays_too = out is Ellipsis
    if out is not None and not as_arrays_too:
        check_out(out)
    requested = None if dtype is None else device_dtype(dtype)
    dtype = loop_dtype(function, a.dtype, requested, getattr(out, "dtype", None))
    axes = axes_of(axis, a.ndim)
    result = reduced(function, a, axes, dtype, initial, True if where is NO_VALUE else where)
    result = with_axes_kept(result, axes, keepdims)
    return result if as_arrays_too else deliver(result, out)


@implements("sum", "ndarray.sum")
def sum(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    return reduce(ufuncs.add, a, axis, dtype, out, keepdims, initial, where)


@implements("prod", "ndarray.prod")
def prod(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    return reduce(ufuncs.multiply, a, axis, dtype, out, keepdims, initial, where)


@implements("max", "amax", "ndarray.max")
def max(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    return reduce(ufuncs.maximum, a, axis, None, out, keepdims, initial, where)


@implements("min", "amin", "ndarray.min")
def min(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    return reduce(ufuncs.minimum, a, axis, None, out, keepdims, initial, where)


@implements("any", "ndarray.any")
def any(
    a: Any, axis: Any = None, out: Any = None, keepdims: Any = False, *, where: Any = True
) -> Any:
    return reduce(ufuncs.logical_or, a, axis, BOOL, out, keepdims, where=where)


@implements("all", "ndarray.all")
def all(
    a: Any, axis: Any = None, out: Any = None, keepdims: Any = False, *, where: Any = True
) -> Any:
    return reduce(ufuncs.logical_and, a, axis, BOOL, out, keepdims, where=where)


@implements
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


@implements("argmax", "ndarray.argmax")
def argmax(a: Any, axis: int | None = None, out: Any = None, *, keepdims: Any = False) -> Any:
    return _position_of("argmax", "_above", a, axis, out, keepdims)


@implements("argmin", "ndarray.argmin")
def argmin(a: Any, axis: int | None = None, out: Any = None, *, keepdims: Any = False) -> Any:
    return _position_of("argmin", "_below", a, axis, out, keepdims)
