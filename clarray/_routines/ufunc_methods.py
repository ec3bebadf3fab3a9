"""`ufunc.at`, `ufunc.reduceat` and `ufunc.outer`."""

import struct
from typing import Any

import numpy

from .._array.classes import Array
from .._array.convert import (
    NoDevicePath,
    as_array,
    as_arrays,
    backend_for,
    check_out,
    deliver,
    device_dtype,
)
from .._array.dispatch import implements
from .._array.elementwise import resolve
from .._array.make import allocate, cast, contiguous, copy_of, stored
from .._array.precision import held, held_operation
from .._array.ufuncs import refuse_negative_powers, ufunc, ufuncs
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import ceil_div
from .._meta.dtypes import FLOAT16, FLOAT32, DType, same_size_dtype
from .._meta.layout import broadcast_shapes
from .._meta.operations import TABLE, Operation, typed
from .._meta.reducers import neutral_element
from .._runtime.limits import replanned
from .advanced_indexing import Key
from .joining import concatenate
from .offsets import Selection, as_indices, between, memory_order
from .putting import as_target
from .reductions import loop_dtype
from .scans import as_lines, method_arguments, span_totals
from .scatter import FEW_OFFSETS, Scatter, plan_scatter
from .sorting import row_order
from .taking import taken

_FAN_BITS = 6
# A work-item walks up to this many values without the help of totals.
_SHORT_WALK = 1024
# With more updates than this for each element, atomics queue up and sorting is faster.
_MOST_ATOMICS = 4096
# Integers give the same result whether they wrap before these or after.
_WRAPPING = {"add", "subtract", "multiply", "bitwise_and", "bitwise_or", "bitwise_xor"}


def _update(operation: Operation, target: DType) -> dict[str, Any]:
    """The parameters of `kernels/scatter/update.cl`."""
    return {
        "T": target,
        "V": operation.inputs[-1],
        "OPERANDS": len(operation.inputs),
        "from_target": typed("_copy", (target,), operation.inputs[0]),
        "operate": operation,
        "to_target": typed("_copy", (operation.output,), target),
    }


def _pyramid(operation: Operation, target: DType, values: Array) -> tuple[Array, bytes]:
    """The `totals` and the `pyramid_t` of `kernels/scatter/fold.cl`."""
    _, count, columns = values.shape
    levels = [values]
    if count > _SHORT_WALK and _can_regroup(operation, target):
        function = getattr(ufuncs, operation.name)
        while blocks := levels[-1].shape[1] >> _FAN_BITS:
            levels.append(span_totals(function, levels[-1], 2**_FAN_BITS, blocks, values.dtype))
    totals = contiguous(concatenate(levels[1:], 1)) if len(levels) > 1 else values
    return totals, struct.pack("4q", count, columns, totals.shape[1], _FAN_BITS * (len(levels) - 1))


def _can_regroup(operation: Operation, target: DType) -> bool:
    """Whether values may be combined with each other before they reach the target."""
    dtype = operation.output
    only_rounds = dtype == target or (dtype.kind == target.kind and dtype.kind in "fc")
    if operation.inputs != (dtype, dtype) or not only_rounds:
        return False
    return neutral_element(operation.name, dtype) is not None


@implements("ufunc.at")
def at(function: ufunc, a: Any, indices: Any, b: Any = None, /) -> None:
    if function.signature is not None:
        raise TypeError(f"{function.__name__}.at does not support ufunc with non-trivial signature")
    if function.nout != 1:
        raise ValueError("Only single output ufuncs supported at this time")
    if function.nin == 2 and b is None:
        raise ValueError("second operand needed for ufunc")
    if function.nin == 1 and b is not None:
        raise ValueError("second operand provided when ufunc is unary")
    a = as_target(a, "output array")
    operands = as_arrays(a, *([] if b is None else [b]))
    operation = _loop_of_at(function, a.dtype, [x.dtype for x in operands])
    key = Key(a, indices)
    selection = key.selection()
    # A unary kernel ignores its values.
    values = operands[1] if b is not None else allocate(a._storage.backend, operation.inputs[0], ())
    if broadcast_shapes([values.shape, selection.shape]) != selection.shape:
        raise ValueError("array is not broadcastable to correct shape")
    if 0 in selection.shape:
        return
    values = cast(values, operation.inputs[-1])
    if operation.name == "power":
        refuse_negative_powers(operation.output, values)
    update_selected(key.view, selection, operation, values)


def _loop_of_at(function: ufunc, target: DType, inputs: list[DType]) -> Operation:
    name = function.__name__
    if name not in TABLE:
        raise NoDevicePath
    *operands, output = resolve(function._original, (*inputs, target), None, "unsafe")
    if name in _WRAPPING and target.kind in "iu" and output.kind in "iu":
        return typed(name, (target, target), target)
    return typed(name, tuple(operands), output)


