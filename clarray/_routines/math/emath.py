"""`emath`: functions whose result turns complex when a real argument leaves the real domain."""

from collections.abc import Callable
from typing import Any

from ..._array.classes import Array
from ..._array.convert import as_arrays, deliver
from ..._array.dispatch import implements, register
from ..._array.make import cast
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import COMPLEX64, COMPLEX128, FLOAT64
from ..common.operands import as_value, leave_host_scalars_to_numpy
from ..logic import truth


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


for _name in ("sqrt", "log", "log2", "log10"):
    register(f"lib.scimath.{_name}", _extended(_name, _is_negative))
for _name in ("arccos", "arcsin", "arctanh"):
    register(f"lib.scimath.{_name}", _extended(_name, _is_beyond_one))


@implements("lib.scimath.logn")
def logn(n: Any, x: Any) -> Any:
    leave_host_scalars_to_numpy(n, x)
    base, value = (ufuncs.log._array(_in_domain(a, _is_negative)) for a in as_arrays(n, x))
    return deliver(ufuncs.divide._array(value, base))


@implements("lib.scimath.power")
def power(x: Any, p: Any) -> Any:
    leave_host_scalars_to_numpy(x, p)
    x, p = as_arrays(x, p)
    if p.dtype.kind == "i" and truth.any(p < 0):
        p = cast(p, FLOAT64)
    return deliver(ufuncs.power._array(_in_domain(x, _is_negative), p))
