"""NumPy's two special functions."""

import math
from typing import Any

import numpy

from ..._array.classes import ndarray
from ..._array.convert import as_array
from ..._array.elementwise import compute
from ..._array.make import array_or_scalar
from ..._meta.dtypes import FLOAT64
from ..._meta.operations import typed
from ..common.operands import as_value, leave_host_scalars_to_numpy

__all__ = ["i0", "sinc"]


def sinc(x: Any) -> Any:
    leave_host_scalars_to_numpy(x)
    x = as_value(x)
    dtype = numpy.result_type(x.dtype, math.pi)
    return array_or_scalar(compute(x._storage.backend, typed("_sinc", (dtype,), dtype), [x]))


def i0(x: Any) -> ndarray:
    x = as_array(x)
    if x.dtype.kind == "c":
        raise TypeError("i0 not supported for complex values")
    dtype = x.dtype if x.dtype.kind == "f" else FLOAT64
    return compute(x._storage.backend, typed("_i0", (dtype,), dtype), [x])
