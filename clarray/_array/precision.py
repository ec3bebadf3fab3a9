"""Devices without float64, where it is the host's work, or else gives way to single precision.

Routines work out dtypes as NumPy does, and whatever makes an array or records an operation checks
them with the functions here. So a routine needs `held` only for a dtype that it gives to a kernel
of its own or compares with an array's. Under `CLARRAY_FLOAT64=narrow`, a dtype that the user has
named is refused.
"""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy

from .._meta.dtypes import SINGLE_OF, DType
from .._meta.operations import Operation, typed
from .._meta.settings import settings
from .._meta.signals import HostData
from .._runtime.devices import Device, devices
from .._runtime.profiling import warn

if TYPE_CHECKING:
    from .._runtime.backend import Backend

_warned: set[Device] = set()


def held(backend: "Backend", dtype: DType) -> DType:
    """The dtype in which the device holds values of `dtype`. Raises HostData if in none."""
    if backend.has_float64 or dtype not in SINGLE_OF:
        return dtype
    if not settings.narrows_float64:
        say_float64_is_on_host(backend)
        raise HostData
    if backend.device not in _warned:
        message = (
            f"{backend.device.name} has no float64, so float32 takes its place, and complex64 "
            "that of complex128: such values keep about 7 digits"
        )
        warn(message, UserWarning)
        # Only now, so that a filter that makes the warning an error stops every narrowing.
        _warned.add(backend.device)
    return SINGLE_OF[dtype]


def say_float64_is_on_host(backend: "Backend") -> None:
    if backend.device not in _warned:
        _warned.add(backend.device)
        message = (
            f"{backend.device.name} has no float64, so NumPy does such work on the host. "
            "CLARRAY_FLOAT64=narrow runs it on the device in float32, trading precision for speed"
        )
        warn(message, UserWarning)


def has_kept_float64_on_host() -> bool:
    return bool(_warned) and not settings.narrows_float64


def held_operation(backend: "Backend", operation: Operation) -> Operation:
    inputs = tuple([held(backend, dtype) for dtype in operation.inputs])
    narrowed = typed(operation.name, inputs, held(backend, operation.output))
    if narrowed is not operation and not narrowed.has_form():  # a user's function
        raise TypeError(f"{backend.device.name} does not support float64, which {operation} needs")
    return narrowed


@cache
def any_device_lacks_float64() -> bool:
    return not all(device._handle.double_fp_config for device in devices())


def names_double(dtype: Any) -> bool:
    """Whether a `dtype=` argument insists on double precision.

    Python's `float` and `complex` do not: they ask for the device's default.
    """
    if dtype is None or dtype is float or dtype is complex:
        return False
    try:
        return numpy.dtype(dtype) in SINGLE_OF
    except (TypeError, ValueError):
        return False  # whoever takes the argument says what is wrong with it


def refuse_double(backend: "Backend", *dtypes: Any) -> None:
    """Raises if the device cannot give what one of these `dtype=` arguments insists on."""
    if backend.has_float64:
        return
    for dtype in map(numpy.dtype, filter(names_double, dtypes)):
        if not settings.narrows_float64:
            held(backend, dtype)
        raise TypeError(
            f"{backend.device.name} does not support {dtype}: ask for {SINGLE_OF[dtype]}, or for "
            f"Python's {'float' if dtype.kind == 'f' else 'complex'}, which means the device's best"
        )


def refuse_double_loop(backend: "Backend", dtype: Any, signature: Any) -> None:
    """`refuse_double` for the `dtype=` and `signature=` of a ufunc."""
    if isinstance(signature, str):
        signature = tuple(signature.replace("->", ""))
    refuse_double(backend, dtype, *(signature if isinstance(signature, tuple) else ()))
