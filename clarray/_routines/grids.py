"""Coordinate grids, and samples on a logarithmic scale."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy

from .._array.classes import Array
from .._array.convert import as_array, as_arrays, device_dtype
from .._array.dispatch import implements
from .._array.elementwise import as_operands, choose, common_dtype
from .._array.make import cast, constant, copy_of, counting
from .._array.ufuncs import ufuncs
from .._meta.dtypes import BOOL, FLOAT64, INT64
from .._meta.layout import Shape, as_shape, dense
from .axes import line_shape
from .compaction import nonzero
from .creation import target_backend
from .joining import stack
from .ranges import linspace
from .shapes import broadcast_to, moveaxis, reshape

if TYPE_CHECKING:
    from .._runtime.backend import Backend


def positions(backend: "Backend", extent: int, axis: int, ndim: int, start: int = 0) -> Array:
    """The pending integers from `start` on, in `line_shape`."""
    strides = tuple(int(k == axis) for k in range(ndim))
    return counting(backend, line_shape(extent, axis, ndim), strides, start)


@implements
def meshgrid(
    *xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy"
) -> tuple[Array, ...]:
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


@implements
def indices(dimensions: Any, dtype: Any = int, sparse: bool = False) -> Any:
    shape, backend, dtype = as_shape(tuple(dimensions)), target_backend(None), device_dtype(dtype)
    if sparse:
        return tuple(cast(positions(backend, n, k, len(shape)), dtype) for k, n in enumerate(shape))
    if not shape:
        return constant(backend, dense(dtype, (0,)), 0)
    return stack(_coordinates(backend, shape, dtype))


@implements
def fromfunction(
    function: Callable[..., Any], shape: Any, *, dtype: Any = float, like: Any = None, **kwargs: Any
) -> Any:
    coordinates = _coordinates(target_backend(None, like), as_shape(tuple(shape)), dtype)
    return function(*coordinates, **kwargs)


@implements
def ix_(*args: Any) -> tuple[Array, ...]:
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


@implements
def logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: Any = 10.0,
    dtype: Any = None,
    axis: int = 0,
) -> Array:
    dtype = None if dtype is None else device_dtype(dtype)
    _, (start, stop, base) = as_operands([start, stop, base])
    exponents = linspace(start, stop, num, endpoint)
    if isinstance(base, Array):
        # The samples run along a first axis of their own, whichever operand has the most axes.
        missing = max(0, base.ndim + 1 - exponents.ndim)
        exponents = exponents[(slice(None),) + (None,) * missing]
    samples = ufuncs.power._array(base, exponents)
    samples = samples if dtype is None else cast(samples, dtype)
    return moveaxis(samples, 0, axis) if axis else samples


@implements
def geomspace(
    start: Any, stop: Any, num: int = 50, endpoint: bool = True, dtype: Any = None, axis: int = 0
) -> Array:
    num = operator.index(num)
    backend, ends = as_operands([start, stop])
    if any(bool(numpy.any(end == 0)) for end in ends):
        raise ValueError("Geometric sequence cannot include zero")
    ends = [end if isinstance(end, Array) else numpy.asarray(end)[()] for end in ends]
    working = common_dtype(*ends, 1.0, FLOAT64 if dtype is None else device_dtype(dtype))
    start, stop = (as_array(end, working, backend) for end in ends)

    # Turned so that it starts on the positive real axis, the sequence crosses no branch cut.
    direction = ufuncs.sign._array(start)
    first, last = (ufuncs.divide._array(end, direction) for end in (start, stop))
    samples = logspace(ufuncs.log10._array(first), ufuncs.log10._array(last), num, endpoint)
    index = positions(backend, num, 0, samples.ndim)
    if endpoint:
        samples = choose(index == num - 1, last, samples)
    samples = choose(index == 0, first, samples) * direction
    samples = samples if dtype is None else cast(samples, device_dtype(dtype))
    return moveaxis(samples, 0, axis) if axis else samples
