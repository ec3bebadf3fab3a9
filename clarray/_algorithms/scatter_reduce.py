"""Folding many values into each element with an operation: the launches of `at` and `reduceat`."""

import struct
from typing import Any

import numpy

from .._array.classes import Array
from .._array.make import contiguous, copy_of, stored
from .._array.precision import held_operation
from .._array.ufuncs import DeviceUfunc, ufuncs
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import ceil_div
from .._meta.dtypes import DType, same_size_dtype
from .._meta.operations import Operation, typed
from .._meta.reducers import neutral_element
from .._meta.signals import HostData, NoDevicePath
from .._runtime.limits import replanned
from .gather import taken
from .join import joined
from .offsets import Places
from .ordering import row_order
from .scan import span_totals
from .scatter import FEW_OFFSETS, Scatter, plan_scatter

_FAN_BITS = 6
# A work-item walks up to this many values without the help of totals.
_SHORT_WALK = 1024
# With more updates than this for each element, atomics queue up and sorting is faster.
_MOST_ATOMICS = 4096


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
    totals = contiguous(joined(levels[1:], 1)) if len(levels) > 1 else values
    return totals, struct.pack("4q", count, columns, totals.shape[1], _FAN_BITS * (len(levels) - 1))


def _can_regroup(operation: Operation, target: DType) -> bool:
    """Whether values may be combined with each other before they reach the target."""
    dtype = operation.output
    only_rounds = dtype == target or (dtype.kind == target.kind and dtype.kind in "fc")
    if operation.inputs != (dtype, dtype) or not only_rounds:
        return False
    return neutral_element(operation.name, dtype) is not None


def update_selected(a: Array, selection: Places, operation: Operation, values: Array) -> None:
    """Apply `operation` once for each place of a non-empty selection. Every run gives the same."""
    backend = a._storage.backend
    operation = held_operation(backend, operation)
    if backend.gpu_schedules and operation.name == "subtract":
        # Unlike a difference, a sum can be regrouped.
        operation = typed("add", operation.inputs, operation.output)
        values = ufuncs.negative._array(values)
    scatter = plan_scatter(a, selection, values)
    # One work-item may have to walk all the values, unless it can take totals of them.
    is_serial = not _can_regroup(operation, a.dtype)
    for batch in scatter.batches(backend.longest_walk) if is_serial else [scatter]:
        _update_places(batch, operation)


def _update_places(scatter: Scatter, operation: Operation) -> None:
    a, backend, count = scatter.target, scatter.target._storage.backend, scatter.offsets.size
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
    low, high = scatter.target._layout.lowest, scatter.target._layout.highest
    keys = copy_of(stored(scatter.offsets), numpy.min_scalar_type(high - low))
    order = row_order(keys)
    offsets, values = taken(scatter.offsets, order, 0), taken(scatter.values, order, 1)
    return scatter._replace(offsets=stored(offsets), values=stored(values))


@replanned
def reduce_segments(function: DeviceUfunc, values: Array, starts: Array, out: Array) -> None:
    backend, dtype = values._storage.backend, values.dtype
    if function is ufuncs.power and dtype.kind == "i":
        raise NoDevicePath  # whether it fails depends on which values are exponents
    operation = typed(function.__name__, (dtype, dtype), dtype)
    if values.shape[1] > backend.longest_walk and not _can_regroup(operation, dtype):
        raise HostData  # a segment may be too long for one work-item, and is quick on the host
    update = _update(operation, dtype)
    kernels = KernelFile(backend, "scatter/segments.cl", FAN_BITS=_FAN_BITS, **update)
    args = Written(out), starts, values, *_pyramid(operation, dtype, values)
    group = backend.group_size
    groups = ceil_div(out.size, group)
    kernels.launch("reduce_segments", groups, group, *args, values.shape[0], starts.size)
