"""Sums of exponentials that do not overflow, with the arguments of `scipy.special`."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import numpy

from ..._array import costs
from ..._array.calls import Routine
from ..._array.classes import Array
from ..._array.complex_parts import complex_of, parts_of
from ..._array.convert import as_array, deliver
from ..._array.elementwise import as_operands, choose, common_dtype
from ..._array.make import cast, for_user
from ..._array.special import for_scipy, in_scipy
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import FLOAT16
from ..._meta.layout import Shape
from ..common.axes import axes_of
from ..manipulation.shapes import atleast_1d, broadcast_arrays, squeeze
from .extrema import max
from .sums import sum

Function = TypeVar("Function", bound=Callable[..., Any])


def _public(function: Function) -> Function:
    name = function.__name__

    def on_device(*args: Any, **kwargs: Any) -> Any:
        with numpy.errstate(all="ignore"):
            return for_user(function(*args, **kwargs))

    def on_host(*args: Any, **kwargs: Any) -> Any:
        return in_scipy(name)(*args, **kwargs)

    public = Routine(f"special.{name}", on_host, for_scipy(costs.SOFTMAX), on_device)
    functools.update_wrapper(public, function).__module__ = "clarray.special"
    return public  # type: ignore[return-value]


def _real(x: Array) -> Array:
    return parts_of(x)[0] if x.dtype.kind == "c" else x


def _finite_or_zero(x: Array) -> Array:
    return choose(ufuncs.isfinite._array(x), x, 0)


def _inexact(x: Any) -> Array:
    """`x` in the dtype of its exponential, so that differences of integers do not wrap."""
    x = as_array(x)
    return cast(x, numpy.promote_types(x.dtype, FLOAT16))


@_public
def softmax(x: Any, axis: Any = None) -> Any:
    """`exp(x) / sum(exp(x), axis)`, as `scipy.special.softmax`."""
    x = _inexact(x)
    top = max(x, axis, keepdims=True)
    # Computing the exponentials twice moves less memory than storing them.
    total = sum(ufuncs.exp._array(x - top), axis, keepdims=True)
    return deliver(ufuncs.exp._array(x - top) / total)


@_public
def log_softmax(x: Any, axis: Any = None) -> Any:
    """`log(softmax(x, axis))`, as `scipy.special.log_softmax`."""
    x = _inexact(x)
    shift = _finite_or_zero(max(x, axis, keepdims=True))
    total = sum(ufuncs.exp._array(x - shift), axis, keepdims=True)
    return deliver(ufuncs.subtract._array(x - shift, ufuncs.log._array(total)))


@_public
def logsumexp(
    a: Any, axis: Any = None, b: Any = None, keepdims: bool = False, return_sign: bool = False
) -> Any:
    """`log(sum(b * exp(a), axis))`, as `scipy.special.logsumexp`.

    With `return_sign`, the logarithm of the sum's size, and the sum's sign.
    """
    backend, operands = as_operands([a] if b is None else [a, b])
    dtype = common_dtype(*operands, 1.0)
    a, *weights = broadcast_arrays(*[atleast_1d(as_array(x, dtype, backend)) for x in operands])
    axes = axes_of(axis, a.ndim)
    shift, peak, rest = _shifted_sums(a, weights[0] if weights else None, axes)

    total, ratio = peak + rest, rest / peak
    size = shift + choose(
        abs(ratio) < 0.5,
        ufuncs.log(abs(peak)) + _real(ufuncs.log1p(ratio)),
        ufuncs.log(abs(total)),
    )
    if return_sign:
        results = [size, ufuncs.sign(total if a.size else total - 1)]  # SciPy's -1 for no terms
    elif dtype.kind == "c":
        results = [complex_of(size, ufuncs.arctan2(*parts_of(total)[::-1]), dtype)]
    else:
        results = [choose(total < 0, numpy.nan, size)]
    results = [deliver(x if keepdims else squeeze(x, axes)) for x in results]
    return tuple(results) if return_sign else results[0]


def _shifted_sums(a: Array, b: Array | None, axes: Shape) -> tuple[Array, Array, Array]:
    """A shift, and the sums of `b * exp(a - shift)` where `a` is largest and where it is not.

    Kept apart, the small terms are not lost in the rounding of the largest.
    """

    def exponents() -> Array:
        return a if b is None else choose(b == 0, -numpy.inf, a)

    def terms() -> Any:
        powers = ufuncs.exp(exponents() - shift)
        return powers if b is None else b * powers

    top = max(_real(exponents()), axes, keepdims=True, initial=-numpy.inf)
    shift = _finite_or_zero(top)
    peak = sum(choose(_real(exponents()) == top, terms(), 0), axes, keepdims=True)
    rest = sum(choose(_real(exponents()) == top, 0, terms()), axes, keepdims=True)
    return shift, peak, rest
