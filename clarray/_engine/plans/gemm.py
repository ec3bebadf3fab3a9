"""Choosing the kernels for a matrix product, from layouts alone."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from ..._meta.dtypes import FLOAT64, DType
from ..._meta.layout import Layout, broadcast_strides, collapse
from ..._meta.primitives import bit_length, pack_indices, pack_long
from ..._meta.views import reshape_layout
from ..._runtime.limits import plan_cache
from ..._runtime.watchdog import weight_of
from ..launch import KernelFile, launch_sizes
from ..thresholds import thresholds
from .common import ceil_div
from .walks import walk_along

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

_OUTER_AXES = 5
# Smaller products are not worth the build of a tiled kernel.
_LEAST_TILED_WORK = 2**17
# The tiled kernels count the terms of a part in 32 bits.
_LONGEST_PART = 2**30
# Without tiles, each multiply-add waits for two loads.
_DIRECT_SLOWDOWN = 8


class Axis:
    """An axis of the problem, with each operand's stride along it."""

    def __init__(self, extent: int, a: int = 0, b: int = 0, c: int = 0) -> None:
        self.extent, self.a, self.b, self.c = extent, a, b, c

    def exchanged(self) -> "Axis":
        return Axis(self.extent, self.b, self.a, self.c)


class Step:
    """One launch. Its arguments are c, a, b, `product`, alpha, beta and `rest`."""

    def __init__(
        self,
        kernels: KernelFile,
        name: str,
        groups: tuple[int, int],
        group_size: int,
        product: bytes,
        rest: tuple[int, ...],
        work: float,
    ) -> None:
        self.kernels, self.name, self.work = kernels, name, work
        self.groups, self.group_size = groups, (group_size, 1)
        self.product, self.rest = product, [pack_long(number) for number in rest]
        self._launch: Any = None

    def run(self, backend: "Backend", c: Any, a: Any, b: Any, alpha: bytes, beta: bytes) -> None:
        """Each operand is a buffer and its packed offset. The caller holds the lock."""
        if self._launch is None:
            sizes = launch_sizes(self.name, self.groups, self.group_size)
            self._launch = self.kernels.kernel(self.name, self.work), sizes
        kernel, sizes = self._launch
        arguments = [c[0], c[1], a[0], a[1], b[0], b[1], self.product, alpha, beta] + self.rest
        backend.launch(kernel, sizes[0], sizes[1], arguments)


class Plan:
    """With `add_parts`, `multiply` fills a temporary of `parts` results, which that then sums."""

    def __init__(self, exchanged: bool, multiply: Step, parts: int, add_parts: Step | None) -> None:
        self.exchanged = exchanged  # whether the kernels compute the transpose, taking b before a
        self.multiply, self.parts, self.add_parts = multiply, parts, add_parts


class Tiling(NamedTuple):
    """The shape of a work-group's tile and of a work-item's share; see `kernels/gemm/gpu.cl`."""

    rows: int
    columns: int
    own_rows: int
    own_columns: int
    depth: int
    stages: int = 2  # more only where slabs are copied in the background
    # In place of padding. Only for the tensor cores, and groups of at least 16 times `depth`.
    swizzled: bool = False

    @property
    def group_size(self) -> int:
        return self.rows * self.columns // (self.own_rows * self.own_columns)

    @property
    def local_elements(self) -> int:
        return self.stages * self.depth * (self.rows + self.columns + 8 * (not self.swizzled))


# Each list has the largest first. These fit the 256 registers of a Radeon, by the kernel's dtype.
_SMALL_TILING = Tiling(32, 32, 4, 4, 8)
_TILINGS = {
    "float32": [Tiling(128, 128, 8, 8, 8), Tiling(64, 64, 4, 8, 8), _SMALL_TILING],
    "uint32": [Tiling(64, 64, 4, 8, 8), _SMALL_TILING],
    "float64": [Tiling(64, 64, 4, 8, 4), _SMALL_TILING],
    "complex64": [Tiling(64, 64, 4, 8, 4), _SMALL_TILING],
    "uint64": [Tiling(64, 64, 4, 4, 4), _SMALL_TILING],
    "complex128": [Tiling(32, 32, 4, 4, 4)],
}
# For NVIDIA's GPUs, by the size of an element.
_NVIDIA_TILINGS = {
    4: [Tiling(128, 128, 16, 8, 8), Tiling(64, 64, 4, 8, 8), _SMALL_TILING],
    8: [Tiling(128, 128, 8, 8, 8), Tiling(64, 64, 4, 8, 8), _SMALL_TILING],
    16: [_SMALL_TILING],
}
# For those from compute capability 8.0, and for float64 on them from 9.0.
_SMALL_ASYNC_TILING = Tiling(32, 32, 4, 4, 8, 4)
_ASYNC_TILINGS = {
    4: [Tiling(128, 128, 8, 8, 16), Tiling(64, 64, 4, 8, 8, 4), _SMALL_ASYNC_TILING],
    8: [Tiling(128, 128, 8, 8, 8), Tiling(64, 64, 4, 8, 8, 4), _SMALL_ASYNC_TILING],
    16: [_SMALL_ASYNC_TILING],
}
_TENSOR_TILINGS = [
    Tiling(128, 128, 8, 8, 8, 3, swizzled=True),
    Tiling(64, 64, 4, 8, 8, 4, swizzled=True),
    _SMALL_ASYNC_TILING,
]


