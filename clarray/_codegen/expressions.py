"""OpenCL C expressions for values of NumPy dtypes: casts, literals and operations.

A value is a vector of `width` lanes. Complex values exist at width 1 only.
"""

import math
from collections.abc import Sequence
from typing import Any

from .._meta.dtypes import BOOL, C_TYPES, FLOAT16, FLOAT32, FLOAT64, DType, memory_type, real_dtype
from .._meta.operations import OPERANDS, Operation, PerLane
from . import templates
from .library import type_names


def suffix(width: int) -> str:
    return str(width) if width > 1 else ""


def value_type(dtype: DType, width: int = 1) -> str:
    return C_TYPES[dtype] + suffix(width)


def value_bytes(dtype: DType) -> int:
    return (FLOAT32 if dtype == FLOAT16 else dtype).itemsize


def stored_type(dtype: DType, width: int = 1) -> str:
    return memory_type(dtype) + suffix(width)


def lane(value: str, index: int, width: int) -> str:
    return f"{value}.s{index:x}" if width > 1 else value


def vector(type_name: str, lanes: Sequence[str]) -> str:
    return f"({type_name})({', '.join(lanes)})"


def lane_numbers(scalar_type: str, width: int) -> str:
    return vector(scalar_type + suffix(width), [str(k) for k in range(width)])


def literal(value: Any, dtype: DType, width: int = 1) -> str:
    if dtype.kind == "c":
        parts = complex(value).real, complex(value).imag
        return vector(C_TYPES[dtype], [literal(part, real_dtype(dtype)) for part in parts])
    if dtype.kind != "f":
        text = f"0x{int(value) % 2 ** (8 * dtype.itemsize):x}UL"
    elif math.isfinite(value):
        text = float(value).hex() + "f" * (dtype != FLOAT64)
    else:
        text = "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
    text = f"({value_type(dtype, width)})(({C_TYPES[dtype]}){text})"
    # Rusticl crashes on a struct that is set from a constant of byte lanes. A call is no constant.
    return _convert(text, dtype, width) if width > 1 and dtype.itemsize == 1 else text


def decode(stored: str, dtype: DType, width: int = 1) -> str:
    """The value of what was read from memory."""
    if dtype == FLOAT16:
        return f"from_half_float{suffix(width)}({stored})"
    # A view of bytes as bools may hold more than 0 and 1.
    return f"min({stored}, (uchar{suffix(width)})1)" if dtype == BOOL else stored


def encode(value: str, dtype: DType, width: int = 1) -> str:
    """What to write to memory for a value."""
    return f"to_half_float{suffix(width)}({value})" if dtype == FLOAT16 else value


def _convert(value: str, dtype: DType, width: int) -> str:
    if width == 1:
        return f"(({C_TYPES[dtype]})({value}))"
    return f"convert_{value_type(dtype, width)}({value})"


def _truth(condition: str, width: int) -> str:
    """0 or 1; a comparison of vectors gives -1 for true."""
    if width == 1:
        return f"((uchar)(({condition}) != 0))"
    return f"(convert_uchar{width}({condition}) & (uchar)1)"


def _round_to_half(value: str, source: DType, width: int) -> str:
    return decode(f"to_half_{value_type(source, width)}({value})", FLOAT16, width)


def cast(value: str, source: DType, target: DType, width: int = 1) -> str:
    if source == target:
        return value
    if source.kind == "c":
        if target.kind == "c":
            return f"convert_{C_TYPES[real_dtype(target)]}2({value})"
        if target == BOOL:
            return _truth(f"{value}.x != 0 || {value}.y != 0", 1)
        return cast(f"{value}.x", real_dtype(source), target)
    if target.kind == "c":
        return f"from_real_{C_TYPES[target]}({cast(value, source, real_dtype(target))})"
    if target == BOOL:
        return _truth(f"{value} != ({C_TYPES[source]})0", width)
    if target == FLOAT16:
        if source == FLOAT64:
            return _round_to_half(value, source, width)
        return _round_to_half(cast(value, source, FLOAT32, width), FLOAT32, width)
    if source.kind == "f" and target.kind in "iu":
        # Through a signed type that holds the target's range, so that negative values wrap.
        through = {"uint32": "long", "int64": "long", "uint64": "ulong"}.get(target.name, "int")
        value = f"to_{through}_{value_type(source, width)}({value})"
    return _convert(value, target, width)


def apply(operation: Operation, operands: Sequence[str], width: int = 1) -> str:
    """The operation on variables that already have its input dtypes."""
    if isinstance(operation.form, PerLane) and width > 1:
        lanes = [apply(operation, [lane(x, k, width) for x in operands]) for k in range(width)]
        return vector(value_type(operation.output, width), lanes)

    names = type_names(C_TYPES[operation.inputs[-1]], suffix(width))
    zero = f"({names['I']})0"
    values = {
        **names,
        "A": value_type(operation.inputs[0], width),
        "R": value_type(operation.output, width),
        "mask": operands[0] if width == 1 else f"convert_{names['I']}({operands[0]}) != {zero}",
    }
    for letter, operand in zip(OPERANDS, operands, strict=False):
        values[letter] = operand
        # C promotes a narrow scalar to int, in which a product can overflow.
        unsigned = f"({names['WIDE']})" if width == 1 else f"as_{names['U']}"
        values[f"u{letter}"] = f"{unsigned}({operand})"
    value = templates.fill(operation.form, values)

    if operation.output == BOOL:
        return _truth(value, width)
    if operation.output.kind in "iu":
        return _convert(value, operation.output, width)
    if operation.output == FLOAT16 and operation.name not in ("_copy", "_where"):
        return _round_to_half(value, FLOAT32, width)
    return value


def function(name: str, operation: Operation, width: int = 1, inline: bool = True) -> str:
    """The operation as a function of its own."""
    letters = OPERANDS[: len(operation.inputs)]
    typed = zip(operation.inputs, letters, strict=True)
    parameters = ", ".join(f"{value_type(dtype, width)} {letter}" for dtype, letter in typed)
    head = f"{value_type(operation.output, width)} {name}({parameters})"
    if operation.name == "_copy":
        value = cast("a", operation.inputs[0], operation.output, width)
    else:
        value = apply(operation, letters, width)
    if inline:
        return templates.function(head, [f"return {value};"])
    return "\n".join(templates.block(f"__attribute__((noinline)) {head}", [f"return {value};"]))
