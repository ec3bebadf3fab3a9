"""Source of the generic kernels, which run one operation with everything else as arguments."""

from functools import cache
from typing import NamedTuple

import numpy

from .._meta.dtypes import DEVICE_DTYPES, FLOAT64, INT64, DType, real_dtype
from .._meta.operations import CHEAP, TABLE, Operation, copy_as, typed
from . import expressions, library, templates
from .body import Source
from .expressions import stored_type, value_type

SOURCE_SCALAR, SOURCE_IOTA = -1, -2


class GenericKernel(NamedTuple):
    operations: tuple[Operation, ...]
    rank: int
    width: int
    per_item: int
    float64: bool


@cache
def kin(operation: Operation) -> tuple[Operation, ...]:
    """The operations that share a kernel with this one: the cheap ones on the same dtype."""
    family = _cheap_operations(operation.inputs[-1])
    return family if operation in family else (operation,)


@cache
def _cheap_operations(dtype: DType) -> tuple[Operation, ...]:
    family = [copy_as(dtype)]
    for name, row in TABLE.items():
        if row.cost == CHEAP and dtype.kind in row.forms and hasattr(numpy, name):
            signature = f"{dtype.char * row.arity}->"
            loops = [loop for loop in getattr(numpy, name).types if loop.startswith(signature)]
            family += [typed(name, (dtype,) * row.arity, numpy.dtype(k[-1])) for k in loops[:1]]
    return tuple(family)


def generic_source(kernel: GenericKernel) -> Source:
    first, width = kernel.operations[0], kernel.width
    inputs = max((operation.inputs for operation in kernel.operations), key=len)
    loads = [
        f"lanes{k}[lane] = read_{dtype}_from(in{k}, p.operands[{k + 1}], "
        f"locate(p.operands[{k + 1}], index));"
        for k, dtype in enumerate(inputs)
    ]
    if first.name == "gather":
        loads = [loads[1], loads[0].replace("index));", "index) + lanes1[lane]);")]
    name = f"generic_{first.name.strip('_') if len(kernel.operations) == 1 else 'cheap'}"
    name += f"_{inputs[-1]}"
    parts = {
        "name": name,
        "rank": kernel.rank,
        "loaders": "\n\n".join(_loader(dtype, kernel.float64) for dtype in dict.fromkeys(inputs)),
        "declare_lanes": "\n".join(
            f"{value_type(dtype)} lanes{k}[WIDTH];" for k, dtype in enumerate(inputs)
        ),
        "load_lanes": "\n".join(loads),
        "gather_lanes": "\n".join(
            f"const {value_type(dtype, width)} {'abc'[k]} = "
            + (f"vload{width}(0, lanes{k});" if width > 1 else f"lanes{k}[0];")
            for k, dtype in enumerate(inputs)
        ),
        "cases": "\n".join(_case(*case, width) for case in enumerate(kernel.operations)),
    }
    text = templates.fill(templates.read("elementwise/generic.cl"), parts)
    constants = templates.definitions(WIDTH=width, PER_ITEM=kernel.per_item)
    # Four pointers, four operands, and the rest of the struct.
    words = 4 + 4 * (kernel.rank + 4) + kernel.rank + 2
    return Source(name, library.link(constants + text), parameter_bytes=8 * words)


def _loader(target: DType, float64: bool) -> str:
    kind = value_type(target)
    cases = [
        f"case SCALAR: {{ union {{ ulong bits[2]; {kind} value; }} given = "
        "{{x.scalar[0], x.scalar[1]}}; return given.value; }",
        f"case IOTA: return {expressions.cast('at', INT64, target)};",
    ]
    for number, source in enumerate(DEVICE_DTYPES):
        if float64 or real_dtype(source) != FLOAT64:
            value = expressions.decode(f"((global const {stored_type(source)} *)from)[at]", source)
            cases.append(f"case {number}: return {expressions.cast(value, source, target)};")
    head = f"SELDOM {kind} read_{target}_from(global const void *from, const operand x, long at)"
    lines = [*templates.block("switch (x.source)", cases), f"return ({kind})(0);"]
    return "\n".join(templates.block(head, lines))


def _case(number: int, operation: Operation, width: int) -> str:
    output = operation.output
    operands = "abc"[: len(operation.inputs)]
    value = "a" if operation.name == "gather" else expressions.apply(operation, operands, width)
    lanes = [expressions.lane("result", k, width) for k in range(width)]
    lines = [
        f"const {stored_type(output, width)} result = {expressions.encode(value, output, width)};",
        *(
            f"if (live > {k}) ((global {stored_type(output)} *)out)[out_at[{k}]] = {result};"
            for k, result in enumerate(lanes)
        ),
        "break;",
    ]
    return "\n".join(templates.block(f"case {number}: /* {operation.name} */", lines))