@plan_cache(thresholds.plans)
def plan_product(backend: "Backend", gpu: bool, c: Layout, a: Layout, b: Layout) -> Plan | None:
    """None if the stack has more separate axes than the kernels take."""
    strides = [broadcast_strides(x, c.ndim) for x in (a, b, c)]
    in_a, in_b, in_c = strides
    rows = Axis(c.shape[-2], in_a[-2], 0, in_c[-2])
    columns = Axis(c.shape[-1], 0, in_b[-1], in_c[-1])
    inner = Axis(a.shape[-1], in_a[-1], in_b[-2])
    extents, steps = collapse(c.shape, strides, [k for k in c.axis_order() if k < c.ndim - 2])
    stack = [Axis(extent, *step) for extent, step in zip(extents, steps, strict=True)][::-1]
    # A stack of matrices times one matrix is one taller product.
    if stack and rows.extent == 1 and not stack[0].b:
        rows = stack.pop(0)
    elif stack and _continues(stack[0], rows):
        rows = Axis(rows.extent * stack.pop(0).extent, rows.a, 0, rows.c)
    if len(stack) > _OUTER_AXES - 2:
        return None
    return _planned(_Planner(backend, gpu, c.dtype), rows, columns, inner, stack)


@plan_cache(thresholds.plans)
def plan_single_product(backend: "Backend", gpu: bool, a: Layout, b: Layout) -> Plan:
    """For two matrices, or a matrix and a vector, and a result in C order."""
    columns = Axis(b.shape[1], 0, b.moves[1], 1) if b.ndim == 2 else Axis(1)
    rows = Axis(a.shape[0], a.moves[0], 0, columns.extent) if a.ndim == 2 else Axis(1)
    inner = Axis(b.shape[0], a.moves[-1], b.moves[0])
    return _planned(_Planner(backend, gpu, a.dtype), rows, columns, inner, [])


def _continues(stack: Axis, rows: Axis) -> bool:
    return stack.a == rows.extent * rows.a and not stack.b and stack.c == rows.extent * rows.c


def _planned(
    planner: "_Planner", rows: Axis, columns: Axis, inner: Axis, stack: list[Axis]
) -> Plan:
    # The kernels write along the columns.
    exchanged = columns.extent == 1 or (rows.extent > 1 and abs(rows.c) < abs(columns.c))
    outer = [columns, rows] + stack
    if exchanged:
        outer, inner = [x.exchanged() for x in [rows, columns] + stack], inner.exchanged()
    return _in_parts(planner, _suits_tiles(outer, inner), outer, inner, exchanged)


@plan_cache(256)
def plan_contraction(
    backend: "Backend", gpu: bool, a: Layout, b: Layout, stack: int, inner: int
) -> Plan | None:
    """For operands whose axes are `stack` shared ones, their lines, and `inner` of terms.

    The result is in C order. None if the tiled kernels cannot take them.
    """
    first, second = _Operand.of(a, stack, inner), _Operand.of(b, stack, inner)
    extents, steps = collapse(a.shape, [a.strides, b.strides], range(stack))
    if first is None or second is None or len(extents) > _OUTER_AXES - 2:
        return None
    outer = [
        Axis(second.lines, 0, second.line_stride, 1),
        Axis(first.lines, first.line_stride, 0, second.lines),
    ]
    for extent, step in zip(extents[::-1], steps[::-1], strict=True):
        outer.append(Axis(extent, step[0], step[1], _count(outer)))
    terms = Axis(first.terms, first.term_stride, second.term_stride)
    planner = _Planner(backend, gpu, a.dtype, (first.walks, second.walks))
    plan = _in_parts(planner, True, outer, terms, False)
    return plan if plan.multiply.name == "gemm_tiles" else None


