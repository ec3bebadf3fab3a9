"""`dot` and the other products that come down to a matrix product."""

import math
import operator
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from .._array.classes import Array
from .._array.convert import as_arrays, backend_for, check_out, deliver
from .._array.dispatch import implements
from .._array.make import cast
from .._array.ufuncs import ufuncs
from .._meta.layout import Shape, as_integers, shape_text
from .gemm import matrix_product
from .matmul import conjugated, contract, sum_of_products
from .shapes import ravel, reshape, transpose


def _summed_over(a: Array, a_axes: Shape, b: Array, b_axes: Shape) -> Array:
    """The tensor product, summed over pairs of axes of equal length."""
    dtype = numpy.result_type(a.dtype, b.dtype)
    a_rest = [k for k in range(a.ndim) if k not in a_axes]
    b_rest = [k for k in range(b.ndim) if k not in b_axes]
    shape = [a.shape[k] for k in a_rest] + [b.shape[k] for k in b_rest]
    a, b = transpose(a, [*a_rest, *a_axes]), transpose(b, [*b_axes, *b_rest])
    if not shape:
        return sum_of_products(a, b, tuple(range(a.ndim)), dtype)
    rows, columns = math.prod(shape[: len(a_rest)]), math.prod(shape[len(a_rest) :])
    terms = math.prod(b.shape[: len(b_axes)])
    c = matrix_product(reshape(a, (rows, terms)), reshape(b, (terms, columns)), dtype)
    return reshape(c, shape)


def _dot_along(a: Array, b: Array, b_axis: int) -> Array:
    if not a.ndim or not b.ndim:
        return ufuncs.multiply(a, b, out=...)
    if a.shape[-1] != b.shape[b_axis]:
        raise ValueError(
            f"shapes {shape_text(a.shape)} and {shape_text(b.shape)} not aligned: "
            f"{a.shape[-1]} (dim {a.ndim - 1}) != {b.shape[b_axis]} (dim {b_axis})"
        )
    if a.ndim <= 2 and b.ndim <= 2 and b_axis == 0:
        return contract(a, b, numpy.result_type(a.dtype, b.dtype), a.ndim == 2, b.ndim == 2)
    return _summed_over(a, (a.ndim - 1,), b, (b_axis,))


@implements("dot", "ndarray.dot")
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


@implements
def inner(a: Any, b: Any, /) -> Any:
    a, b = as_arrays(a, b)
    return deliver(_dot_along(a, b, b.ndim - 1))


@implements
def vdot(a: Any, b: Any, /) -> Any:
    a, b = as_arrays(a, b)
    dtype = numpy.result_type(a.dtype, b.dtype)
    b = reshape(b, a.shape)
    return deliver(sum_of_products(conjugated(cast(a, dtype)), b, tuple(range(a.ndim)), dtype))


@implements
def outer(a: Any, b: Any, out: Any = None) -> Any:
    a, b = as_arrays(a, b)
    return ufuncs.multiply(ravel(a)[:, None], ravel(b)[None, :], out=out)


@implements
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
