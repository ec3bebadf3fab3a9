"""Taking complex arrays apart, and putting them together."""

from typing import Any

from .._meta.dtypes import DType, real_dtype
from .._meta.layout import strided
from .._meta.operations import typed
from .classes import Array
from .elementwise import as_operands, compute
from .make import view_of
from .ufuncs import ufuncs


def conjugated(a: Array) -> Array:
    return ufuncs.conjugate(a, out=...) if a.dtype.kind == "c" else a


def squared_magnitude(a: Array) -> Array:
    if a.dtype.kind != "c":
        return ufuncs.square._array(a)
    real, imag = parts_of(a)
    return ufuncs.add._array(squared_magnitude(real), squared_magnitude(imag))


def complex_of(real: Any, imag: Any, dtype: DType) -> Array:
    """The complex array with these parts; `real + 1j * imag` would turn infinities into NaN."""
    backend, operands = as_operands([real, imag])
    return compute(backend, typed("_complex", (real_dtype(dtype),) * 2, dtype), operands)


def parts_of(z: Array) -> tuple[Array, Array]:
    """The real and imaginary parts as values, which fuse with `z` where views of it cannot."""
    operations = (typed(name, (z.dtype,), real_dtype(z.dtype)) for name in ("_real", "_imag"))
    real, imag = (compute(z._storage.backend, operation, [z]) for operation in operations)
    return real, imag


def part_view(z: Array, index: int) -> Array:
    """The real (0) or the imaginary (1) part, as a view."""
    part = view_of(
        z, strided(real_dtype(z.dtype), z.shape, tuple(2 * s for s in z._layout.strides))
    )
    part._start = 2 * part._offset + index
    return part
