"""The bits and the bytes of elements."""

import operator
from typing import Any

from .._array.classes import Array, ndarray, scalar
from .._array.convert import as_array, check_writeable, copy_into, device_dtype
from .._array.make import cast, contiguous, copy_of, view_of
from .._meta.dtypes import BOOL, UINT8, UINT64, DType, real_dtype
from .._meta.layout import strided
from .common.axes import flat_or_along_1d
from .common.operands import same_kind
from .manipulation.kinds import view
from .manipulation.padding import pad
from .manipulation.shapes import broadcast_to, moveaxis

__all__ = ["packbits", "unpackbits"]

# Eight bits are handled at once, as the eight bytes of a word.
_LOWEST_BITS = 0x0101010101010101
# Byte k has bit k, or bit 7 - k.
_RISING_BITS, _FALLING_BITS = 0x8040201008040201, 0x0102040810204080


def _as_rows(a: Array, axis: int | None) -> tuple[Array, int]:
    """`a` with `axis` last, and where that axis belongs."""
    a, axis = flat_or_along_1d(a, axis)
    return moveaxis(a, axis, -1), axis


def _from_rows(rows: Array, axis: int, source: Array) -> Array:
    result = moveaxis(rows, -1, axis)
    return copy_of(result, order="F") if source.flags.fnc else contiguous(result)


def _is_big_first(bitorder: str) -> bool:
    if not isinstance(bitorder, str):
        raise TypeError(f"bitorder must be str, not {type(bitorder).__name__}")
    if not bitorder.startswith(("b", "l")):
        raise ValueError("'order' must be either 'little' or 'big'")
    return bitorder.startswith("b")


def _with_length(rows: Array, length: int) -> Array:
    """The rows, cut short or continued with zeros."""
    missing = length - rows.shape[-1]
    return pad(rows, {-1: (0, missing)}) if missing > 0 else rows[..., :length]


def packbits(a: Any, /, axis: int | None = None, bitorder: str = "big") -> Any:
    a, big_first = as_array(a), _is_big_first(bitorder)
    if a.dtype.kind not in "biu":
        raise TypeError("Expected an input array of integer or boolean data type")
    rows, axis = _as_rows(a, axis)
    bits = _with_length(copy_of(rows, BOOL, "C"), -(-rows.shape[-1] // 8) * 8)
    # The product has each byte's bit at a place of its own in the top byte.
    product = view(bits, UINT64) * (_RISING_BITS if big_first else _FALLING_BITS)
    return _from_rows(cast(product >> 56, UINT8), axis, a)


def unpackbits(
    a: Any, /, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> Any:
    a, big_first = as_array(a), _is_big_first(bitorder)
    if a.dtype != UINT8:
        raise TypeError("Expected an input array of unsigned byte data type")
    rows, axis = _as_rows(a, axis)
    length = 8 * rows.shape[-1]
    count = length if count is None else operator.index(count)
    if count < -length:
        raise ValueError("-count larger than number of elements")
    bits = view(_spread(rows, _FALLING_BITS if big_first else _RISING_BITS), UINT8)
    return _from_rows(_with_length(bits, count + length if count < 0 else count), axis, a)


def _spread(packed: Array, selectors: int) -> Array:
    """For each byte, a word whose bytes say whether it has the bits of `selectors`' bytes."""
    selected = (copy_of(packed, UINT64, "C") * _LOWEST_BITS) & selectors
    return ((selected + 0x7F * _LOWEST_BITS) >> 7) & _LOWEST_BITS


def _bytes_of(a: Array, unit: int) -> ndarray:
    """A view with two more axes: the pieces of `unit` bytes in an element, and their bytes."""
    layout = strided(UINT8, (*a.shape, a.itemsize // unit, unit), (*a.strides, unit, 1))
    raw = view_of(a, layout)
    raw._start *= a.itemsize
    return raw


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


def getfield(a: Array, dtype: Any, offset: int = 0) -> Array:
    dtype = device_dtype(dtype)
    return same_kind(view(_field_bytes(a, dtype, offset), dtype)[..., 0], a)


def setfield(a: Array, val: Any, /, dtype: Any, offset: int = 0) -> None:
    if isinstance(a, scalar):
        raise TypeError("Can't set fields in a non-void array scalar.")
    dtype = device_dtype(dtype)
    values = broadcast_to(as_array(val, dtype, a._storage.backend), a.shape)
    copy_into(_field_bytes(a, dtype, offset), _field_bytes(values, dtype, 0))
