"""What NumPy's dispatch, the Array API and `pickle` need of an array beyond its members."""

from typing import Any

import numpy

from .._engine.storage import View
from .._meta.signals import HostData
from .._runtime.devices import current_device
from .functions import routine
from .gateway import call_numpy
from .wrapping import is_foreign, new_array, new_scalar

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
PICKLE_FORMAT = 1
_MIRRORED = ("numpy", "numpy.linalg", "numpy.fft", "numpy.lib.stride_tricks", "numpy.lib.scimath")


def is_other_duck_array(kind: type) -> bool:
    return not (issubclass(kind, (View, numpy.ndarray)) or hasattr(kind, "__pandas_priority__"))


def wraps_arrays(other: Any) -> bool:
    """Whether `other` handles an operator itself and can hold our arrays, as Dask does."""
    if getattr(other, "__array_ufunc__", False) is None:
        return True
    is_duck = is_other_duck_array(type(other))
    return is_duck and is_foreign(other) and hasattr(other, "__array_ufunc__")


def dispatched(array: View, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
    """`__array_function__`."""
    if any(map(is_other_duck_array, types)):
        return NotImplemented
    name = f"{function.__module__}.{function.__name__}".removeprefix("numpy.")
    # With like=, the array is not among the arguments and is there to name the device.
    with array._storage.device:
        if function.__module__ in _MIRRORED:
            return routine(name)(*args, **kwargs)
        # Text, records and series: the submodules that remain NumPy's own.
        return call_numpy(name, function, args, kwargs, HostData)


def _unpickle(version: int, host: Any) -> Any:
    """Pickles name this function as `clarray._unpickle`, so that name and format 1 stay for ever.

    Format 1 holds NumPy's array or scalar. Its home becomes the current device.
    """
    if version != PICKLE_FORMAT:
        raise ValueError(f"this pickle has format {version}: it needs a newer clarray")
    if isinstance(host, numpy.generic):
        return new_scalar(host, current_device())
    return new_array(host.copy("K"), current_device())


_unpickle.__module__ = "clarray"
