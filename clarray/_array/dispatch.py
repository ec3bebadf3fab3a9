"""What a user's call passes through on its way into a routine, and out.

Routines call each other as plain functions, so that `NeedsNumPy` reaches the outermost call and
scalars stay on the device.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

import numpy

from .._meta.error_state import trapped_errors
from .._meta.signals import HostData
from .._runtime.devices import backend_of
from .classes import Array
from .make import for_user
from .precision import any_device_lacks_float64, names_double, refuse_double
from .traps import ARITHMETIC, check_for_traps
from .wrapping import is_foreign

# These run the user's code, whose floating-point errors must still be raised.
_CALLING_BACK = {"apply_along_axis", "apply_over_axes", "fromfunction", "piecewise"}


def for_users(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    positional, short_name = inspect.getfullargspec(function).args, name.rpartition(".")[2]
    dtype_at = positional.index("dtype") if "dtype" in positional else sys.maxsize

    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        if len(args) > dtype_at or "dtype" in kwargs:
            _check_dtype(args[dtype_at] if len(args) > dtype_at else kwargs["dtype"], args, kwargs)
        if trapped_errors() and name not in _CALLING_BACK:
            return for_user(_with_traps(short_name, function, args, kwargs))
        return for_user(function(*args, **kwargs))

    return checked


def _check_dtype(dtype: Any, args: Any, kwargs: Any) -> None:
    """Only here is it known that the user named a dtype, rather than a routine."""
    if not (names_double(dtype) and any_device_lacks_float64()):
        return
    values = [*args, *kwargs.values()]
    values += [x[0] for x in values if isinstance(x, (list, tuple)) and x]
    if not any(map(is_foreign, values)):  # such a call is NumPy's
        beside = next((x.device for x in values if isinstance(x, Array)), None)
        device = kwargs.get("device")
        refuse_double(backend_of(beside if device is None else device), dtype)


def _with_traps(name: str, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    """A routine's own steps raise no floating-point error: only its result can."""
    is_arithmetic = name in ARITHMETIC
    if is_arithmetic and kwargs.get("out") is not None:
        raise HostData
    with numpy.errstate(all="ignore"):
        result = function(*args, **kwargs)
    if is_arithmetic and not any(result is arg for arg in args):
        check_for_traps(name, result, args, elementwise=False)
    return result
