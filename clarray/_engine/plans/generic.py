"""Plans for the generic kernels, which run a trace one step at a time."""

import struct
from typing import TYPE_CHECKING, Any, NamedTuple

from ..._codegen.generic import SOURCE_IOTA, SOURCE_SCALAR, GenericKernel, generic_source, kin
from ..._meta.dtypes import DEVICE_DTYPES
from ..._meta.layout import Layout, broadcast_strides, collapse
from ..._meta.operations import COSTLY, Operation, PerLane
from ..._meta.primitives import pack_long
from ..._runtime.limits import GroupTooLarge, plan_cache, replanned
from ..graph import Node, new_leaf
from ..thresholds import thresholds
from ..trace import Trace
from .common import ceil_div, pad_rank

if TYPE_CHECKING:
    from ..._runtime.backend import Backend
    from ..._runtime.compiler import Kernel

_RANK = 4
_CPU_CHUNK = 4096
_SOURCES = {dtype: number for number, dtype in enumerate(DEVICE_DTYPES)}
_source = struct.Struct("q16s").pack


class _StepPlan(NamedTuple):
    kernel: "Kernel"
    global_size: tuple[int]
    group_size: tuple[int]
    strides: list[bytes]  # of the result and of three inputs
    tail: bytes


def run_generic(backend: "Backend", trace: Trace, outputs: dict[int, Node]) -> None:
    values: dict[int, Node] = {}
    last_use = {used: number for number, step in enumerate(trace.steps) for used in step[1:]}
    for number, (node, (operation, *arguments)) in enumerate(
        zip(trace.nodes, trace.steps, strict=True)
    ):
        if not arguments:
            values[number] = node
            continue
        inputs = [values.get(k, arg) for k, arg in zip(arguments, node.args, strict=True)]
        values[number] = outputs.get(number) or new_leaf(backend, node.layout)
        try:
            _run_step(backend, operation, [values[number], *inputs])
        except GroupTooLarge:
            replanned(_run_step)(backend, operation, [values[number], *inputs])
        for used in arguments:
            if last_use[used] == number:
                values.pop(used, None)


def _run_step(backend: "Backend", operation: Operation, operands: list[Any]) -> None:
    operands += [b""] * (4 - len(operands))
    layouts = tuple([None if type(x) is bytes else x.layout for x in operands])
    plan = _plan(backend, backend.gpu_schedules, operation, layouts)
    arguments: list[Any] = []
    block: list[bytes] = []
    for operand, strides in zip(operands, plan.strides, strict=True):
        if type(operand) is bytes:
            block += pack_long(0), strides, _source(SOURCE_SCALAR, operand)
            arguments.append(operands[0].buffer)
        else:
            source = SOURCE_IOTA if operand.buffer is None else _SOURCES[operand.layout.dtype]
            block += pack_long(operand.offset), strides, _source(source, b"")
            arguments.append(operand.buffer or operands[0].buffer)
    arguments.append(b"".join([*block, plan.tail]))
    backend.launch(plan.kernel, plan.global_size, plan.group_size, arguments)


@plan_cache(thresholds.plans)
def _plan(
    backend: "Backend", on_gpu: bool, operation: Operation, layouts: tuple[Layout | None, ...]
) -> _StepPlan:
    domain = layouts[0]
    assert domain is not None
    strides = [broadcast_strides(x, domain.ndim) if x else (0,) * domain.ndim for x in layouts]
    extents, along = collapse(domain.shape, strides, domain.axis_order())
    pad_rank(extents, along, _RANK, len(layouts))
    rank, operations = len(extents), kin(operation)
    per_item, group = (1, backend.group_size) if on_gpu else (_CPU_CHUNK, 1)
    width = 8 if not on_gpu and _has_vector_builtin(operation) else 1
    kernel = GenericKernel(operations, rank, width, per_item, backend.has_float64)
    return _StepPlan(
        backend.compiler.program(generic_source, kernel).main,
        (ceil_div(domain.size, per_item * group) * group,),
        (group,),
        [struct.pack(f"{rank}q", *operand) for operand in zip(*along, strict=True)],
        struct.pack(f"{rank + 2}q", *extents, domain.size, operations.index(operation)),
    )


def _has_vector_builtin(operation: Operation) -> bool:
    """A CPU's scalar and vector exp differ in the last bit. Both tiers must use the same one."""
    if operation.cost < COSTLY or any(dtype.kind != "f" for dtype in operation.inputs):
        return False
    return not isinstance(operation.form, PerLane)
