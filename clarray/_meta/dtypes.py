"""The dtypes that live on a device, and their OpenCL C types."""

import struct
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy

DType = numpy.dtype[Any]

BOOL = numpy.dtype("bool")
UINT8 = numpy.dtype("uint8")
INT32 = numpy.dtype("int32")
INT64 = numpy.dtype("int64")
UINT64 = numpy.dtype("uint64")
FLOAT16 = numpy.dtype("float16")
FLOAT32 = numpy.dtype("float32")
FLOAT64 = numpy.dtype("float64")
COMPLEX64 = numpy.dtype("complex64")
COMPLEX128 = numpy.dtype("complex128")

# The type that holds a value in a kernel. A bool is 0 or 1. A float16 is a float that is rounded
# after every step, as in NumPy, and lies in memory as a ushort.
C_TYPES: dict[DType, str] = {
    BOOL: "uchar",
    numpy.dtype("int8"): "char",
    numpy.dtype("int16"): "short",
    INT32: "int",
    INT64: "long",
    UINT8: "uchar",
    numpy.dtype("uint16"): "ushort",
    numpy.dtype("uint32"): "uint",
    UINT64: "ulong",
    FLOAT16: "float",
    FLOAT32: "float",
    FLOAT64: "double",
    COMPLEX64: "cfloat",
    COMPLEX128: "cdouble",
}
DEVICE_DTYPES = tuple(C_TYPES)
# What stands in for each dtype that not every device has.
SINGLE_OF: dict[DType, DType] = {FLOAT64: FLOAT32, COMPLEX128: COMPLEX64}
PACKING_ERRORS = (struct.error, OverflowError, TypeError)


def on_device(dtype: DType) -> bool:
    """Whether arrays of this dtype live on a device. Byte-swapped ones stay on the host."""
    return dtype in C_TYPES


def memory_type(dtype: DType) -> str:
    return "ushort" if dtype == FLOAT16 else C_TYPES[dtype]


def real_dtype(dtype: DType) -> DType:
    """The dtype of the real part."""
    return numpy.dtype(f"f{dtype.itemsize // 2}") if dtype.kind == "c" else dtype


def same_size_dtype(dtype: DType) -> DType:
    """One dtype for each size, so that kernels which only move elements need fewer builds."""
    return dtype if dtype.itemsize == 16 else numpy.dtype(f"i{dtype.itemsize}")


def scalar_bytes(value: Any, dtype: DType) -> bytes:
    """A scalar as a kernel receives it: in its value type, padded to at least eight bytes."""
    if value.__class__ is float or value.__class__ is int:
        try:
            return scalar_packer(dtype)(value)
        except PACKING_ERRORS:
            pass
    return _converted_by_numpy(value, dtype)


@cache
def scalar_packer(dtype: DType) -> Callable[[Any], bytes]:
    """A quicker `scalar_bytes`, which raises one of PACKING_ERRORS for an unusual value."""
    if dtype.kind == "c" or dtype == FLOAT16:
        return lambda value: _converted_by_numpy(value, dtype)
    code = {"i8": "q", "u8": "Q", "i4": "i", "u4": "I"}.get(dtype.str[1:], dtype.char)
    return struct.Struct(f"={code}{8 - dtype.itemsize}x").pack


def _converted_by_numpy(value: Any, dtype: DType) -> bytes:
    typed = numpy.asarray(value, dtype)
    return (typed.astype(FLOAT32) if dtype == FLOAT16 else typed).tobytes().ljust(8, b"\0")
