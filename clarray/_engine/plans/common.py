"""What the plans of fused kernels share."""

import math
import struct
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..._codegen.body import Access, Operand, Step
from ..._meta.layout import Layout, Shape, broadcast_strides, index_dtype
from ..._meta.operations import COSTLY
from ..graph import Node

if TYPE_CHECKING:
    from ..._runtime.backend import Backend
    from ..._runtime.compiler import Program

# Work on no more elements than this is bound by the launch, not by the kernel.
SMALL = 2**15
GPU_ACCESS_BYTES = 16
MAX_PLANS = 4096
# Drivers and kernels number work-groups in 32 bits, and some wrap around in silence.
MAX_GROUPS = 2**31 - 1

pack_long = struct.Struct("q").pack
_named_tuple = tuple.__new__


class Operands(NamedTuple):
    """A kernel's leaves and outputs, without their buffers."""

    layouts: tuple[Layout, ...]
    aligned: tuple[bool, ...]  # whether each starts where a GPU's vector access may

    def strides(self, ndim: int) -> list[Shape]:
        return [broadcast_strides(layout, ndim) for layout in self.layouts]

    def need_wide_index(self, size: int) -> bool:
        """Whether 32 bits cannot hold every index, with room for work-items past the end."""
        spans = (high - low for low, high in map(Layout.reach, self.layouts))
        return index_dtype(2 * max([size, *spans])).itemsize == 8


def describe(nodes: list[Node]) -> Operands:
    layouts: tuple[Layout, ...] = ()
    aligned: tuple[bool, ...] = ()
    for node in nodes:
        offset = node.offset
        layouts += (node.layout,)
        aligned += (not (offset and offset * node.layout.dtype.itemsize % GPU_ACCESS_BYTES),)
    return _named_tuple(Operands, (layouts, aligned))


class Plan:
    def __init__(
        self,
        program: "Program",
        values: dict[str, int],
        wide_index: bool,
        groups: Sequence[int],
        group_size: Sequence[int],
    ) -> None:
        self._kernel = program.main
        if math.prod(groups) > MAX_GROUPS:
            raise too_many_groups(self._kernel.name, groups)
        self._global_size = [count * size for count, size in zip(groups, group_size, strict=True)]
        self._group_size = group_size
        fields = [values[field] for field in program.source.fields]
        if not wide_index:
            fields = [field & 0xFFFFFFFF for field in fields] + [0] * (len(fields) % 2)
        self._fields = struct.pack(f"{len(fields)}{'q' if wide_index else 'I'}", *fields)
        self._fields += bytes(-len(self._fields) % 8)  # the struct's `padding`

    def run(
        self, backend: "Backend", operands: list[Node], scalars: list[bytes], *results: Any
    ) -> None:
        arguments, offsets = [], b""
        for node in operands:
            offsets += pack_long(node.offset)
            if node.buffer is not None:
                arguments.append(node.buffer)
        arguments += results
        arguments.append(offsets + b"".join(scalars) + self._fields)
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


def widest_vector(steps: tuple[Step, ...], operands: Operands, on_gpu: bool) -> int:
    dtypes = {dtype for step in steps for dtype in (*step[0].inputs, step[0].output)}
    if any(dtype.kind == "c" for dtype in dtypes):
        return 1
    widest_value = max(dtype.itemsize for dtype in dtypes)
    if not on_gpu:
        return 8 if widest_value == 8 else 16
    # An iota is not in memory, so its size does not count.
    sources = [step[0].name for step in steps if len(step) == 1]
    sizes = [
        x.dtype.itemsize for k, x in enumerate(operands.layouts) if sources[k : k + 1] != ["iota"]
    ]
    width = min(GPU_ACCESS_BYTES // max(sizes, default=4), 64 // widest_value)
    return min(width, 4) if any(step[0].cost >= COSTLY for step in steps) else width


def classify(
    outer: list[list[int]], inner: list[int], aligned: Callable[[int], bool], width: int
) -> tuple[Operand, ...]:
    """How each operand is accessed, given its strides along the outer axes and the innermost."""
    operands = []
    for k, stride in enumerate(inner):
        access = {0: Access.BROADCAST, 1: Access.CONTIGUOUS}.get(stride, Access.STRIDED)
        if stride == 1 and width > 1 and aligned(k) and not any(s[k] % width for s in outer):
            access = Access.ALIGNED
        operands.append(Operand(access, tuple([strides[k] != 0 for strides in outer])))
    return tuple(operands)


def stride_values(axes: Sequence[str], strides: list[list[int]]) -> dict[str, int]:
    return {
        f"stride{k}_{axis}": stride
        for axis, along in zip(axes, strides, strict=True)
        for k, stride in enumerate(along)
    }


def extent_values(names: Sequence[str], extents: Sequence[int]) -> dict[str, int]:
    """The fields with which `locate` divides by each extent.

    Below 2**31, n // d is (mul_hi(n, magic) + n) >> shift (Granlund and Montgomery).
    """
    values: dict[str, int] = {}
    for name, extent in zip(names, extents, strict=True):
        shift = (extent - 1).bit_length()
        magic = (2**32 * (2**shift - extent)) // extent + 1
        values |= {f"{name}_extent": extent, f"{name}_magic": magic, f"{name}_shift": shift}
    return values


def pad_rank(extents: list[int], strides: list[list[int]], rank: int, operands: int) -> None:
    while len(extents) < rank:
        extents.insert(0, 1)
        strides.insert(0, [0] * operands)
