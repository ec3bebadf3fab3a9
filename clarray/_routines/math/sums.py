"""Sums and products, whole and running."""

from typing import Any

from ..._array.classes import Array
from ..._array.convert import as_array
from ..._array.standard import NO_VALUE
from ..._array.ufuncs import ufuncs
from ..common.axes import flat_or_along_1d
from ..manipulation.shapes import atleast_1d
from ..ufunc_methods.accumulate import accumulated
from ..ufunc_methods.reduce import reduce

__all__ = ["cumprod", "cumsum", "cumulative_prod", "cumulative_sum", "prod", "sum"]


def sum(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    return reduce(ufuncs.add, a, axis, dtype, out, keepdims, initial, where)


def prod(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Any:
    return reduce(ufuncs.multiply, a, axis, dtype, out, keepdims, initial, where)


def cumsum(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> Any:
    return accumulated(ufuncs.add, *flat_or_along_1d(a, axis), dtype, out)


def cumprod(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> Any:
    return accumulated(ufuncs.multiply, *flat_or_along_1d(a, axis), dtype, out)


def _with_named_axis(x: Any, axis: int | None) -> tuple[Array, int]:
    x = atleast_1d(as_array(x))
    if axis is None and x.ndim > 1:
        raise ValueError(
            "For arrays which have more than one dimension ``axis`` argument is required."
        )
    return x, 0 if axis is None else axis


def cumulative_sum(
    x: Any,
    /,
    *,
    axis: int | None = None,
    dtype: Any = None,
    out: Any = None,
    include_initial: bool = False,
) -> Any:
    return accumulated(ufuncs.add, *_with_named_axis(x, axis), dtype, out, include_initial)


def cumulative_prod(
    x: Any,
    /,
    *,
    axis: int | None = None,
    dtype: Any = None,
    out: Any = None,
    include_initial: bool = False,
) -> Any:
    return accumulated(ufuncs.multiply, *_with_named_axis(x, axis), dtype, out, include_initial)
