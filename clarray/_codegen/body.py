"""The part that every fused kernel shares: arguments, loads, the expression and stores.

A schedule (a file of `kernels/`) walks the index space. It gives the body the coordinates that
`Fusion.axes` names, `column` for the innermost axis, and `live`, the number of lanes that exist.
"""

import re
from collections import Counter
from enum import IntEnum
from typing import Any, NamedTuple

from .._meta.dtypes import C_TYPES, DType, real_dtype
from .._meta.operations import COSTLY, OPERANDS, TABLE, Operation
from . import expressions, library, templates
from .expressions import stored_type, value_type

# An operation, then for each argument the number of an earlier step, or SCALAR.
Step = tuple[Any, ...]
SCALAR = -1
_REPEATED = 4


class Access(IntEnum):
    """How an operand lies along the innermost axis."""

    BROADCAST = 0  # one element for all lanes
    ALIGNED = 1  # contiguous, and aligned for one vector access
    CONTIGUOUS = 2
    STRIDED = 3
    TILED = 4  # read through a tile of local memory


class Operand(NamedTuple):
    inner: Access
    moves: tuple[bool, ...]  # for each outer axis: whether its stride may be other than 0


class Fusion(NamedTuple):
    steps: tuple[Step, ...]
    stored: tuple[int, ...]  # the steps that are written to memory
    operands: tuple[Operand, ...]  # the steps without arguments, then the stored ones
    axes: tuple[str, ...]
    width: int
    ragged: bool  # whether a row may end in a part of a vector
    wide_index: bool
    lane_step: int = 1


class Source(NamedTuple):
    """A program, and the fields of its parameter block that follow the offsets and scalars."""

    name: str
    text: str
    fields: tuple[str, ...] = ()
    # No kernel's parameters are larger. The default is what every full-profile device takes.
    parameter_bytes: int = 1024


def title(steps: tuple[Step, ...]) -> str:
    """A kernel name that tells a reader of a profile what is computed."""
    names = [step[0].name.strip("_") for step in steps if len(step) > 1]
    distinct = [name for name in dict.fromkeys(names) if name not in ("copy", "total")] or ["copy"]
    return "_".join(distinct[:4]) + "_etc" * (len(distinct) > 4)


def locate(flat: str, names: list[str], wide_index: bool) -> str:
    """Statements that split the index `flat` into the coordinates `names`, slowest first."""
    lines = []
    rest = flat
    for name in reversed(names[1:]):
        if wide_index:
            quotient = f"{rest} / p.{name}_extent"
        else:
            quotient = f"(mul_hi((uint){rest}, (uint)p.{name}_magic) + {rest}) >> p.{name}_shift"
        lines.append(f"const index_t above_{name} = {quotient};")
        lines.append(f"const index_t {name} = {rest} - above_{name} * p.{name}_extent;")
        rest = f"above_{name}"
    return "\n".join(lines + [f"const index_t {name} = {rest};" for name in names[:1]])


def _names_of_repeated(steps: tuple[Step, ...]) -> dict[Operation, str]:
    """The costly operations to call rather than copy: a loop's 14 sines took seconds to build."""
    uses = Counter(step[0] for step in steps if step[0].cost >= COSTLY and step[0].name in TABLE)
    return {x: f"repeated{k}" for k, (x, count) in enumerate(uses.items()) if count >= _REPEATED}


