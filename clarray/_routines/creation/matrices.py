"""Identities, triangles and Vandermonde matrices."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy

from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, copy_into, device_dtype
from ..._array.elementwise import choose
from ..._array.make import cast, constant, copy_of, counting
from ..._meta.dtypes import FLOAT64, INT64
from ..._meta.layout import Shape, as_order, as_shape, dense
from ..common.operands import target_backend
from ..manipulation.shapes import broadcast_to
from ..math.sums import cumprod

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

__all__ = ["eye", "identity", "tri", "tril", "triu", "vander"]


def _diagonal_numbers(backend: "Backend", shape: Shape) -> Array:
    """The pending matrix of column less row, which says on which diagonal an element lies."""
    return counting(backend, shape, (-1, 1))


def tri(N: int, M: int | None = None, k: int = 0, dtype: Any = float, *, like: Any = None) -> Any:
    shape = tuple(max(0, operator.index(n)) for n in (N, N if M is None else M))
    below = _diagonal_numbers(target_backend(None, like), shape) <= operator.index(k)
    return cast(below, device_dtype(dtype))


def _triangle(m: Any, keeps: Callable[[Array, int], Array], k: int) -> Array:
    m = as_array(m)
    if not m.ndim:
        raise TypeError("a triangle needs an array of at least one dimension")
    shape = m.shape[-2:] if m.ndim > 1 else m.shape * 2
    kept = keeps(_diagonal_numbers(m._storage.backend, shape), operator.index(k))
    return choose(kept, m, m.dtype.type(0), m.dtype)


def tril(m: Any, k: int = 0) -> Any:
    return _triangle(m, operator.le, k)


def triu(m: Any, k: int = 0) -> Any:
    return _triangle(m, operator.ge, k)


def vander(x: Any, N: int | None = None, increasing: bool = False) -> ndarray:
    x = as_array(x)
    if x.ndim != 1:
        raise ValueError("x must be a one-dimensional array or sequence.")
    shape = as_shape((x.size, x.size if N is None else N))
    matrix = constant(x._storage.backend, dense(numpy.promote_types(x.dtype, INT64), shape), 1)
    rising = (matrix if increasing else matrix[:, ::-1])[:, 1:]
    if rising.size:
        # Running products round as NumPy's do, which powers would not.
        factors = broadcast_to(cast(x, matrix.dtype)[:, None], rising.shape)
        copy_into(rising, cumprod(factors, 1))
    return matrix


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: Any = float,
    order: str = "C",
    *,
    device: Any = None,
    like: Any = None,
) -> ndarray:
    dtype = FLOAT64 if dtype is None else device_dtype(dtype)
    shape = as_shape((N, N if M is None else M))
    on_diagonal = counting(target_backend(device, like), shape, (-1, 1)) == operator.index(k)
    return copy_of(on_diagonal, dtype, as_order(order, "C", "CF"))


def identity(n: int, dtype: Any = None, *, like: Any = None) -> ndarray:
    return eye(n, dtype=dtype, like=like)
