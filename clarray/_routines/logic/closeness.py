"""Whether arrays are equal, or nearly so."""

from typing import Any

import numpy

from ..._array.classes import Array
from ..._array.convert import as_arrays
from ..._array.elementwise import as_operands, common_dtype
from ..._array.make import cast
from ..._array.ufuncs import ufuncs
from ..._array.wrapping import is_foreign
from ..._meta.signals import HostData
from ..._runtime.profiling import warn
from ..common.operands import as_value, leave_host_scalars_to_numpy
from . import truth

__all__ = ["allclose", "array_equal", "array_equiv", "isclose"]


def isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> Any:
    leave_host_scalars_to_numpy(a, b, rtol, atol)
    _, operands = as_operands([a, b, rtol, atol])
    if not any(isinstance(x, Array) for x in operands):
        raise HostData
    a, b, rtol, atol = (as_value(x) if isinstance(x, Array) else x for x in operands)
    if not all(isinstance(x, Array) or numpy.isfinite(float(abs(x))) for x in (rtol, atol)):
        _report_tolerances(rtol, atol)
    # As a float, the most negative integer has a magnitude and a difference cannot wrap.
    b = cast(b, common_dtype(b, 1.0)) if isinstance(b, Array) else b * 1.0 if _is_whole(b) else b
    close = (abs(a - b) <= atol + rtol * abs(b)) & ufuncs.isfinite(b) | (a == b)
    return close | (a != a) & (b != b) if equal_nan else close


def _is_whole(value: Any) -> bool:
    return isinstance(value, (int, numpy.integer, numpy.bool_))


def _report_tolerances(rtol: Any, atol: Any) -> None:
    if numpy.geterr()["invalid"] != "ignore":
        warn(f"One of rtol or atol is not valid, atol: {atol}, rtol: {rtol}")


def allclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> bool:
    return bool(truth.all(isclose(a, b, rtol, atol, equal_nan)))


def _pair(first: Any, second: Any) -> list[Array] | None:
    """Both on the device, or None if one is no array at all, as a ragged list is not."""
    leave_host_scalars_to_numpy(first, second)
    if isinstance(first, Array) and isinstance(second, Array):
        return as_arrays(first, second)
    try:
        # NumPy compares plain arrays here, whatever their class.
        return as_arrays(*[numpy.asarray(x) if is_foreign(x) else x for x in (first, second)])
    except ValueError:
        return None


def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    pair = _pair(a1, a2)
    if pair is None or pair[0].shape != pair[1].shape:
        return False
    a, b = pair
    return bool(truth.all((a == b) | (a != a) & (b != b) if equal_nan else a == b))


def array_equiv(a1: Any, a2: Any) -> bool:
    pair = _pair(a1, a2)
    if pair is None:
        return False
    extents = zip(*[x.shape[::-1] for x in pair], strict=False)
    return all(m == n or 1 in (m, n) for m, n in extents) and bool(truth.all(pair[0] == pair[1]))