def update_selected(a: Array, selection: Selection, operation: Operation, values: Array) -> None:
    """Apply `operation` once for each place of a non-empty selection. Every run gives the same."""
    backend = a._storage.backend
    operation = held_operation(backend, operation)
    if backend.gpu_schedules and operation.name == "subtract":
        # Unlike a difference, a sum can be regrouped.
        operation = typed("add", operation.inputs, operation.output)
        values = ufuncs.negative._apply(values, out=...)
    scatter = plan_scatter(a, selection, values)
    count = scatter.offsets.size
    adds_integers = operation is typed("add", (a.dtype, a.dtype), a.dtype) and a.dtype.kind in "iu"
    if not backend.gpu_schedules or count <= FEW_OFFSETS:
        scatter.launch_in_order(**_update(operation, a.dtype))
    elif adds_integers and a.itemsize >= 4 and scatter.values.size <= _MOST_ATOMICS * a.size:
        kernels = KernelFile(backend, "scatter/add_integers.cl", T=same_size_dtype(a.dtype))
        scatter.launch_per_element(kernels, "add_integers", scatter.places())
    else:
        scatter = _sorted_by_offset(scatter)
        update = _update(operation, a.dtype)
        kernels = KernelFile(backend, "scatter/runs.cl", FAN_BITS=_FAN_BITS, **update)
        pyramid = _pyramid(operation, a.dtype, scatter.values)
        scatter.launch_per_element(kernels, "update_runs", *pyramid, scatter.places())


def _sorted_by_offset(scatter: Scatter) -> Scatter:
    # Equal offsets need only be together, and a narrow key takes fewer passes. Offsets within a
    # span stay distinct when they wrap around in a type that can count the span.
    low, high = scatter.target._layout.reach()
    keys = copy_of(stored(scatter.offsets), numpy.min_scalar_type(high - low))
    order = row_order(keys)
    offsets, values = taken(scatter.offsets, order, 0), taken(scatter.values, order, 1)
    return scatter._replace(offsets=stored(offsets), values=stored(values))


@implements("ufunc.reduceat")
def reduceat(
    function: ufunc, array: Any, indices: Any, axis: Any = 0, dtype: Any = None, out: Any = None
) -> Any:
    indices = as_indices(indices, "safe")
    backend = backend_for(array, indices)
    a = as_array(array, backend=backend)
    axis, out = method_arguments(function, "reduceat", a, axis, out)
    if out is not None:
        check_out(out)
    requested = None if dtype is None else device_dtype(dtype)
    dtype = held(backend, loop_dtype(function, a.dtype, requested, getattr(out, "dtype", None)))
    starts = _checked_starts(function, indices, a, axis)
    # NumPy too keeps a sum of float16 in float32.
    working = FLOAT32 if dtype == FLOAT16 and function is ufuncs.add else dtype
    shape = (*a.shape[:axis], starts.size, *a.shape[axis + 1 :])
    result = allocate(backend, working, shape, memory_order(a))
    if result.size:
        _reduce_segments(function, as_lines(cast(a, dtype), axis, working), starts, result)
    return deliver(cast(result, dtype), out)


def _checked_starts(function: ufunc, indices: Any, a: Array, axis: int) -> Array:
    if indices.ndim != 1:
        raise ValueError("the indices of reduceat must have one dimension")
    extent = a.shape[axis]
    if (outside := (indices < 0) | (indices >= extent)).any():
        raise IndexError(
            f"index {indices[outside][0]} out-of-bounds in {function.__name__}.reduceat "
            f"[0, {extent})"
        )
    return contiguous(as_array(indices, backend=a._storage.backend))


@replanned
def _reduce_segments(function: ufunc, values: Array, starts: Array, out: Array) -> None:
    backend, dtype = values._storage.backend, values.dtype
    if function is ufuncs.power and dtype.kind == "i":
        raise NoDevicePath  # whether it fails depends on which values are exponents
    operation = typed(function.__name__, (dtype, dtype), dtype)
    update = _update(operation, dtype)
    kernels = KernelFile(backend, "scatter/segments.cl", FAN_BITS=_FAN_BITS, **update)
    args = Written(out), starts, values, *_pyramid(operation, dtype, values)
    group = backend.group_size
    groups = ceil_div(out.size, group)
    kernels.launch("reduce_segments", groups, group, *args, values.shape[0], starts.size)


@implements("ufunc.outer")
def outer(function: ufunc, a: Any, b: Any, /, **kwargs: Any) -> Any:
    if function.signature is not None:
        raise TypeError("method outer is not allowed in ufunc with non-trivial signature")
    if function.nin != 2:
        raise ValueError("outer product only supported for binary functions")
    a, b = as_arrays(a, b)
    return function._apply(between(a, 0, b.ndim), b, **kwargs)
