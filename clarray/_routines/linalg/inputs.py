"""Checking the matrices that a routine is given, and bringing them to its kernels' form."""

import math

import numpy
from numpy.linalg import LinAlgError

from ..._array.classes import Array
from ..._array.make import cast
from ..._array.precision import held
from ..._meta.dtypes import FLOAT16, FLOAT64, DType
from ..._meta.layout import Shape
from ..manipulation.shapes import broadcast_to, reshape


def check_one_matrix(a: Array) -> None:
    if a.ndim != 2:
        raise LinAlgError(f"{a.ndim}-dimensional array given. Array must be two-dimensional")


def check_matrices(a: Array) -> None:
    if a.ndim < 2:
        raise LinAlgError(
            f"{a.ndim}-dimensional array given. Array must be at least two-dimensional"
        )


def check_square(a: Array) -> None:
    check_matrices(a)
    if a.shape[-1] != a.shape[-2]:
        raise LinAlgError("Last 2 dimensions of the array must be square")


def result_dtype(*arrays: Array) -> DType:
    if any(x.dtype == FLOAT16 for x in arrays):
        raise TypeError("array type float16 is unsupported in linalg")
    dtype = numpy.result_type(*[x.dtype if x.dtype.kind in "fc" else FLOAT64 for x in arrays])
    return held(arrays[0]._storage.backend, dtype)


def working_dtype(a: Array, dtype: DType) -> DType:
    """NumPy factors in double precision whatever the input, and so does a device that can."""
    return numpy.promote_types(dtype, FLOAT64) if a._storage.backend.has_float64 else dtype


def flat_stack(a: Array, stack: Shape, dtype: DType) -> Array:
    """The matrices of `a`, broadcast to `stack`, along one axis."""
    a, matrix = cast(a, dtype), a.shape[-2:]
    if a.shape[:-2] != stack:
        a = broadcast_to(a, stack + matrix)
    return reshape(a, (math.prod(stack), *matrix))
