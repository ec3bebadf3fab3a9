"""What the plans of fused kernels share."""

import math
import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..._codegen.body import Access, Operand
from ..._meta.layout import Layout, Shape, broadcast_strides, index_dtype
from ..graph import Node
from ..structure import Structure

if TYPE_CHECKING:
    from ..._runtime.backend import Backend
    from ..._runtime.compiler import Program

GPU_ACCESS_BYTES = 16
# Drivers and kernels number work-groups in 32 bits, and some wrap around in silence.
MAX_GROUPS = 2**31 - 1

pack_long = struct.Struct("q").pack
# A loop whose shapes change plans at every turn. So named tuples are made without their
# constructors, and the names of fields are spelled once.
named_tuple: Any = tuple.__new__
_field_names: dict[Any, Any] = {}
_MISALIGNED = GPU_ACCESS_BYTES - 1
_ZERO = pack_long(0)
_BROADCAST, _ALIGNED = Access.BROADCAST, Access.ALIGNED
_CONTIGUOUS, _STRIDED = Access.CONTIGUOUS, Access.STRIDED


class Operands(NamedTuple):
    """A kernel's leaves and outputs, without their buffers."""

    layouts: tuple[Layout, ...]
    aligned: int  # a bit for each that starts where a GPU's vector access may


def describe(nodes: list[Node]) -> Operands:
    layouts, aligned, bit = [], 0, 1
    for node in nodes:
        layouts.append(node.layout)
        itemsize = node.layout.itemsize
        if not node.offset * itemsize & _MISALIGNED:
            aligned += bit
        bit += bit
    return named_tuple(Operands, (tuple(layouts), aligned))


def strides_of(layouts: tuple[Layout, ...], ndim: int) -> list[Shape]:
    return [broadcast_strides(layout, ndim) for layout in layouts]


def need_wide_index(layouts: tuple[Layout, ...], size: int) -> bool:
    """Whether 32 bits cannot hold every index, with room for work-items past the end."""
    for layout in layouts:
        size = max(size, layout.highest - layout.lowest)
    return index_dtype(2 * size).itemsize == 8


class Plan:
    """A launch that lacks only its buffers, offsets and scalars."""

    def __init__(
        self,
        program: "Program",
        values: dict[str, int],
        wide_index: bool,
        groups: tuple[int, ...],
        group_size: tuple[int, ...],
    ) -> None:
        self._kernel = program.main
        if math.prod(groups) > MAX_GROUPS:
            raise too_many_groups(self._kernel.name, groups)
        self._global_size = tuple([groups[k] * group_size[k] for k in range(len(groups))])
        self._group_size = group_size
        fields = [values[field] for field in program.source.fields]
        if wide_index:
            self._fields = struct.pack(f"{len(fields)}q", *fields)
        else:  # with the struct's `padding`
            self._fields = struct.pack(f"{len(fields)}I0q", *[x & 0xFFFFFFFF for x in fields])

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
    return 1 << (max(count, 1) - 1).bit_length()


def floor_power_of_two(count: int) -> int:
    return 1 << (max(count, 1).bit_length() - 1)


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


def classify(
    outer: list[list[int]], inner: list[int], aligned: int, width: int
) -> tuple[Operand, ...]:
    """How each operand is accessed, given its strides along the outer axes and the innermost."""
    operands = []
    for k in range(len(inner)):
        moves, is_aligned = [], width > 1 and aligned >> k & 1
        for strides in outer:
            moves.append(strides[k] != 0)
            is_aligned = is_aligned and not strides[k] % width
        if inner[k] == 1:
            access = _ALIGNED if is_aligned else _CONTIGUOUS
        else:
            access = _STRIDED if inner[k] else _BROADCAST
        operands.append(named_tuple(Operand, (access, tuple(moves))))
    return tuple(operands)


def axis_names(letter: str, count: int) -> tuple[str, ...]:
    names = _field_names.get((count, letter))
    if names is None:
        names = _field_names[count, letter] = tuple([f"{letter}{k}" for k in range(count)])
    return names


def add_strides(values: dict[str, int], axes: tuple[str, ...], strides: list[list[int]]) -> None:
    for position in range(len(axes)):
        axis, along = axes[position], strides[position]
        names = _field_names.get((axis, len(along)))
        if names is None:
            names = tuple([f"stride{k}_{axis}" for k in range(len(along))])
            _field_names[axis, len(along)] = names
        for k in range(len(along)):
            values[names[k]] = along[k]


def add_extents(values: dict[str, int], axes: tuple[str, ...], extents: list[int]) -> None:
    """The fields with which `locate` divides by each extent.

    Below 2**31, n // d is (mul_hi(n, magic) + n) >> shift (Granlund and Montgomery).
    """
    for position in range(len(axes)):
        axis, extent = axes[position], extents[position]
        names = _field_names.get(axis)
        if names is None:
            names = _field_names[axis] = (f"{axis}_extent", f"{axis}_magic", f"{axis}_shift")
        shift = (extent - 1).bit_length()
        values[names[0]], values[names[2]] = extent, shift
        values[names[1]] = (((1 << shift) - extent) << 32) // extent + 1


def pad_rank(extents: list[int], strides: list[list[int]], rank: int, operands: int) -> None:
    while len(extents) < rank:
        extents.insert(0, 1)
        strides.insert(0, [0] * operands)
