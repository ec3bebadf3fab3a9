"""`dot` and the other products of two arrays, and `trace`."""

import operator
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from ..._algorithms.contraction import contracted, sum_of_products
from ..._array.classes import Array, ndarray
from ..._array.complex_parts import conjugated
from ..._array.convert import as_array, as_arrays, backend_for, check_out, deliver
from ..._array.make import cast, contiguous
from ..._array.reshaping import permuted
from ..._array.ufuncs import ufuncs
from ..._meta.layout import Shape, as_integers, shape_text
from ..indexing.diagonals import diagonal
from ..manipulation.joining import concatenate
from ..manipulation.shapes import moveaxis, ravel, reshape
from ..math import sums
from .matmul import contract

__all__ = ["cross", "dot", "inner", "kron", "outer", "tensordot", "trace", "vdot"]


def _summed_over(a: Array, a_axes: Shape, b: Array, b_axes: Shape) -> Array:
    """The tensor product, summed over pairs of axes of equal length."""
    dtype = numpy.result_type(a.dtype, b.dtype)
    a_rest = [k for k in range(a.ndim) if k not in a_axes]
    b_rest = [k for k in range(b.ndim) if k not in b_axes]
    a, b = permuted(a, (*a_rest, *a_axes)), permuted(b, (*b_rest, *b_axes))
    if not a_rest and not b_rest:
        return sum_of_products(a, b, tuple(range(a.ndim)), dtype)
    return contracted(a, b, 0, len(a_axes), dtype)


def _dot_along(a: Array, b: Array, b_axis: int) -> Array:
    if not a.ndim or not b.ndim:
        return ufuncs.multiply._array(a, b)
    if a.shape[-1] != b.shape[b_axis]:
        raise ValueError(
            f"shapes {shape_text(a.shape)} and {shape_text(b.shape)} not aligned: "
            f"{a.shape[-1]} (dim {a.ndim - 1}) != {b.shape[b_axis]} (dim {b_axis})"
        )
    if a.ndim <= 2 and b.ndim <= 2 and b_axis == 0:
        return contract(a, b, numpy.result_type(a.dtype, b.dtype), a.ndim == 2, b.ndim == 2)
    return _summed_over(a, (a.ndim - 1,), b, (b_axis,))


def dot(a: Any, b: Any, out: Any = None) -> Any:
    a, b = as_arrays(a, b)
    if out is not None:
        check_out(out)
        backend_for(a, out)
    c = _dot_along(a, b, max(0, b.ndim - 2))
    if out is not None and (out.dtype != c.dtype or not out.flags.c_contiguous):
        raise ValueError(
            "output array is not acceptable (must have the right datatype, number of dimensions, "
            "and be a C-Array)"
        )
    return deliver(c, out)


def inner(a: Any, b: Any, /) -> Any:
    a, b = as_arrays(a, b)
    return deliver(_dot_along(a, b, b.ndim - 1))


def vdot(a: Any, b: Any, /) -> Any:
    a, b = as_arrays(a, b)
    dtype = numpy.result_type(a.dtype, b.dtype)
    b = reshape(b, a.shape)
    return deliver(sum_of_products(conjugated(cast(a, dtype)), b, tuple(range(a.ndim)), dtype))


def outer(a: Any, b: Any, out: Any = None) -> Any:
    a, b = as_arrays(a, b)
    return ufuncs.multiply(ravel(a)[:, None], ravel(b)[None, :], out=out)


def tensordot(a: Any, b: Any, axes: Any = 2) -> Any:
    a, b = as_arrays(a, b)
    if numpy.iterable(axes):
        a_axes, b_axes = map(as_integers, axes)
    else:
        count = operator.index(axes)
        a_axes, b_axes = tuple(range(-count, 0)), tuple(range(count))
    a_axes, b_axes = normalize_axis_tuple(a_axes, a.ndim), normalize_axis_tuple(b_axes, b.ndim)
    if [a.shape[k] for k in a_axes] != [b.shape[k] for k in b_axes]:
        raise ValueError("shape-mismatch for sum")
    return _summed_over(a, a_axes, b, b_axes)


def trace(
    a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Any = None
) -> Any:
    return sums.sum(diagonal(as_array(a), offset, axis1, axis2), -1, dtype, out)


def cross(
    a: Any, b: Any, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None
) -> ndarray:
    a, b = as_arrays(a, b)
    if axis is not None:
        axisa = axisb = axisc = axis
    if not a.ndim or not b.ndim:
        raise ValueError("At least one array has zero dimension")
    dtype = numpy.result_type(a.dtype, b.dtype)
    a, b = moveaxis(cast(a, dtype), axisa, -1), moveaxis(cast(b, dtype), axisb, -1)
    lengths = a.shape[-1], b.shape[-1]
    if lengths != (3, 3):
        # Whether vectors of two are deprecated or refused depends on NumPy's version.
        numpy.cross(numpy.broadcast_to(0, lengths[0]), numpy.broadcast_to(0, lengths[1]))

    def component(i: int, j: int) -> Any:
        """`a[i] * b[j] - a[j] * b[i]`, without the terms that a vector of two lacks."""
        plus, minus = (
            a[..., p : p + 1] * b[..., q : q + 1] if p < lengths[0] and q < lengths[1] else None
            for p, q in ((i, j), (j, i))
        )
        return plus if minus is None else -minus if plus is None else plus - minus

    if lengths == (2, 2):
        return component(0, 1)[..., 0]
    c = concatenate([component(1, 2), component(2, 0), component(0, 1)], -1)
    return moveaxis(contiguous(c), -1, axisc)


def kron(a: Any, b: Any) -> Any:
    a, b = as_arrays(a, b)
    if not a.ndim or not b.ndim:
        return deliver(ufuncs.multiply._array(a, b))
    ndim = max(a.ndim, b.ndim)
    blocks, block = ((1,) * (ndim - x.ndim) + x.shape for x in (a, b))
    products = ufuncs.multiply._apply(
        reshape(a, [extent for n in blocks for extent in (n, 1)]),
        reshape(b, [extent for n in block for extent in (1, n)]),
        order="C",
    )
    return reshape(products, [m * n for m, n in zip(blocks, block, strict=True)])
