"""Floating-point errors under `errstate(...="raise")`.

A device keeps no error flags. So the result is searched for values that an error could have left,
and if there is one, NumPy repeats the call and raises, or not, as it sees fit.
"""

from collections.abc import Sequence
from typing import Any

import numpy

from .._meta.error_state import trapped_errors
from .._meta.signals import HostData
from .classes import Array

# The routines other than ufuncs in which NumPy looks for errors, and that can be repeated.
ARITHMETIC = {
    *["sum", "prod", "mean", "var", "std", "average", "cumsum", "cumprod", "reduce", "accumulate"],
    *["cumulative_sum", "cumulative_prod", "reduceat", "outer", "matmul", "vecdot", "matvec"],
    *["vecmat", "dot", "diff", "round", "around", "astype", "nansum", "nanprod", "norm"],
}
_INTEGER_DIVISIONS = {"floor_divide", "remainder", "fmod", "divmod", "reciprocal"}


def check_for_traps(name: str, result: Any, inputs: Sequence[Any], elementwise: bool) -> None:
    """Raises HostData if computing `result` from `inputs` may have met a trapped error."""
    errors = trapped_errors()
    with numpy.errstate(all="ignore"):
        for value in result if isinstance(result, tuple) else (result,):
            if isinstance(value, Array) and _is_suspect(name, value, inputs, elementwise, errors):
                raise HostData


def _is_suspect(
    name: str, result: Array, inputs: Sequence[Any], elementwise: bool, errors: frozenset[str]
) -> bool:
    # NumPy's ufuncs, called on device arrays, run on the device.
    value: Any = result
    if result.dtype.kind not in "fc":
        if name in _INTEGER_DIVISIONS:
            return bool(numpy.any((inputs[-1] == 0) | (inputs[-1] == -1)))
        source = inputs[0] if name == "astype" and isinstance(inputs[0], Array) else result
        if source.dtype.kind != "f" or result.dtype.kind == "b":
            return False
        return bool(numpy.any(~(abs(source - value) < 1)))
    suspect = ~numpy.isfinite(value)
    if elementwise and result.dtype.kind == "f":
        for operand in inputs:
            if isinstance(operand, Array):
                suspect = suspect & (operand == operand)  # a NaN passes through quietly
    if "under" in errors:
        suspect = suspect | (abs(value) < numpy.finfo(result.dtype).tiny)
    return bool(numpy.any(suspect))
