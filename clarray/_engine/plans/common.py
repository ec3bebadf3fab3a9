"""What the plans of fused kernels share."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import cython

from ..._codegen.body import Access, Fusion, Operand
from ..._meta.dtypes import INT64
from ..._meta.layout import Layout, Shape, broadcast_strides, index_dtype
from ..._meta.primitives import bit_length, pack_indices, pack_long
from ..graph import Node
from ..structure import Structure

if TYPE_CHECKING:
    from ..._runtime.backend import Backend
    from ..._runtime.compiler import Program

GPU_ACCESS_BYTES = 16
# Drivers and kernels number work-groups in 32 bits, and some wrap around in silence.
MAX_GROUPS = 2**31 - 1

_MISALIGNED = GPU_ACCESS_BYTES - 1
_ZERO = pack_long(0)
_BROADCAST, _ALIGNED = Access.BROADCAST, Access.ALIGNED
_CONTIGUOUS, _STRIDED = Access.CONTIGUOUS, Access.STRIDED
# The kinds of field in a kernel's parameters.
_NAMED, _STRIDE, _EXTENT, _MAGIC, _SHIFT = range(5)
_DIVISOR_FIELDS = {"extent": _EXTENT, "magic": _MAGIC, "shift": _SHIFT}


# The layouts of a kernel's leaves and outputs, and a bit for each of them that starts where a GPU's
# vector access may.
Operands = tuple[tuple[Layout, ...], int]


def describe(nodes: list[Node]) -> Operands:
    layouts, aligned, bit = [], 0, 1
    for node in nodes:
        layouts.append(node.layout)
        if not node.offset * node.layout.itemsize & _MISALIGNED:
            aligned += bit
        bit += bit
    return tuple(layouts), aligned


def strides_of(layouts: tuple[Layout, ...], ndim: int) -> list[Shape]:
    return [broadcast_strides(layout, ndim) for layout in layouts]


def need_wide_index(layouts: tuple[Layout, ...], size: int) -> bool:
    """Whether 32 bits cannot hold every index, with room for work-items past the end."""
    for layout in layouts:
        size = max(size, layout.highest - layout.lowest)
    return index_dtype(2.0 * size) is INT64


class Variant:
    """A fused kernel, and where each field of its parameters comes from. It serves any sizes."""

    def __init__(self, program: "Program", fusion: Fusion, divided_axes: tuple[str, ...]) -> None:
        self.program = program
        self.kernel = program.main
        self._wide_index = fusion.wide_index
        strided_axes = (*fusion.axes, "column")
        self._fields = [_origin(x, strided_axes, divided_axes) for x in program.source.fields]

    def packed(self, named: dict[str, int], strides: list[list[int]], extents: list[int]) -> bytes:
        """`strides` has a list for each axis and for the columns, `extents` the divided axes.

        Below 2**31, n // d is (mul_hi(n, magic) + n) >> shift (Granlund and Montgomery).
        """
        values = []
        for kind, place, operand in self._fields:
            if kind == _NAMED:
                values.append(named[place])
            elif kind == _STRIDE:
                values.append(strides[place][operand])
            elif kind == _EXTENT:
                values.append(extents[place])
            else:
                extent = extents[place]
                shift = bit_length(extent - 1)
                excess = ceil_power_of_two(extent) - extent
                values.append(shift if kind == _SHIFT else (excess << 32) // extent + 1)
        return pack_indices(values, self._wide_index)


def _origin(field: str, strided: tuple[str, ...], divided: tuple[str, ...]) -> tuple[int, Any, int]:
    """The field's kind, its name or its axis, and its operand."""
    if stride := re.fullmatch(r"stride(\d+)_(\w+)", field):
        return _STRIDE, strided.index(stride[2]), int(stride[1])
    axis, _, part = field.rpartition("_")
    if part in _DIVISOR_FIELDS:
        return _DIVISOR_FIELDS[part], divided.index(axis), 0
    return _NAMED, field, 0


