"""`emath`: functions whose result turns complex when a real argument leaves the real domain."""

from collections.abc import Callable
from typing import Any

from ..._array.classes import Array
from ..._array.convert import as_arrays, deliver
from ..._array.make import cast
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import COMPLEX64, COMPLEX128, FLOAT64
from ..common.operands import as_value, leave_host_scalars_to_numpy
from ..logic import truth

__all__ = ["arccos", "arcsin", "arctanh", "log", "log2", "log10", "logn", "power", "sqrt"]


def _is_negative(x: Array) -> Any:
    return x < 0


def _is_beyond_one(x: Array) -> Any:
    return abs(x) > 1


def _in_domain(x: Any, is_outside: Callable[[Array], Any]) -> Array:
    """`x`, as complex numbers if any of its values needs that."""
    x = as_value(x)
    if x.dtype.kind == "c" or not truth.any(is_outside(x)):
        return x
    return cast(x, COMPLEX64 if x.dtype.char in "fbBhH" else COMPLEX128)


def _extended(name: str, is_outside: Callable[[Array], Any]) -> Callable[[Any], Any]:
    def function(x: Any) -> Any:
        leave_host_scalars_to_numpy(x)
        return deliver(getattr(ufuncs, name)._array(_in_domain(x, is_outside)))

    return function


sqrt = _extended("sqrt", _is_negative)
log = _extended("log", _is_negative)
log2 = _extended("log2", _is_negative)
log10 = _extended("log10", _is_negative)
arccos = _extended("arccos", _is_beyond_one)
arcsin = _extended("arcsin", _is_beyond_one)
arctanh = _extended("arctanh", _is_beyond_one)


def logn(n: Any, x: Any) -> Any:
    leave_host_scalars_to_numpy(n, x)
    base, value = (ufuncs.log._array(_in_domain(a, _is_negative)) for a in as_arrays(n, x))
    return deliver(ufuncs.divide._array(value, base))


def power(x: Any, p: Any) -> Any:
    leave_host_scalars_to_numpy(x, p)
    x, p = as_arrays(x, p)
    if p.dtype.kind == "i" and truth.any(p < 0):
        p = cast(p, FLOAT64)
    return deliver(ufuncs.power._array(_in_domain(x, _is_negative), p))
