"""What every reduction shares: its dtypes and start, and the choice of how it runs."""

import functools
from typing import Any

from .._array.classes import Array
from .._array.convert import as_array, device_dtype
from .._array.elementwise import as_mask, choose, compute
from .._array.make import cast, constant, copy_of, laid_out, view_of, wrap
from .._array.precision import held
from .._array.reshaping import along, broadcast, reshaped
from .._array.standard import NO_VALUE
from .._array.ufuncs import DeviceUfunc, refuse_negative_powers
from .._engine.reduce import reduce
from .._engine.rules.reshapes import merged_axes, pending_copy
from .._engine.thresholds import thresholds
from .._meta.dtypes import BOOL, COMPLEX64, COMPLEX128, FLOAT16, FLOAT32, FLOAT64, DType
from .._meta.layout import (
    Layout,
    Shape,
    broadcast_strides,
    common_order,
    dense,
    iteration_order,
    reduced_layout,
    strided,
)
from .._meta.operations import TABLE, typed
from .._meta.reducers import Reducer
from .._meta.signals import NoDevicePath
from .join import joined


def run_reducer(a: Array, axes: Shape, reducer: Reducer) -> Array:
    """One kernel's reduction of an array that is not empty."""
    copy = pending_copy(a)
    runs = copy and not reducer.ordered and merged_axes(copy.layout.shape, a._layout)
    if not copy or not runs or max(map(len, runs)) < 2:
        return wrap(reduce(a, axes, reducer, iteration_order(a._present_layout())))
    shape = tuple([extent for axis, extent in enumerate(a.shape) if axis not in axes])
    a, axes = view_of(a, copy.layout), tuple([k for axis in axes for k in runs[axis]])
    result = wrap(reduce(a, axes, reducer, tuple(range(a.ndim))))
    return result if result.shape == shape else copy_of(reshaped(result, shape))


@functools.lru_cache(maxsize=1024)
def plain_reducer(function: DeviceUfunc, source: DType, has_float64: bool) -> Reducer | None:
    """The reducer for a call without options, if it takes the elements as they are."""
    dtype = loop_dtype(function, source, None, None)
    reducer, is_ordered, _ = _reducer(function, dtype, has_float64)
    return None if is_ordered or dtype not in (source, reducer.accumulator) else reducer


def takes_one_kernel(a: Array, axes: Shape) -> bool:
    return bool(a._present_layout().size) and not (
        a._storage.present_node().args and _has_tiny_axis(a, axes)
    )


@functools.lru_cache(maxsize=1024)
def loop_dtype(
    function: DeviceUfunc, source: DType, dtype: DType | None, out: DType | None
) -> DType:
    """The dtype in which NumPy reduces or accumulates, or NumPy's error."""
    loop = function._original.resolve_dtypes(
        (out, source, None), signature=(dtype, None, None), casting="unsafe", reduction=True
    )
    if function.__name__.startswith("logical_"):
        return BOOL
    if function.__name__ not in TABLE or len(set(loop)) > 1:
        raise NoDevicePath
    return device_dtype(loop[0])


def _accumulator(name: str, dtype: DType, has_float64: bool) -> DType:
    """Sums are kept in a wider type, which makes them more accurate than NumPy's pairwise ones."""
    if name == "add" and has_float64 and dtype in (FLOAT32, COMPLEX64):
        return FLOAT64 if dtype == FLOAT32 else COMPLEX128
    return FLOAT32 if dtype == FLOAT16 and name in ("add", "multiply") else dtype


@functools.lru_cache(maxsize=256)
def _reducer(function: DeviceUfunc, dtype: DType, has_float64: bool) -> tuple[Reducer, bool, bool]:
    """The reducer, whether it is ordered, and whether NumPy gives it an identity."""
    name = function.__name__
    compensated = name == "add" and not has_float64 and dtype in (FLOAT32, COMPLEX64)
    reducer = Reducer(name, _accumulator(name, dtype, has_float64), dtype, compensated)
    return reducer, reducer.ordered, function.identity is not None