@cython.no_gc
@cython.cclass
class Plan:
    """A launch that lacks only its buffers, offsets and scalars."""

    def __init__(
        self,
        backend: "Backend",
        variant: Variant,
        fields: bytes,
        work: float,
        groups: int,
        group_size: int,
        layers: int = 0,
    ) -> None:
        """With `layers`, the range has a second axis of so many groups."""
        self._kernel = variant.kernel
        if work > backend.longest_launch:
            self._kernel = backend.paced(variant.program, work).main
        if groups * max(layers, 1) > MAX_GROUPS:
            raise too_many_groups(self._kernel.name, (groups, max(layers, 1)))
        self._global_size = (groups * group_size, layers) if layers else (groups * group_size,)
        self._group_size = (group_size, 1) if layers else (group_size,)
        self._fields = fields

    def run(
        self,
        backend: "Backend",
        operands: list[Node],
        scalars: list[bytes],
        results: tuple[Any, ...],
    ) -> None:
        arguments, parameters = [], []
        for node in operands:
            parameters.append(pack_long(node.offset) if node.offset else _ZERO)
            if node.buffer is not None:
                arguments.append(node.buffer)
        parameters.extend(scalars)
        parameters.append(self._fields)
        arguments.extend(results)
        arguments.append(b"".join(parameters))
        backend.launch(self._kernel, self._global_size, self._group_size, arguments)


def too_many_groups(kernel: str, groups: Sequence[int]) -> RuntimeError:
    return RuntimeError(
        f"the arrays are too large for the kernel {kernel}, which would need "
        f"{math.prod(groups):,} work-groups where {MAX_GROUPS:,} are possible; work in parts"
    )


def ceil_div(count: int, size: int) -> int:
    return -(-count // size)


def ceil_power_of_two(count: int) -> int:
    power = 1
    return power << bit_length(max(count, 1) - 1)


def floor_power_of_two(count: int) -> int:
    return ceil_power_of_two(max(count, 1) // 2 + 1)


def widest_vector(structure: Structure, layouts: tuple[Layout, ...], on_gpu: bool) -> int:
    if structure.has_complex:
        return 1
    if not on_gpu:
        return 8 if structure.widest_value == 8 else 16
    sources, widest_item = structure.sources, 0
    for k in range(len(layouts)):
        layout = layouts[k]
        if k >= len(sources) or sources[k] != "iota":  # which is not in memory
            widest_item = max(widest_item, layout.itemsize)
    width: int = min(GPU_ACCESS_BYTES // (widest_item or 4), 64 // structure.widest_value)
    return min(width, 4) if structure.has_costly_step else width


def classify(strides: list[list[int]], aligned: int, width: int) -> tuple[int, ...]:
    """How each operand is accessed, given the strides along each axis, with the innermost last.

    These numbers are cheap keys. Each is an Access, and above it a bit for each axis that moves.
    """
    inner, codes = strides[-1], []
    for k in range(len(inner)):
        moves, is_aligned = 0, width > 1 and aligned >> k & 1
        for axis in range(len(strides) - 1):
            stride = strides[axis][k]
            moves = 2 * moves + (stride != 0)
            is_aligned = is_aligned and not stride % width
        stride = inner[k]
        if stride == 1:
            access = _ALIGNED if is_aligned else _CONTIGUOUS
        else:
            access = _STRIDED if stride else _BROADCAST
        codes.append(8 * moves + access)
    return tuple(codes)


def access_of(code: int) -> int:
    return code & 7


def with_access(code: int, access: Access) -> int:
    return code - access_of(code) + access


def operands_of(codes: tuple[int, ...], axes: tuple[str, ...]) -> tuple[Operand, ...]:
    """What `classify` has found, for the source of a kernel with these outer axes."""
    bits = [8 << k for k in reversed(range(len(axes)))]
    return tuple(
        [Operand(Access(access_of(x)), tuple([x & bit > 0 for bit in bits])) for x in codes]
    )


def axis_names(letter: str, count: int) -> tuple[str, ...]:
    return tuple([f"{letter}{k}" for k in range(count)])


def product(extents: Sequence[int]) -> int:
    """Compiled, this is quicker than `math.prod`."""
    count = 1
    for extent in extents:
        count *= extent
    return count


def pad_rank(extents: list[int], strides: list[list[int]], rank: int, operands: int) -> None:
    while len(extents) < rank:
        extents.insert(0, 1)
        strides.insert(0, [0] * operands)
