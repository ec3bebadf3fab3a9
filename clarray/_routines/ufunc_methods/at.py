"""`ufunc.at` and `ufunc.reduceat`."""

from typing import Any

from ..._algorithms.offsets import as_indices
from ..._algorithms.reducing import loop_dtype
from ..._algorithms.scan import as_lines
from ..._algorithms.scatter_reduce import reduce_segments, update_selected
from ..._array.classes import Array
from ..._array.convert import as_array, as_arrays, backend_for, check_out, deliver, device_dtype
from ..._array.elementwise import resolve
from ..._array.make import allocate, cast, contiguous, laid_out
from ..._array.precision import held
from ..._array.reshaping import memory_order
from ..._array.ufuncs import DeviceUfunc, refuse_negative_powers, ufuncs
from ..._meta.dtypes import FLOAT16, FLOAT32, DType
from ..._meta.layout import broadcast_shapes, broadcast_strides, common_order, dense
from ..._meta.operations import TABLE, Operation, typed
from ..._meta.signals import NoDevicePath
from ..common.operands import as_target
from ..indexing.keys import Key
from .accumulate import method_arguments

# Integers give the same result whether they wrap before these or after.
_WRAPPING = {"add", "subtract", "multiply", "bitwise_and", "bitwise_or", "bitwise_xor"}


def at(function: DeviceUfunc, a: Any, indices: Any, b: Any = None, /) -> None:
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


def _loop_of_at(function: DeviceUfunc, target: DType, inputs: list[DType]) -> Operation:
    name = function.__name__
    if name not in TABLE:
        raise NoDevicePath
    *operands, output = resolve(function._original, (*inputs, target), None, "unsafe")
    if name in _WRAPPING and target.kind in "iu" and output.kind in "iu":
        return typed(name, (target, target), target)
    return typed(name, tuple(operands), output)


def reduceat(
    function: DeviceUfunc,
    array: Any,
    indices: Any,
    axis: Any = 0,
    dtype: Any = None,
    out: Any = None,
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
        reduce_segments(function, as_lines(cast(a, dtype), axis, working), starts, result)
    # NumPy's order does not follow the stride of the reduced axis.
    strides = [s * (k != axis) for k, s in enumerate(broadcast_strides(a._layout, a.ndim))]
    layout = dense(dtype, shape, common_order([tuple(strides)]))
    return deliver(laid_out(cast(result, dtype), layout), out)


def _checked_starts(function: DeviceUfunc, indices: Any, a: Array, axis: int) -> Array:
    if indices.ndim != 1:
        raise ValueError("the indices of reduceat must have one dimension")
    extent = a.shape[axis]
    if (outside := (indices < 0) | (indices >= extent)).any():
        raise IndexError(
            f"index {indices[outside][0]} out-of-bounds in {function.__name__}.reduceat "
            f"[0, {extent})"
        )
    return contiguous(as_array(indices, backend=a._storage.backend))