def reduced(
    function: DeviceUfunc,
    a: Array,
    axes: Shape,
    dtype: DType,
    initial: Any = NO_VALUE,
    where: Any = True,
) -> Array:
    """The reduction in `dtype`, as an array without the `axes`."""
    name, backend = function.__name__, a._storage.backend
    if not backend.has_float64:
        dtype = held(backend, dtype)
    reducer, is_ordered, has_identity = _reducer(function, dtype, backend.has_float64)
    if is_ordered and len(axes) > 1:
        raise ValueError(
            f"reduction operation '{name}' is not reorderable, so at most one axis may be specified"
        )
    has_start = initial is not None and (initial is not NO_VALUE or has_identity)
    start = _start(initial, dtype, backend) if initial is not NO_VALUE and has_start else None
    operands = [a._layout]
    if reducer.accumulator != dtype:
        a = cast(a, dtype)
    if where is not True:
        if not has_start:
            raise ValueError(
                f"reduction operation '{name}' does not have an identity, so to use a where mask "
                "one has to specify 'initial'"
            )
        if is_ordered:
            raise NoDevicePath
        mask = broadcast(as_mask(where, backend), a.shape)
        operands.append(mask._layout)
        a = choose(mask, cast(a, dtype), dtype.type(reducer.neutral), dtype)

    if not a._layout.size:
        shape = tuple(extent for axis, extent in enumerate(a.shape) if axis not in axes)
        if not has_start and any(a.shape[axis] == 0 for axis in axes):
            raise ValueError(f"zero-size array to reduction operation {name} which has no identity")
        if start is not None:
            return copy_of(broadcast(start, shape), order="C")
        return constant(backend, dense(dtype, shape), 0 if is_ordered else reducer.neutral)
    if is_ordered:
        result, start = _reduced_in_order(a, axes, reducer, start), None
    elif _has_tiny_axis(a, axes) and dtype != FLOAT16:
        result = _reduced_by_slices(function, a, axes[0], dtype, reducer.neutral)
    else:
        result = run_reducer(a, axes, reducer)
    if start is not None:
        result = compute(backend, typed(name, (dtype, dtype), dtype), (start, result))
    return laid_out(result, _layout_of_reduction(result.dtype, axes, *operands))


@functools.lru_cache(maxsize=1024)
def _layout_of_reduction(dtype: DType, axes: Shape, *operands: Layout) -> Layout:
    """NumPy's order follows the operands as given. A copy of a broadcast one may have another."""
    shape = operands[0].shape
    order = common_order([broadcast_strides(layout, len(shape)) for layout in operands])
    return reduced_layout(dtype, shape, axes, order)


def _reduced_by_slices(
    function: DeviceUfunc, a: Array, axis: int, dtype: DType, neutral: Any
) -> Array:
    shape, strides = list(a.shape), list(a._layout.strides)
    extent, stride = shape.pop(axis), strides.pop(axis)
    layout = strided(a.dtype, tuple(shape), tuple(strides))
    result = dtype.type(neutral)
    for k in range(extent):
        result = function._array(result, cast(view_of(a, layout, k * stride), dtype))
    return result


def _start(initial: Any, dtype: DType, backend: Any) -> Array:
    start = as_array(initial, dtype, backend)
    if start.ndim:
        raise ValueError("setting an array element with a sequence.")
    return start


def _has_tiny_axis(a: Array, axes: Shape) -> bool:
    is_tiny = len(axes) == 1 and a._layout.shape[axes[0]] <= thresholds.sliced_axis
    return (
        is_tiny
        and a.size > thresholds.sliced_size
        and bool(a._storage.present_node().args)
        and not pending_copy(a)
    )


def _reduced_in_order(a: Array, axes: Shape, reducer: Reducer, start: Array | None) -> Array:
    if not axes:
        a, axes = a[None], (0,)
    walk, axis = a._storage.backend.longest_walk, axes[0]
    while a.shape[axis] > walk:
        start = _reduced_in_order(a[along(axis, slice(walk))], axes, reducer, start)
        a, start = a[along(axis, slice(walk, None))], start[along(axis, None)]
    if start is not None:
        first = broadcast(start, a[along(axes[0], slice(1))].shape)
        a = joined([first, cast(a, reducer.result)], axes[0])
    if reducer.name == "power":
        exponents = cast(a[along(axes[0], slice(1, None))], reducer.result)
        refuse_negative_powers(reducer.result, exponents)
    return run_reducer(a, axes, reducer)
