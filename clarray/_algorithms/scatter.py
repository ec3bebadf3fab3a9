"""Writing values to places that are given as offsets."""

import math
import struct
from typing import Any, NamedTuple

from .._array.classes import Array
from .._array.make import cast, constant, contiguous, copy_of
from .._array.reshaping import broadcast, permuted, reshaped
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import MAX_GROUPS, ceil_div
from .._meta.dtypes import INT32, same_size_dtype
from .._meta.layout import broadcast_strides, collapse, dense
from .._runtime.limits import replanned
from .offsets import Places, all_offsets

# A GPU takes up to this many offsets one after another, which needs no preparation.
FEW_OFFSETS = 128
_CPU_STRIP = 1024
# The hash table of `assign.cl` holds 32-bit positions, and takes up to 16 bytes for each.
_MOST_CLAIMS = 2**28


class Scatter(NamedTuple):
    """Values for the places of `kernels/scatter/places.cl`. None is in the target's memory."""

    target: Array
    offsets: Array  # (count,), contiguous
    values: Array  # (rows, count, columns)
    row_stride: int
    column_stride: int

    def places(self) -> bytes:
        layout = self.values._layout
        return struct.pack(
            "8q", *layout.shape, self.row_stride, self.column_stride, *layout.strides
        )

    def arrays(self) -> tuple[Any, ...]:
        return Written(self.target), self.offsets, self.values

    def batches(self, most: int) -> list["Scatter"]:
        """The same writes in order, with at most so many offsets at a time."""
        if self.offsets.size <= most:
            return [self]
        parts = [slice(start, start + most) for start in range(0, self.offsets.size, most)]
        return [self._replace(offsets=self.offsets[x], values=self.values[:, x]) for x in parts]

    @replanned
    def launch_per_element(self, kernels: KernelFile, name: str, *args: Any) -> None:
        group = self.target._storage.backend.group_size
        kernels.launch(name, ceil_div(self.values.size, group), group, *self.arrays(), *args)

    @replanned
    def launch_in_order(self, **update: Any) -> None:
        """`update` has the parameters of `kernels/scatter/update.cl`."""
        backend = self.target._storage.backend
        rows, _, columns = self.values.shape
        strip, group = (1, backend.group_size) if backend.gpu_schedules else (_CPU_STRIP, 1)
        strips = ceil_div(columns, strip)
        if rows * strips > MAX_GROUPS:
            group = backend.group_size
        args = *self.arrays(), self.places(), strip, strips
        kernels = KernelFile(backend, "scatter/in_order.cl", **update)
        kernels.launch("scatter_in_order", ceil_div(rows * strips, group), group, *args)


def plan_scatter(target: Array, selection: Places, values: Array) -> Scatter:
    """Arrange `values`, which broadcast to the non-empty selection, for the kernels."""
    shape, strides = selection.shape, selection.strides
    varying = broadcast_strides(selection.offsets._layout, len(shape))
    free = [k for k, n in enumerate(shape) if n > 1 and strides[k] and not varying[k]]
    free.sort(key=lambda axis: -abs(strides[axis]))
    # Neighbouring work-items take neighbouring columns, so those must be the closest in memory.
    steps = [abs(step) for step in broadcast_strides(target._layout, target.ndim) if step]
    has_columns = bool(free) and abs(strides[free[-1]]) == min(steps)
    columns = _last_run(selection, free) if has_columns else []
    rows = _last_run(selection, [axis for axis in free if axis not in columns])
    listed = [axis for axis in range(len(shape)) if axis not in (*rows, *columns)]

    offsets = all_offsets(
        selection._replace(
            shape=tuple(n if axis in listed else 1 for axis, n in enumerate(shape)), order=None
        )
    )
    groups = [math.prod(shape[axis] for axis in axes) for axes in (rows, listed, columns)]
    values = permuted(broadcast(_apart_from(target, values), shape), (*rows, *listed, *columns))
    return Scatter(
        target,
        reshaped(contiguous(_apart_from(target, offsets)), (offsets.size,)),
        reshaped(values, tuple(groups)),
        *(strides[axes[-1]] if axes else 0 for axes in (rows, columns)),
    )


def _last_run(selection: Places, axes: list[int]) -> list[int]:
    """As many of the last `axes` as one stride can walk."""
    while len(collapse(selection.shape, [selection.strides], axes)[0]) > 1:
        axes = axes[1:]
    return axes


def _apart_from(target: Array, source: Array) -> Array:
    return copy_of(source) if source._storage is target._storage else source


def assign_selected(target: Array, selection: Places, values: Array) -> None:
    """Write `values`, which broadcast to the selection. Where places repeat, the last wins."""
    if 0 in selection.shape:
        return
    backend = target._storage.backend
    scatter = plan_scatter(target, selection, cast(values, target.dtype))
    count, word = scatter.offsets.size, same_size_dtype(target.dtype)
    may_conflict = not selection.distinct and scatter.values._layout.strides[1] != 0
    if not backend.gpu_schedules or (may_conflict and count <= FEW_OFFSETS):
        scatter.launch_in_order(T=word, V=word, OPERANDS=0)
        return
    kernels = KernelFile(backend, "scatter/assign.cl", T=word)
    if not may_conflict:
        scatter.launch_per_element(kernels, "assign_places", scatter.offsets, scatter.places(), 0)
    else:
        for batch in scatter.batches(_MOST_CLAIMS):
            _assign_last(kernels, batch)


@replanned
def _assign_last(kernels: KernelFile, scatter: Scatter) -> None:
    backend, count = scatter.target._storage.backend, scatter.offsets.size
    bits, group = (2 * count - 1).bit_length(), backend.group_size
    owners = constant(backend, dense(INT32, (2**bits,)), -1)
    args = Written(owners), scatter.offsets, count, bits
    kernels.launch("claim_places", ceil_div(count, group), group, *args)
    scatter.launch_per_element(kernels, "assign_places", owners, scatter.places(), bits)
