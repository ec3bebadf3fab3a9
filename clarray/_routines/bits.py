"""The bits and the bytes of elements."""

import functools
import operator
from typing import Any

from numpy.lib.array_utils import normalize_axis_index

from .._array.classes import Array, ndarray, scalar
from .._array.convert import as_array, check_writeable, copy_into, device_dtype
from .._array.dispatch import implements
from .._array.make import cast, contiguous, copy_of, view_of
from .._meta.dtypes import BOOL, UINT8, DType, real_dtype
from .._meta.layout import strided
from .conversion import same_kind, view
from .differences import section
from .grids import positions
from .joining import along
from .padding import pad
from .shapes import atleast_1d, broadcast_to, expand_dims, ravel, reshape


def _with_axis(a: Array, axis: int | None) -> tuple[Array, int]:
    a = ravel(a) if axis is None else atleast_1d(a)
    return a, normalize_axis_index(axis or 0, a.ndim)


def _is_big_first(bitorder: str) -> bool:
    if not isinstance(bitorder, str):
        raise TypeError(f"bitorder must be str, not {type(bitorder).__name__}")
    if not bitorder.startswith(("b", "l")):
        raise ValueError("'order' must be either 'little' or 'big'")
    return bitorder.startswith("b")


def _with_length(a: Array, axis: int, length: int) -> Array:
    """`a`, cut short or continued with zeros along `axis`."""
    missing = length - a.shape[axis]
    return pad(a, {axis: (0, missing)}) if missing > 0 else section(a, axis, 0, length)


@implements
def packbits(a: Any, /, axis: int | None = None, bitorder: str = "big") -> Array:
    a, shifts = as_array(a), range(8)[:: -1 if _is_big_first(bitorder) else 1]
    if a.dtype.kind not in "biu":
        raise TypeError("Expected an input array of integer or boolean data type")
    a, axis = _with_axis(a, axis)
    a = _with_length(a, axis, -(-a.shape[axis] // 8) * 8)
    bits = (
        cast(cast(a[along(axis, slice(k, None, 8))], BOOL), UINT8) << shift
        for k, shift in enumerate(shifts)
    )
    return functools.reduce(operator.or_, bits)


@implements
def unpackbits(
    a: Any, /, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> Array:
    a, big_first = as_array(a), _is_big_first(bitorder)
    if a.dtype != UINT8:
        raise TypeError("Expected an input array of unsigned byte data type")
    a, axis = _with_axis(a, axis)
    length = 8 * a.shape[axis]
    count = length if count is None else operator.index(count)
    if count < -length:
        raise ValueError("-count larger than number of elements")
    place = positions(a._storage.backend, 8, axis + 1, a.ndim + 1)
    shifted = expand_dims(a, axis + 1) >> cast(7 - place if big_first else place, UINT8)
    bits = reshape(shifted & 1, (*a.shape[:axis], length, *a.shape[axis + 1 :]))
    return contiguous(_with_length(bits, axis, count + length if count < 0 else count))


def _bytes_of(a: Array, unit: int) -> ndarray:
    """A view with two more axes: the pieces of `unit` bytes in an element, and their bytes."""
    layout = strided(UINT8, (*a.shape, a.itemsize // unit, unit), (*a.strides, unit, 1))
    raw = view_of(a, layout)
    raw._offset *= a.itemsize
    return raw


@implements("ndarray.byteswap")
def byteswap(a: Array, inplace: bool = False) -> Array:
    if inplace:
        if isinstance(a, scalar):
            raise ValueError("cannot byteswap a scalar in-place")
        check_writeable(a, "array to be byte-swapped")
    unit = real_dtype(a.dtype).itemsize
    result = a if inplace else copy_of(a, order="A")
    copy_into(_bytes_of(result, unit), _bytes_of(a, unit)[..., ::-1])
    return same_kind(result, a)


def _field_bytes(a: Array, dtype: DType, offset: int) -> ndarray:
    offset = operator.index(offset)
    if dtype.itemsize > a.itemsize:
        raise ValueError("new type is larger than original type")
    if offset < 0:
        raise ValueError("offset is negative")
    if offset + dtype.itemsize > a.itemsize:
        raise ValueError("new type plus offset is larger than original type")
    field: ndarray = _bytes_of(a, a.itemsize)[..., 0, offset : offset + dtype.itemsize]
    return field


@implements("ndarray.getfield")
def getfield(a: Array, dtype: Any, offset: int = 0) -> Array:
    dtype = device_dtype(dtype)
    return same_kind(view(_field_bytes(a, dtype, offset), dtype)[..., 0], a)


@implements("ndarray.setfield")
def setfield(a: Array, val: Any, /, dtype: Any, offset: int = 0) -> None:
    if isinstance(a, scalar):
        raise TypeError("Can't set fields in a non-void array scalar.")
    dtype = device_dtype(dtype)
    values = broadcast_to(as_array(val, dtype, a._storage.backend), a.shape)
    copy_into(_field_bytes(a, dtype, offset), _field_bytes(values, dtype, 0))
