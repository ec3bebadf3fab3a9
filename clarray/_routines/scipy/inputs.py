"""What the device paths of several of SciPy's modules do with their arguments."""

from typing import Any

import numpy

from ..._array.classes import Array
from ..._array.convert import as_array
from ..._array.make import cast
from ..._array.reshaping import along
from ..._array.ufuncs import ufuncs
from ..._array.wrapping import is_foreign, new_array
from ..._engine.transfer import download
from ..._meta.dtypes import FLOAT16, FLOAT32, FLOAT64
from ..._meta.signals import Foreign, HostData
from ..logic import truth


def require(condition: Any) -> None:
    """Otherwise the call is SciPy's, which has an error, a warning or a special answer for it."""
    if not condition:
        raise HostData


def inexact(value: Any) -> Array:
    """In the precision in which SciPy transforms it."""
    array = as_array(value)
    if array.dtype.kind not in "fc":
        return cast(array, FLOAT64)
    return cast(array, FLOAT32) if array.dtype == FLOAT16 else array


def on_host(value: Any) -> numpy.ndarray:
    """The values of a filter, a window or another small argument, which must not be written."""
    if isinstance(value, Array):
        return numpy.asarray(value._host_view() if value._storage.is_on_host else download(value))
    if is_foreign(value):
        raise Foreign
    return numpy.asarray(value)


def are_finite(*arrays: Array) -> bool:
    """With one wait for all of them."""
    verdicts = [truth.all(ufuncs.isfinite(x)) for x in arrays if x.dtype.kind in "fc"]
    return bool(sum(verdicts) == len(verdicts))


def cut(x: Array, axis: int, *bounds: int | None) -> Array:
    """A slice of one axis, which is counted from the front."""
    return x[along(axis, slice(*bounds))]


def beside(array: Array, host: numpy.ndarray) -> Array:
    """A small result that the host has made, as one of our arrays."""
    return new_array(host, array._storage.device)
