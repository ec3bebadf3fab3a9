"""Norms of vectors and matrices."""

import math
import operator
from typing import Any

from numpy.lib.array_utils import normalize_axis_index

from ..._array.classes import Array
from ..._array.complex_parts import squared_magnitude
from ..._array.convert import as_array, deliver
from ..._array.make import cast
from ..._array.standard import NO_VALUE
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import FLOAT64, real_dtype
from ..._meta.layout import Shape
from ..common.axes import axes_of
from ..manipulation.shapes import moveaxis, reshape
from ..math import extrema, sums
from .decompositions import svdvals

__all__ = ["matrix_norm", "norm", "vector_norm"]


def _total(x: Array, axes: Shape) -> Array:
    return sums.sum(x, axes, keepdims=True)


def _largest(x: Array, axes: Shape) -> Array:
    return extrema.max(x, axes, keepdims=True, initial=NO_VALUE if x.size else 0)


def _smallest(x: Array, axes: Shape) -> Array:
    return extrema.min(x, axes, keepdims=True)


def _of_vectors(x: Array, axes: Shape, order: Any) -> Array:
    if isinstance(order, str):
        raise ValueError(f"Invalid norm order '{order}' for vectors")
    order = 2 if order is None else float(order)
    if order == 2:
        return ufuncs.sqrt(_total(squared_magnitude(x), axes))
    if order == 0:
        return _total(cast(x != 0, real_dtype(x.dtype)), axes)
    if math.isinf(order):
        return (_largest if order > 0 else _smallest)(abs(x), axes)
    return _total(abs(x) ** order, axes) ** (1 / order)


def _of_matrices(x: Array, axes: Shape, order: Any) -> Array:
    if axes[0] == axes[1]:
        raise ValueError("Duplicate axes given.")
    if order in (None, "fro", "f"):
        return _of_vectors(x, axes, 2)
    if order not in ("nuc", 1, -1, 2, -2, math.inf, -math.inf):
        raise ValueError("Invalid norm order for matrices.")
    combine = _total if order == "nuc" else _largest if order > 0 else _smallest
    if order in ("nuc", 2, -2):
        values = svdvals(moveaxis(x, axes, (-2, -1)))
        return combine(values, (-1,))
    summed, compared = axes if abs(order) == 1 else axes[::-1]
    return combine(_total(abs(x), (summed,)), (compared,))


def _measured(x: Array, axes: Shape, measure: Any, order: Any, keepdims: bool) -> Any:
    shape = [1 if k in axes else n for k, n in enumerate(x.shape) if keepdims or k not in axes]
    x = cast(x, x.dtype if x.dtype.kind in "fc" else FLOAT64)
    # An axis keeps every step an array, where a scalar might go to the host.
    return deliver(reshape(measure(x if x.ndim else x[None], axes, order), shape))


def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = as_array(x)
    if axis is None:
        axes = tuple(range(x.ndim))
    else:
        listed = axis if isinstance(axis, tuple) else (operator.index(axis),)
        axes = tuple(normalize_axis_index(k, x.ndim) for k in listed)
    if len(axes) not in (1, 2) and not (axis is None and ord is None):
        raise ValueError("Improper number of dimensions to norm.")
    return _measured(x, axes, _of_matrices if len(axes) == 2 else _of_vectors, ord, keepdims)


def vector_norm(x: Any, /, *, axis: Any = None, keepdims: bool = False, ord: Any = 2) -> Any:
    x = as_array(x)
    return _measured(x, axes_of(axis, x.ndim), _of_vectors, ord, keepdims)


def matrix_norm(x: Any, /, *, keepdims: bool = False, ord: Any = "fro") -> Any:
    return norm(x, ord, (-2, -1), keepdims)
