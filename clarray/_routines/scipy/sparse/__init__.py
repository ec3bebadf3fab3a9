"""The device path of the products of `clarray.scipy.sparse.csr_array`."""

from typing import Any

import numpy

from ...._algorithms.sparse import Csr
from ...._array.classes import Array
from ...._array.convert import as_arrays
from ...._meta.dtypes import FLOAT16
from ..inputs import require


def product(data: Any, indices: Any, pointers: Any, columns: int, x: Any) -> Array:
    data, indices, pointers, x = as_arrays(data, indices, pointers, x)
    dtype = numpy.result_type(data.dtype, x.dtype)
    require(x.ndim in (1, 2) and len(x) == columns and dtype != FLOAT16)
    return Csr(data, indices, pointers).times(x, dtype)
