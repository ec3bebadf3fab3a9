"""The plan that copies what lies around a box, for a write that moves an array to a new buffer."""

import math
import operator
import struct
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ..._codegen.handwritten import handwritten_source
from ..._meta.layout import Layout, dense
from ..._runtime.limits import replanned
from ..thresholds import thresholds
from .common import ceil_div

if TYPE_CHECKING:
    from ..._runtime.backend import Backend
    from ..._runtime.buffer import Buffer

_RANK = 4
_CPU_CHUNK = 1024


class Margins(NamedTuple):
    whole: Layout
    description: bytes
    slabs: int
    largest: int

    @replanned
    def copy(self, backend: "Backend", source: "Buffer", target: "Buffer") -> None:
        per_item, group = (1, backend.group_size) if backend.gpu_schedules else (_CPU_CHUNK, 1)
        parameters = (("T", self.whole.dtype), ("PER_ITEM", per_item))
        program = backend.compiler.program(handwritten_source, "elementwise/margins.cl", parameters)
        size = (ceil_div(self.largest, per_item * group) * group, self.slabs)
        arguments = [source, target, self.description]
        backend.launch(program.kernels["copy_margins"], size, (group, 1), arguments)


@lru_cache(maxsize=thresholds.plans)
def margins_around(whole: Layout, box: Layout, offset: int) -> Margins | None:
    """None unless `box` is a box within the dense layout `whole`, or within a reshape of it."""
    if box.strides != whole.strides and box.strides and min(box.strides) > 0:
        outer = (whole.size, *box.strides)
        whole = dense(whole.dtype, tuple(map(operator.floordiv, outer, box.strides)))
        if whole.size != outer[0]:
            return None
    if box.dtype != whole.dtype or box.strides != whole.strides or whole.ndim > _RANK:
        return None
    if box.size >= whole.size:
        return None
    order, padding = whole.axis_order(), [1] * (_RANK - whole.ndim)
    fields = padding + [whole.strides[axis] for axis in order]
    extents, corner, sizes = [whole.shape[axis] for axis in order], 0, []
    for position, axis in enumerate(order):
        extent, stride = whole.shape[axis], whole.strides[axis]
        start = offset // stride % extent
        end = start + box.shape[axis]
        if end > extent:
            return None
        for first, last in ((0, start), (end, extent)):
            if last > first:
                extents[position] = last - first
                sizes.append(math.prod(extents))
                fields += [corner + first * stride, sizes[-1], *padding, *extents]
        extents[position], corner = box.shape[axis], corner + start * stride
    fields += [0] * (2 * _RANK - len(sizes)) * (2 + _RANK)
    return Margins(whole, struct.pack(f"{len(fields)}q", *fields), len(sizes), max(sizes))
