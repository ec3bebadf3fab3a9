"""The Array API's forms of functions that NumPy has at its top level."""

from typing import Any

from ..._array.convert import as_arrays
from ..indexing import diagonals
from ..manipulation import shapes
from . import matmul as generalised
from . import products

__all__ = [
    "cross", "diagonal", "matmul", "matrix_transpose", "outer", "tensordot", "trace", "vecdot",
]  # fmt: skip


def matmul(x1: Any, x2: Any, /) -> Any:
    return generalised.matmul(x1, x2)


def vecdot(x1: Any, x2: Any, /, *, axis: int = -1) -> Any:
    return generalised.vecdot(x1, x2, axis=axis)


def tensordot(x1: Any, x2: Any, /, *, axes: Any = 2) -> Any:
    return products.tensordot(x1, x2, axes)


def outer(x1: Any, x2: Any, /) -> Any:
    a, b = as_arrays(x1, x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"outer takes two vectors, not arrays of {a.ndim} and {b.ndim} dimensions")
    return products.outer(a, b)


def cross(x1: Any, x2: Any, /, *, axis: int = -1) -> Any:
    a, b = as_arrays(x1, x2)
    if a.shape[axis] != 3 or b.shape[axis] != 3:
        raise ValueError(f"cross takes vectors of 3, not of {a.shape[axis]} and {b.shape[axis]}")
    return products.cross(a, b, axis=axis)


def trace(x: Any, /, *, offset: int = 0, dtype: Any = None) -> Any:
    return products.trace(x, offset, -2, -1, dtype)


def diagonal(x: Any, /, *, offset: int = 0) -> Any:
    return diagonals.diagonal(x, offset, -2, -1)


def matrix_transpose(x: Any, /) -> Any:
    return shapes.matrix_transpose(x)
