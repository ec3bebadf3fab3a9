"""Whether any element is true, or all are."""

from typing import Any

from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import BOOL
from ..ufunc_methods.reduce import reduce

__all__ = ["all", "any"]


def any(
    a: Any, axis: Any = None, out: Any = None, keepdims: Any = False, *, where: Any = True
) -> Any:
    return reduce(ufuncs.logical_or, a, axis, BOOL, out, keepdims, where=where)


def all(
    a: Any, axis: Any = None, out: Any = None, keepdims: Any = False, *, where: Any = True
) -> Any:
    return reduce(ufuncs.logical_and, a, axis, BOOL, out, keepdims, where=where)
