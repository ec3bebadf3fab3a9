"""The registry of routines, from which exports, methods and NumPy's protocols are served.

Names are NumPy's: "sum", "linalg.solve", "ndarray.sort", "ufunc.reduce". The decorators return
the function unchanged. Routines call each other in that form, so that `NeedsNumPy` reaches the
outermost call and scalars stay on the device; only what is registered is wrapped for users.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any, TypeVar, overload

import numpy

from .._meta.error_state import trapped_errors
from .._runtime.devices import backend_of
from .classes import Array
from .convert import HostData, NeedsNumPy, NoDevicePath, is_foreign
from .gateway import call_numpy
from .make import for_user
from .precision import any_device_lacks_float64, names_double, refuse_double
from .traps import ARITHMETIC, check_for_traps

Function = TypeVar("Function", bound=Callable[..., Any])

ROUTINES: dict[str, Callable[..., Any]] = {}

# NumPy's own work by nature: counted where arrays are copied for it, but never a fallback.
HOST_BY_NATURE = {
    *["save", "savez", "savez_compressed", "savetxt", "loadtxt", "genfromtxt"],
    *["fromfile", "fromstring", "fromregex", "fromiter", "nested_iters"],
    *["array2string", "array_repr", "array_str", "format_float_positional"],
    *["format_float_scientific", "binary_repr", "base_repr"],
    *["busday_count", "busday_offset", "is_busday", "datetime_as_string", "asmatrix"],
    *["info", "mintypecode"],
    *["ndarray.tofile", "ndarray.tobytes", "ndarray.dump", "ndarray.dumps"],
}
# These run the user's code, whose floating-point errors must still be raised.
_CALLING_BACK = {"apply_along_axis", "apply_over_axes", "fromfunction", "piecewise"}
# Their dtype describes the input, which any device can take.
_READING_BYTES = {"frombuffer"}


def numpy_function(name: str) -> Callable[..., Any]:
    owner, _, member = name.partition(".")
    if owner in ("ndarray", "ufunc"):
        # By attribute, since `self` may be a NumPy scalar.
        return lambda self, /, *args, **kwargs: getattr(self, member)(*args, **kwargs)
    function: Any = functools.reduce(getattr, name.split("."), numpy)
    return function


def register(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    dtype_at = None if name in _READING_BYTES else _position_of_dtype(function)

    @functools.wraps(function)
    def public(*args: Any, **kwargs: Any) -> Any:
        if dtype_at is not None and (len(args) > dtype_at or "dtype" in kwargs):
            _check_dtype(args[dtype_at] if len(args) > dtype_at else kwargs["dtype"], args, kwargs)
        try:
            if trapped_errors() and name not in _CALLING_BACK:
                return for_user(_with_traps(public.__name__, function, args, kwargs))
            return for_user(function(*args, **kwargs))
        except NeedsNumPy as signal:
            reason = type(signal)
        return call_numpy(name, numpy_function(name), args, kwargs, reason)

    _present_as(public, name)
    ROUTINES[name] = public
    if name.startswith("ndarray.") and not name.startswith("ndarray.__"):
        setattr(Array, public.__name__, public)
    return public


def _position_of_dtype(function: Callable[..., Any]) -> int | None:
    """Where `function` takes a dtype: beyond all positions if only by keyword."""
    code = getattr(function, "__code__", None)
    if code is None:
        return None
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    if "dtype" in names[: code.co_argcount]:
        return int(names.index("dtype"))
    return sys.maxsize if "dtype" in names or code.co_flags & inspect.CO_VARKEYWORDS else None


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


def _present_as(public: Any, name: str) -> None:
    """Name and document a function as users know it, which also lets it be pickled."""
    module, _, public.__name__ = name.rpartition(".")
    is_method = module in ("ndarray", "ufunc")
    public.__qualname__ = name if is_method else public.__name__
    public.__module__ = "clarray" if is_method or not module else f"clarray.{module}"
    if not public.__doc__:
        public.__doc__ = f"As `numpy.{name}`, on the device."


@overload
def implements(function: Function, /) -> Function: ...
@overload
def implements(*names: str) -> Callable[[Function], Function]: ...
def implements(*names: Any) -> Any:
    """Register a routine under its own name, or under `names`."""
    if callable(names[0]):
        return implements(names[0].__name__)(names[0])

    def decorate(function: Function) -> Function:
        for name in names:
            register(name, function)
        return function

    return decorate


def routine(name: str) -> Callable[..., Any]:
    """What a user's call of `name` runs: our routine, or else NumPy's through the gateway."""
    return ROUTINES.get(name) or fallback(name)


@functools.cache
def fallback(name: str) -> Callable[..., Any]:
    function = numpy_function(name)
    reason = HostData if name in HOST_BY_NATURE else NoDevicePath

    @functools.wraps(function)
    def public(*args: Any, **kwargs: Any) -> Any:
        return call_numpy(name, function, args, kwargs, reason)

    _present_as(public, name)
    return public
