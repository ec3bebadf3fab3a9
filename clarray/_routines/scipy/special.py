"""The device paths of `scipy.special` that are no ufuncs."""

from typing import Any

from ..._array.convert import as_array
from ..math import exponential_sums
from .inputs import require


def _floats(value: Any) -> Any:
    """SciPy's differences of integers wrap, and its sums of float16 overflow."""
    array = as_array(value)
    require(array.dtype.char in "fd" and array.size)
    return array


def softmax(x: Any, axis: Any = None) -> Any:
    return exponential_sums.softmax(_floats(x), axis)


def log_softmax(x: Any, axis: Any = None) -> Any:
    return exponential_sums.log_softmax(_floats(x), axis)


def logsumexp(
    a: Any, axis: Any = None, b: Any = None, keepdims: bool = False, return_sign: bool = False
) -> Any:
    return exponential_sums.logsumexp(_floats(a), axis, b, keepdims, return_sign)