class _Operand(NamedTuple):
    """A matrix with two strides, or else with the struct Walks."""

    lines: int
    terms: int
    line_stride: int = 0
    term_stride: int = 0
    walks: bytes = b""

    @staticmethod
    def of(layout: Layout, stack: int, inner: int) -> "_Operand | None":
        shape, first_term = layout.shape, layout.ndim - inner
        sides = math.prod(shape[stack:first_term]), math.prod(shape[first_term:])
        if (matrices := reshape_layout(layout, shape[:stack] + sides)) is not None:
            return _Operand(*sides, matrices.strides[-2], matrices.strides[-1])
        lines = walk_along(layout, range(stack, first_term))
        terms = walk_along(layout, range(first_term, layout.ndim))
        return _Operand(*sides, walks=lines + terms) if lines and terms else None


def _in_parts(
    planner: "_Planner", in_tiles: bool, outer: list[Axis], inner: Axis, exchanged: bool
) -> Plan:
    step = planner.step(in_tiles, outer, inner)
    parts = step.groups[1]
    if parts == 1:
        return Plan(exchanged, step, 1, None)
    into_parts, from_parts, size = [], [], 1
    for axis in outer:
        into_parts.append(Axis(axis.extent, axis.a, axis.b, size))
        from_parts.append(Axis(axis.extent, size, 0, axis.c))
        size *= axis.extent
    step = planner.step(in_tiles, into_parts, Axis(inner.extent, inner.a, inner.b, size))
    return Plan(exchanged, step, parts, planner.direct(from_parts, Axis(parts, size), True))


def _suits_tiles(outer: list[Axis], inner: Axis) -> bool:
    columns, rows = outer[0], outer[1]
    narrow, wide = min(columns.extent, rows.extent), max(columns.extent, rows.extent)
    if float(_count(outer)) * inner.extent < _LEAST_TILED_WORK or inner.extent < 4:
        return False
    return narrow >= 12 or (narrow > 4 and wide >= 64 and inner.extent >= 32)


def _count(axes: list[Axis]) -> int:
    count = 1
    for axis in axes:
        count *= axis.extent
    return count


def _product(outer: list[Axis], inner: Axis, chunk: int) -> bytes:
    """The struct Product of `kernels/gemm/product.cl`."""
    fields: list[int] = []
    for axis in outer:
        fields += axis.extent, axis.a, axis.b, axis.c
    fields += (1, 0, 0, 0) * (_OUTER_AXES - len(outer))
    fields += inner.extent, inner.a, inner.b, inner.c, chunk
    return pack_indices(fields, True)