class Body:
    def __init__(self, fusion: Fusion) -> None:
        self.fusion = fusion
        self.width = fusion.width
        sources = [number for number, step in enumerate(fusion.steps) if len(step) == 1]
        self.operand_of = {number: k for k, number in enumerate(sources)}
        self.stores = list(enumerate(fusion.stored, len(sources)))
        self.loads = [(k, n) for n, k in self.operand_of.items() if self._name(n) == "load"]
        self._outlined = _names_of_repeated(fusion.steps) if self.width == 1 else {}

    def statements(self) -> list[str]:
        """Computes `v0`, `v1`, ... for the steps, and stores those that are stored."""
        return self._load() + self._compute() + self._store()

    def dtype(self, number: int) -> DType:
        operation: Operation = self.fusion.steps[number][0]
        return operation.output

    def position(self, k: int) -> str:
        """The offset of the first lane of operand `k`."""
        operand = self.fusion.operands[k]
        moving = (
            axis for axis, moves in zip(self.fusion.axes, operand.moves, strict=True) if moves
        )
        terms = [f"{axis} * p.stride{k}_{axis}" for axis in moving]
        if operand.inner in (Access.ALIGNED, Access.CONTIGUOUS):
            terms.append("column")
        elif operand.inner is not Access.BROADCAST:
            terms.append(f"column * p.stride{k}_column")
        return f"p.offset{k} + ({' + '.join(terms) or 0})"

    def program(
        self, name: str, schedule: str, header: str, results: list[str], **parts: str
    ) -> Source:
        """The schedule with `parts` filled in. `results` declares further pointer arguments."""
        pointers = [
            f"global const {stored_type(self.dtype(n))} *{'restrict ' * bool(results)}in{k}"
            for n, k in self.operand_of.items()
            if self._name(n) != "iota"
        ]
        pointers += [f"global {stored_type(self.dtype(n))} *out{k}" for k, n in self.stores]
        arguments = ",\n    ".join(["", *pointers, *results, "const parameters p"])[1:]
        kernel = templates.fill(
            templates.read(schedule), {"name": name, "arguments": arguments, **parts}
        )
        fields = tuple(dict.fromkeys(re.findall(r"\bp\.(?!offset|scalar)(\w+)", kernel)))
        members = [f"long offset{k};" for k in range(len(self.fusion.operands))]
        scalars = [
            dtype
            for operation, *inputs in self.fusion.steps
            for dtype, argument in zip(operation.inputs, inputs, strict=True)
            if argument == SCALAR
        ]
        members += self._scalar_members(scalars) + [f"index_t {field};" for field in fields]
        if len(fields) % 2 and not self.fusion.wide_index:
            # Drivers check the size of a struct, and disagree on it if its end needs padding.
            members.append("int padding;")
        for operation, function in self._outlined.items():
            header += "\n" + expressions.function(function, operation, inline=False)
        text = (
            f"typedef {'long' if self.fusion.wide_index else 'int'} index_t;\n// library\n"
            + templates.definitions(
                WIDTH=self.width, RAGGED=self.fusion.ragged, LANE_STEP=self.fusion.lane_step
            )
            + "\n".join(templates.block("typedef struct", members))
            + f" parameters;\n\n{header}\n{kernel}"
        )
        words = len(pointers) + len(results) + len(self.fusion.operands)
        words += len(fields) if self.fusion.wide_index else (len(fields) + 1) // 2
        size = 8 * words + sum(max(8, dtype.itemsize) for dtype in scalars)
        return Source(name, library.link(text), fields, size)

    def _name(self, number: int) -> str:
        name: str = self.fusion.steps[number][0].name
        return name

    def _scalar_members(self, dtypes: list[DType]) -> list[str]:
        # Arrays, to pad each to eight bytes without the alignment of a vector type.
        members = []
        for k, dtype in enumerate(dtypes):
            part = real_dtype(dtype)
            count = max(8, dtype.itemsize) // expressions.value_bytes(part)
            members.append(f"{C_TYPES[part]} scalar{k}[{count}];")
        return members

    def _lane_stride(self, k: int) -> str:
        contiguous = self.fusion.operands[k].inner in (Access.ALIGNED, Access.CONTIGUOUS)
        return "LANE_STEP" if contiguous else f"LANE_STEP * p.stride{k}_column"

    def _whole_or_part(self, whole: list[str], part: list[str]) -> list[str]:
        if whole == part or not self.fusion.ragged:
            return whole
        return templates.block("if (live == WIDTH)", whole) + templates.block("else", part)

    def _read(self, k: int, number: int, whole: bool) -> str:
        inner, kind = self.fusion.operands[k].inner, stored_type(self.dtype(number), self.width)
        if inner is Access.TILED:
            return f"tile{k}[across][down]"
        if inner is Access.BROADCAST or self.width == 1:
            return f"({kind})(*from{k})"
        if whole and inner is Access.ALIGNED:
            return f"*(global const {kind} *)from{k}"
        if whole and inner is Access.CONTIGUOUS and self.fusion.lane_step == 1:
            return f"vload{self.width}(0, from{k})"
        function, count = ("load_lanes", "WIDTH") if whole else ("load_end", "live")
        return f"{function}_{kind}(from{k}, {self._lane_stride(k)}, {count})"

    def _write(self, k: int, number: int, whole: bool) -> str:
        inner, kind = self.fusion.operands[k].inner, stored_type(self.dtype(number), self.width)
        value = expressions.encode(f"v{number}", self.dtype(number), self.width)
        if self.width == 1:
            return f"*to{k} = {value};"
        if whole and inner is Access.ALIGNED:
            return f"*(global {kind} *)to{k} = {value};"
        if whole and inner is Access.CONTIGUOUS and self.fusion.lane_step == 1:
            return f"vstore{self.width}({value}, 0, to{k});"
        function, count = ("store_lanes", "WIDTH") if whole else ("store_end", "live")
        return f"{function}_{kind}({value}, to{k}, {self._lane_stride(k)}, {count});"

    def _load(self) -> list[str]:
        lines = []
        for k, n in self.loads:
            kind = stored_type(self.dtype(n))
            lines.append(f"global const {kind} *from{k} = in{k} + {self.position(k)};")
            lines.append(f"{stored_type(self.dtype(n), self.width)} loaded{k};")
        whole, part = (
            [f"loaded{k} = {self._read(k, n, whole)};" for k, n in self.loads]
            for whole in (True, False)
        )
        return lines + self._whole_or_part(whole, part)

    def _store(self) -> list[str]:
        lines = [
            f"global {stored_type(self.dtype(n))} *to{k} = out{k} + {self.position(k)};"
            for k, n in self.stores
        ]
        whole, part = ([self._write(k, n, w) for k, n in self.stores] for w in (True, False))
        return lines + self._whole_or_part(whole, part)

    def _compute(self) -> list[str]:
        lines = []
        scalars = 0
        for number, (operation, *arguments) in enumerate(self.fusion.steps):
            if operation.name in ("table", "address"):
                continue
            if operation.name == "load":
                value = f"loaded{self.operand_of[number]}"
                value = expressions.decode(value, operation.output, self.width)
            elif operation.name == "iota":
                value = self._iota(self.operand_of[number], operation.output)
            elif operation.name == "wrap":
                lines += self._wrap(number, arguments[0], arguments[1], scalars)
                value = expressions.decode(f"wrapped{number}", operation.output, self.width)
                scalars += 2
            else:
                operands: list[str] = []
                for dtype, argument in zip(operation.inputs, arguments, strict=True):
                    if argument == SCALAR:
                        operand = self._scalar(scalars, dtype)
                        scalars += 1
                    else:
                        operand = expressions.cast(
                            f"v{argument}", self.dtype(argument), dtype, self.width
                        )
                    if operand != f"v{argument}":
                        name = f"v{number}{OPERANDS[len(operands)]}"
                        lines.append(f"const {value_type(dtype, self.width)} {name} = {operand};")
                        operand = name
                    operands.append(operand)
                value = self._apply(number, operation, operands, lines)
            lines.append(f"const {value_type(operation.output, self.width)} v{number} = {value};")
        return lines

    def _apply(
        self, number: int, operation: Operation, operands: list[str], lines: list[str]
    ) -> str:
        """The value of a step. A subclass may add statements that it needs to `lines`."""
        if operation.name == "gather":
            table = self.operand_of[self.fusion.steps[number][1]]
            return self._gather(table, operands[1], operation)
        if operation in self._outlined:
            return f"{self._outlined[operation]}({', '.join(operands)})"
        return expressions.apply(operation, operands, self.width)

    def _scalar(self, k: int, dtype: DType) -> str:
        parts = [f"p.scalar{k}[{part}]" for part in range(2 if dtype.kind == "c" else 1)]
        return expressions.vector(value_type(dtype, self.width), parts)

    def _iota(self, k: int, dtype: DType) -> str:
        scalar, kind = C_TYPES[dtype], value_type(dtype, self.width)
        first = f"({kind})(({scalar})({self.position(k)}))"
        if self.width == 1 or self.fusion.operands[k].inner is Access.BROADCAST:
            return first
        # Lanes past the end repeat the last, since a gather may use them as addresses.
        lanes = f"min({expressions.lane_numbers(scalar, self.width)}, ({kind})(live - 1))"
        return f"{first} + {lanes} * ({scalar})({self._lane_stride(k)})"

    def _wrap(self, number: int, address: int, index: int, scalar: int) -> list[str]:
        k, j = self.operand_of[address], self.operand_of[index]
        inner, step = self.fusion.operands[k].inner, self.fusion.lane_step
        kind, shift = stored_type(self.dtype(address), self.width), f"p.scalar{scalar}[0]"

        def jump(lane: int) -> str:
            at = expressions.lane(f"v{index}", lane, self.width)
            return f"({at} < {shift} ? p.scalar{scalar + 1}[0] : 0)"

        name = f"wrapped{number}"
        start = f"global const {stored_type(self.dtype(address))} *from{k} = in{k} + "
        start += f"({self.position(k)} + {jump(0)});"
        if self.width == 1 or inner is Access.BROADCAST:
            return [
                f"{kind} {name};",
                *templates.block("", [start, f"{name} = ({kind})(*from{k});"]),
            ]
        stride = self._lane_stride(k)
        whole = f"load_lanes_{kind}(from{k}, {stride}, WIDTH)"
        if inner is not Access.STRIDED and step == 1:
            whole = f"load_row_{kind}(from{k})"
        lanes = [
            f"from{k}[min({lane}, live - 1) * {stride} + ({jump(lane)} - {jump(0)})]"
            for lane in range(self.width)
        ]
        is_plain = "live == WIDTH"
        if self.fusion.operands[j].inner is not Access.BROADCAST:
            is_plain += f" && {jump(0)} == {jump(self.width - 1)}"
        read = f"{name} = {is_plain} ? {whole} : {expressions.vector(kind, lanes)};"
        return [f"{kind} {name};", *templates.block("", [start, read])]

    def _gather(self, k: int, index: str, operation: Operation) -> str:
        indices = (expressions.lane(index, lane, self.width) for lane in range(self.width))
        lanes = [f"in{k}[p.offset{k} + {at}]" for at in indices]
        stored = expressions.vector(stored_type(operation.output, self.width), lanes)
        return expressions.decode(stored, operation.output, self.width)
