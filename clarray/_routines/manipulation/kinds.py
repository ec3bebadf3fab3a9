"""The same values in another dtype or layout, or on another device."""

import inspect
from typing import Any

import numpy

from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, check_cast, device_dtype
from ..._array.make import cast, copy_of, view_of
from ..._array.precision import held, refuse_double
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import DType
from ..._meta.layout import as_order, strided
from ..._meta.signals import HostData
from ..._runtime.devices import backend_of
from ..common.operands import moved, same_kind
from ..creation.from_data import array, asarray
from ..logic import truth
from ..math.complex_numbers import real

__all__ = ["asarray_chkfinite", "astype", "require"]

_REQUIREMENTS = {
    **dict.fromkeys(["C", "C_CONTIGUOUS", "CONTIGUOUS"], "C"),
    **dict.fromkeys(["F", "F_CONTIGUOUS", "FORTRAN"], "F"),
    **{
        key: name[0]
        for name in ("ALIGNED", "WRITEABLE", "OWNDATA", "ENSUREARRAY")
        for key in (name, name[0])
    },
}


def to_device(a: Array, /, *, device: Any, stream: Any = None) -> Array:
    if stream is not None:
        raise ValueError("The stream argument to to_device() is not supported")
    return same_kind(moved(a, backend_of(device)), a)


def ndarray_astype(
    a: Array,
    dtype: Any,
    order: str | None = "K",
    casting: Any = "unsafe",
    subok: bool = True,  # a device array is of no subclass
    copy: bool = True,
) -> Array:
    dtype, order = device_dtype(dtype), as_order(order)
    kept_as = held(a._storage.backend, dtype)
    if casting == "same_value":
        _check_values_survive(a, kept_as)
    else:
        check_cast(a.dtype, dtype, casting)
    has_order = order == "K" or a.flags["FORC" if order == "A" else order]
    if not copy and kept_as == a.dtype and has_order:
        return a
    return same_kind(copy_of(a, dtype, order), a)


def _check_values_survive(a: Array, dtype: DType) -> None:
    a = a[None]  # so that no result is a scalar
    converted = cast(a if dtype.kind in "cb" else real(a), dtype)
    kept = (converted == a) | (converted != converted) & (a != a)
    if a.dtype.kind in "iu" and dtype.kind in "fc":
        # That comparison rounded the integers too.
        whole = real(converted)
        kept = (
            kept
            & (cast(whole, a.dtype) == a)
            & (whole < numpy.float64(numpy.iinfo(a.dtype).max + 1))
        )
    elif a.dtype.kind in "fc" and dtype.kind in "iu":
        kept = kept & (real(a) < numpy.float64(numpy.iinfo(dtype).max + 1))
    if not kept.all():
        raise ValueError(f"could not cast 'same_value' {a.dtype} to {dtype}")


def astype(x: Any, dtype: Any, /, *, copy: bool = True, device: Any = None) -> Any:
    if not isinstance(x, (Array, numpy.ndarray, numpy.generic)):
        raise TypeError(f"Input should be a NumPy array or scalar. It is a {type(x)} instead.")
    if device is None:
        return ndarray_astype(as_array(x), dtype, copy=copy)
    x = as_array(x, backend=backend_of(device))
    # The cast is made on the device that can lose less.
    if x._storage.backend.has_float64:
        return to_device(ndarray_astype(x, dtype, copy=copy), device=device)
    return ndarray_astype(to_device(x, device=device), dtype, copy=copy)


def view(a: Array, dtype: Any = None, type: Any = None) -> Array:
    if inspect.isclass(dtype) and issubclass(dtype, (Array, numpy.ndarray)):
        dtype, type = None, dtype
    if type not in (None, ndarray):
        raise HostData
    refuse_double(a._storage.backend, dtype)
    dtype = a.dtype if dtype is None else held(a._storage.backend, device_dtype(dtype))
    layout, old, new = a._layout, a.itemsize, dtype.itemsize
    shape, strides = list(layout.shape), [stride * old for stride in layout.strides]
    if new != old:
        _check_resizable(a, new)
        shape[-1], strides[-1] = shape[-1] * old // new, new
    start = a._offset * old
    if start % new or any(s % new for n, s in zip(shape, strides, strict=True) if n > 1):
        raise HostData  # a kernel cannot address misaligned elements
    result = view_of(a, strided(dtype, tuple(shape), tuple(s // new for s in strides)))
    result._start = start // new
    return same_kind(result, a)


def _check_resizable(a: Array, itemsize: int) -> None:
    if not a.ndim:
        raise ValueError(
            "Changing the dtype of a 0d array is only supported if the itemsize is unchanged"
        )
    if a.size and a.shape[-1] != 1 and a._layout.strides[-1] != 1:
        raise ValueError(
            "To change to a dtype of a different size, the last axis must be contiguous"
        )
    if a.shape[-1] * a.itemsize % itemsize:
        raise ValueError(
            "When changing to a larger dtype, its size must be a divisor of the total size in "
            "bytes of the last axis of the array."
        )


def require(a: Any, dtype: Any = None, requirements: Any = None, *, like: Any = None) -> Any:
    wanted = {_REQUIREMENTS[name.upper()] for name in requirements or ()}
    if wanted >= {"C", "F"}:
        raise ValueError('Cannot specify both "C" and "F" order')
    order = next(iter(wanted & {"C", "F"}), "A")
    result = array(a, dtype, copy=None, order=order, subok="E" not in wanted, like=like)
    if all(result.flags[flag] for flag in wanted & {"A", "W", "O"}):
        return result
    return copy_of(result, order=order)


def asarray_chkfinite(a: Any, dtype: Any = None, order: str | None = None) -> Any:
    result = asarray(a, dtype, order)
    if result.dtype.kind in "fc" and not truth.all(ufuncs.isfinite._array(result)):
        raise ValueError("array must not contain infs or NaNs")
    return result