def _cut(terms: int, wanted_parts: int, shortest: int, longest: int) -> tuple[int, int]:
    """The number of parts of a sum, and their length: a multiple of 32, to keep alignment."""
    parts = max(1, min(wanted_parts, terms // shortest), ceil_div(terms, max(shortest, longest)))
    chunk = 32 * max(1, ceil_div(terms, 32 * parts))
    return max(1, ceil_div(terms, chunk)), chunk


class _Planner:
    def __init__(
        self, backend: "Backend", gpu: bool, dtype: DType, walks: tuple[bytes, bytes] = (b"", b"")
    ) -> None:
        self._backend, self._gpu, self._walks = backend, gpu, walks
        # The overflow of unsigned integers is defined, and gives the same bits.
        self._dtype = numpy.dtype(f"u{dtype.itemsize}") if dtype.kind == "i" else dtype
        self._is_async = backend.nvidia_generation >= 8
        self._has_mma = backend.nvidia_generation >= 9 and dtype == FLOAT64

    def step(self, in_tiles: bool, outer: list[Axis], inner: Axis) -> Step:
        return self._tiled(outer, inner) if in_tiles else self.direct(outer, inner, False)

    def _kernels(self, name: str, **parameters: Any) -> KernelFile:
        return KernelFile(self._backend, f"gemm/{name}.cl", T=self._dtype, **parameters)

    def direct(self, outer: list[Axis], inner: Axis, adding_parts: bool) -> Step:
        elements, terms = _count(outer), inner.extent
        group = self._backend.group_size if self._gpu else min(16, self._backend.group_size)
        busy = self._backend.compute_units * (1024 if self._gpu else 256)
        adjacent = _terms_are_adjacent(outer, inner)
        team = 1
        if self._gpu:
            # A whole warp reads neighbouring memory: along the terms, or else along c.
            widest = group if adjacent else max(1, group // min(32, elements))
            wanted = max(busy // elements, 32 * adjacent, terms // 64 * adjacent)
            team = max(1, min(widest, wanted, terms // 8))
        team_bits = bit_length(team) - 1
        wanted_parts = 1 if adding_parts else busy // (elements << team_bits)
        weight = _DIRECT_SLOWDOWN * weight_of(self._dtype)
        longest = _LONGEST_PART if adding_parts else self._longest_part(weight * group >> team_bits)
        parts, chunk = _cut(terms, wanted_parts, 64 << team_bits, longest)
        return Step(
            _direct_kernels(self._backend, self._dtype, group, self._gpu),
            "gemm_direct",
            (ceil_div(elements, group >> team_bits), parts),
            group,
            _product(outer, inner, chunk),
            (elements, team_bits, adjacent, adding_parts),
            float(elements) * terms * weight,
        )

    def _tiled(self, outer: list[Axis], inner: Axis) -> Step:
        backend, (in_a, in_b) = self._backend, self._walks
        walking = {"A_WALKS": bool(in_a), "B_WALKS": bool(in_b)}
        if self._gpu:
            tiling = self._tiling(outer, inner)
            rows, columns, group = tiling.rows, tiling.columns, tiling.group_size
            if not self._fits(tiling):
                return self.direct(outer, inner, False)
            kernels = self._kernels(
                "gpu",
                TILE_ROWS=rows,
                TILE_COLUMNS=columns,
                OWN_ROWS=tiling.own_rows,
                OWN_COLUMNS=tiling.own_columns,
                DEPTH=tiling.depth,
                STAGES=tiling.stages,
                SWIZZLED=tiling.swizzled,
                GROUP=group,
                ASYNC=self._is_async,
                MMA=self._has_mma,
                **walking,
            )
        else:
            rows, columns, group = 64, 64 // self._dtype.itemsize, 1
            kernels = self._kernels("cpu", TILE_ROWS=rows, TILE_COLUMNS=columns, **walking)
        across, down = ceil_div(outer[0].extent, columns), ceil_div(outer[1].extent, rows)
        tiles = across * down * _count(outer[2:])
        busy = backend.compute_units * (2**14 // (rows * columns) if self._gpu else 4)
        per_term = rows * columns * weight_of(self._dtype)
        parts, chunk = _cut(inner.extent, busy // tiles, 256, self._longest_part(per_term))
        # The struct has room for both operands' walks, or for neither.
        sizes = _product(outer, inner, chunk) + (in_a or in_b) + (in_b or in_a), (down, across)
        work = tiles * inner.extent * per_term
        return Step(kernels, "gemm_tiles", (tiles, parts), group, *sizes, work)

    def _longest_part(self, work_per_term: int) -> int:
        """A launch can be cut only between groups, so each must be short enough for one unit."""
        per_unit = self._backend.longest_launch / self._backend.compute_units
        return int(min(_LONGEST_PART, per_unit / work_per_term))

    def _tiling(self, outer: list[Axis], inner: Axis) -> Tiling:
        """The largest tiling that the matrix fills well, with a tile for every compute unit."""
        backend, size, (columns, rows, *stack) = self._backend, self._dtype.itemsize, outer
        tilings = _TILINGS[self._dtype.name]
        if backend.is_nvidia:
            tilings = (_ASYNC_TILINGS if self._is_async else _NVIDIA_TILINGS)[size]
        for tiling in _TENSOR_TILINGS if self._has_mma else tilings:
            tiles = ceil_div(rows.extent, tiling.rows) * ceil_div(columns.extent, tiling.columns)
            filled = rows.extent * columns.extent / (tiles * tiling.rows * tiling.columns)
            enough = tiles * _count(stack) >= backend.compute_units
            # A large tile runs nearly alone on its unit, so nothing hides its start and its end.
            lasting = tiling.rows <= max(64, inner.extent)
            if filled > 0.7 and enough and lasting and self._fits(tiling):
                return tiling
        return tilings[-1]

    def _fits(self, tiling: Tiling) -> bool:
        backend, local_bytes = self._backend, tiling.local_elements * self._dtype.itemsize
        return tiling.group_size <= backend.group_size and local_bytes <= backend.local_bytes


@plan_cache(64)
def _direct_kernels(backend: "Backend", dtype: DType, group: int, gpu: bool) -> KernelFile:
    return KernelFile(backend, "gemm/direct.cl", T=dtype, GROUP=group, TEAMS=gpu)


def _terms_are_adjacent(outer: list[Axis], inner: Axis) -> bool:
    """Whether the larger operand lies closest together along the terms of a sum."""
    count_a = count_b = 1
    along_a = along_b = True
    for axis in outer:
        if axis.a:
            count_a, along_a = count_a * axis.extent, along_a and abs(inner.a) <= abs(axis.a)
        if axis.b:
            count_b, along_b = count_b * axis.extent, along_b and abs(inner.b) <= abs(axis.b)
    return along_a if count_a >= count_b else along_b
