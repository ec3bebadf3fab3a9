"""Checking the matrices that SciPy would give to LAPACK."""

from typing import Any

import numpy

from ...._array.classes import Array
from ...._array.convert import as_arrays
from ...._array.make import cast, copy_of, counting
from ...._array.work import is_array
from ...._meta.dtypes import FLOAT64
from ...math import extrema, sums
from ..inputs import are_finite, require


def operands(*values: Any, check_finite: Any) -> list[Array]:
    """In their common dtype. What narrow integers become depends on the function and release."""
    arrays = as_arrays(*values)
    require(all(x.size and (x.dtype.char in "fdFD" or x.itemsize >= 4) for x in arrays))
    require(not check_finite or are_finite(*arrays))
    dtype = numpy.result_type(*(x.dtype if x.dtype.kind in "fc" else FLOAT64 for x in arrays))
    return [cast(x, dtype) for x in arrays]


def require_intact(value: Any, may_overwrite: Any, in_any_order: bool = False) -> None:
    """LAPACK works in an array of Fortran order if it may, and a program can rely on that."""
    if may_overwrite and is_array(value) and value.dtype.char in "fdFD":
        require(not (value.flags.f_contiguous or (in_any_order and value.flags.c_contiguous)))


def require_square(a: Array, stacked: bool = False) -> None:
    require((a.ndim == 2 or (stacked and a.ndim > 2)) and a.shape[-1] == a.shape[-2])


def above_diagonal(a: Array) -> Array:
    """For each element of the matrices, by how much."""
    return counting(a._storage.backend, a.shape[-2:], (-1, 1))


def one_norms(a: Array) -> Any:
    return extrema.max(sums.sum(abs(a), -2), -1)


def in_fortran_order(a: Array) -> Array:
    """As LAPACK leaves a result."""
    return a if a._layout.f_contiguous else copy_of(a, order="F")
