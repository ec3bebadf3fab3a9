"""Triangles, diagonals and other matrices of a given structure."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy

from .._array.classes import Array, ndarray
from .._array.convert import as_array, as_arrays, check_writeable, copy_into, deliver, device_dtype
from .._array.dispatch import implements
from .._array.elementwise import choose
from .._array.make import cast, constant, counting, view_of
from .._array.ufuncs import ufuncs
from .._meta.dtypes import INT64
from .._meta.layout import Shape, as_shape, dense, strided
from .._meta.signals import Foreign
from .compaction import nonzero
from .creation import ones, target_backend
from .scans import cumprod
from .shapes import broadcast_to, diagonal, ravel, reshape, viewable
from .taking import cycled

if TYPE_CHECKING:
    from .._runtime.backend import Backend


def _diagonal_numbers(backend: "Backend", shape: Shape) -> Array:
    """The pending matrix of column less row, which says on which diagonal an element lies."""
    return counting(backend, shape, (-1, 1))


@implements
def tri(N: int, M: int | None = None, k: int = 0, dtype: Any = float, *, like: Any = None) -> Array:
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


@implements
def tril(m: Any, k: int = 0) -> Array:
    return _triangle(m, operator.le, k)


@implements
def triu(m: Any, k: int = 0) -> Array:
    return _triangle(m, operator.ge, k)


@implements
def tril_indices(n: int, k: int = 0, m: int | None = None) -> Any:
    return nonzero(tri(n, m, k, bool))


@implements
def triu_indices(n: int, k: int = 0, m: int | None = None) -> Any:
    return nonzero(~tri(n, m, operator.index(k) - 1, bool))


def _indices_from(arr: Any, indices: Callable[..., Any], k: int) -> Any:
    if arr.ndim != 2:
        raise ValueError("input array must be 2-d")
    with target_backend(None, arr if isinstance(arr, Array) else None).device:
        return indices(arr.shape[0], k, arr.shape[1])


@implements
def tril_indices_from(arr: Any, k: int = 0) -> Any:
    return _indices_from(arr, tril_indices, k)


@implements
def triu_indices_from(arr: Any, k: int = 0) -> Any:
    return _indices_from(arr, triu_indices, k)


@implements
def mask_indices(n: int, mask_func: Callable[..., Any], k: Any = 0) -> Any:
    return nonzero(mask_func(ones((n, n), int), k) != 0)


@implements
def diag(v: Any, k: int = 0) -> Array:
    if numpy.ndim(v) == 2:
        return diagonal(viewable(v), k)
    v, k = as_array(v), operator.index(k)
    if v.ndim != 1:
        raise ValueError("Input must be 1- or 2-d.")
    side = v.size + abs(k)
    matrix = constant(v._storage.backend, dense(v.dtype, (side, side)), 0)
    copy_into(_main_diagonal(matrix[max(0, -k) :, max(0, k) :]), v)
    return matrix


@implements
def diagflat(v: Any, k: int = 0) -> Array:
    return diag(ravel(as_array(v)), k)


def _main_diagonal(a: Array) -> ndarray:
    """The writable view of the elements whose indices are all equal."""
    return view_of(a, strided(a.dtype, (min(a.shape),), (sum(a._layout.strides),)))


def _check_cube(a: Any) -> None:
    if a.ndim < 2:
        raise ValueError("array must be at least 2-d")
    if len(set(a.shape)) > 1:
        raise ValueError("All dimensions of input must be of equal length")


@implements
def fill_diagonal(a: Any, val: Any, wrap: bool = False) -> None:
    if not isinstance(a, Array):
        raise Foreign
    if a.ndim != 2:
        _check_cube(a)
    check_writeable(a)
    values: Array = ravel(as_array(val, a.dtype, a._storage.backend))
    if not values.size or not a.size:
        return
    # A tall matrix that wraps starts a new diagonal after each square and one empty row.
    period = a.shape[1] + 1
    starts = range(0, a.shape[0], period) if wrap else [0]
    diagonals = [_main_diagonal(a[start:]) for start in starts]
    values = cycled(values, sum(map(len, diagonals)))
    for number, target in enumerate(diagonals):
        copy_into(target, values[number * (period - 1) :][: len(target)])


@implements
def diag_indices(n: int, ndim: int = 2) -> tuple[Array, ...]:
    return (counting(target_backend(None), (max(0, operator.index(n)),), (1,)),) * ndim


@implements
def diag_indices_from(arr: Any) -> tuple[Array, ...]:
    _check_cube(arr)
    backend = target_backend(None, arr if isinstance(arr, Array) else None)
    return (counting(backend, arr.shape[:1], (1,)),) * arr.ndim


@implements
def vander(x: Any, N: int | None = None, increasing: bool = False) -> Array:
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


@implements
def kron(a: Any, b: Any) -> Any:
    a, b = as_arrays(a, b)
    if not a.ndim or not b.ndim:
        return deliver(ufuncs.multiply._array(a, b))
    ndim = max(a.ndim, b.ndim)
    blocks, block = ((1,) * (ndim - x.ndim) + x.shape for x in (a, b))
    products = ufuncs.multiply._apply(
        reshape(a, [extent for n in blocks for extent in (n, 1)]),
        reshape(b, [extent for n in block for extent in (1, n)]),
        order="C",
    )
    return reshape(products, [m * n for m, n in zip(blocks, block, strict=True)])
