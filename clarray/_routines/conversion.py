"""Copies, casts, reinterpretation, and moving data between devices."""

import inspect
from typing import Any

import numpy

from .._array.classes import Array, ndarray, scalar
from .._array.convert import as_array, check_cast, check_writeable, copy_into, device_dtype
from .._array.dispatch import implements
from .._array.elementwise import as_mask, as_operands, choose, common_dtype
from .._array.make import array_or_scalar, cast, constant, copy_of, view_of
from .._array.precision import held, refuse_double
from .._array.wrapping import is_foreign
from .._meta.dtypes import DType, real_dtype
from .._meta.layout import as_order, dense_like, strided
from .._meta.signals import Foreign, HostData
from .._runtime.devices import backend_of
from .creation import moved
from .shapes import broadcast_to


def same_kind(result: Array, source: Array) -> Array:
    """A method of a scalar gives a scalar."""
    return array_or_scalar(result) if isinstance(source, scalar) else result


@implements("ndarray.to_device")
def to_device(a: Array, /, *, device: Any, stream: Any = None) -> Array:
    if stream is not None:
        raise ValueError("The stream argument to to_device() is not supported")
    return same_kind(moved(a, backend_of(device)), a)


@implements("ndarray.copy")
def _copy_method(a: Array, order: str | None = "C") -> Array:
    return same_kind(copy_of(a, order=as_order(order, "C")), a)


@implements("ndarray.astype")
def _astype_method(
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


@implements
def astype(x: Any, dtype: Any, /, *, copy: bool = True, device: Any = None) -> Array:
    if not isinstance(x, (Array, numpy.ndarray, numpy.generic)):
        raise TypeError(f"Input should be a NumPy array or scalar. It is a {type(x)} instead.")
    if device is None:
        return _astype_method(as_array(x), dtype, copy=copy)
    x = as_array(x, backend=backend_of(device))
    # The cast is made on the device that can lose less.
    if x._storage.backend.has_float64:
        return to_device(_astype_method(x, dtype, copy=copy), device=device)
    return _astype_method(to_device(x, device=device), dtype, copy=copy)


@implements("ndarray.view")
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


def _part(a: Array, index: int) -> Array:
    """The real (0) or the imaginary (1) part of a complex array, as a view."""
    dtype: DType = real_dtype(a.dtype)
    part = view_of(a, strided(dtype, a.shape, tuple(2 * s for s in a._layout.strides)))
    part._start = 2 * part._offset + index
    return same_kind(part, a)


@implements
def real(val: Any) -> Any:
    if isinstance(val, (int, float, complex, numpy.generic)):
        return val.real
    val = as_array(val)
    return _part(val, 0) if val.dtype.kind == "c" else val


@implements
def imag(val: Any) -> Any:
    if isinstance(val, (int, float, complex, numpy.generic)):
        return val.imag
    val = as_array(val)
    if val.dtype.kind == "c":
        return _part(val, 1)
    zeros = constant(val._storage.backend, dense_like(val._layout, val.dtype, "A"), 0)
    zeros._writeable = False
    return same_kind(zeros, val)


@implements("ndarray.item")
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


@implements("ndarray.fill")
def fill(a: Array, value: Any) -> None:
    if numpy.ndim(value):
        raise ValueError("setting an array element with a sequence.")
    copy_into(a, value)


@implements
def copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    if type(dst) is not ndarray or is_foreign(src):
        raise Foreign
    check_writeable(dst)
    backend, (_, source) = as_operands([dst, src])
    weak = source.__class__ in (int, float, complex)
    check_cast(common_dtype(dst, source) if weak else source.dtype, dst.dtype, casting)
    if not isinstance(source, Array):
        source = numpy.asarray(source, dst.dtype if weak else None).astype(dst.dtype)[()]
    if where is not True:
        source = cast(source, dst.dtype) if isinstance(source, Array) else source
        source = choose(broadcast_to(as_mask(where, backend), dst.shape), source, dst)
    copy_into(dst, source)
