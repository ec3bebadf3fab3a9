"""Coordinate grids."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..._array.classes import Array, ndarray
from ..._array.convert import as_arrays, device_dtype
from ..._array.make import cast, constant, copy_of, counting
from ..._meta.dtypes import BOOL, INT64
from ..._meta.layout import Shape, as_shape, dense
from ..common.axes import line_shape, positions
from ..common.operands import target_backend
from ..manipulation.joining import stack
from ..manipulation.shapes import broadcast_to, reshape
from ..sorting.searching import nonzero

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

__all__ = ["fromfunction", "indices", "ix_", "meshgrid"]


def meshgrid(
    *xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy"
) -> tuple[ndarray, ...]:
    if indexing not in ("xy", "ij"):
        raise ValueError("Valid values for `indexing` are 'xy' and 'ij'.")
    axes = list(range(len(xi)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    grids = [
        reshape(x, line_shape(x.size, axis, len(xi)))
        for x, axis in zip(as_arrays(*xi), axes, strict=True)
    ]
    if not sparse:
        shape = tuple(grids[axis].size for axis in axes)
        grids = [grid if grid.shape == shape else broadcast_to(grid, shape) for grid in grids]
    return tuple(copy_of(grid, order="C") if copy else grid for grid in grids)


def _coordinates(backend: "Backend", shape: Shape, dtype: Any) -> list[Array]:
    """For each axis, the pending array of that coordinate."""
    dtype, axes = device_dtype(dtype), range(len(shape))
    return [
        cast(counting(backend, shape, tuple(int(k == axis) for k in axes)), dtype) for axis in axes
    ]


def indices(dimensions: Any, dtype: Any = int, sparse: bool = False) -> Any:
    shape, backend, dtype = as_shape(tuple(dimensions)), target_backend(None), device_dtype(dtype)
    if sparse:
        return tuple(cast(positions(backend, n, k, len(shape)), dtype) for k, n in enumerate(shape))
    if not shape:
        return constant(backend, dense(dtype, (0,)), 0)
    return stack(_coordinates(backend, shape, dtype))


def fromfunction(
    function: Callable[..., Any], shape: Any, *, dtype: Any = float, like: Any = None, **kwargs: Any
) -> Any:
    coordinates = _coordinates(target_backend(None, like), as_shape(tuple(shape)), dtype)
    return function(*coordinates, **kwargs)


def ix_(*args: Any) -> tuple[ndarray, ...]:
    lines = []
    for axis, (given, line) in enumerate(zip(args, as_arrays(*args), strict=True)):
        if line.ndim != 1:
            raise ValueError("Cross index must be 1 dimensional")
        if line.dtype == BOOL:
            (line,) = nonzero(line)
        elif not line.size and not hasattr(given, "dtype"):
            line = cast(line, INT64)
        lines.append(reshape(line, line_shape(line.size, axis, len(args))))
    return tuple(lines)
