"""OpenCL C that users write: putting it into programs, and showing them their own errors."""

import re
from collections.abc import Sequence

from .._meta.operations import OPERANDS, Operation, PerLane
from . import library
from .body import Source
from .expressions import value_type

_MARK = re.compile(r'^#line 1 "(\w+)"\n', re.MULTILINE)


def marked(label: str, text: str) -> str:
    """`text` with a name and line numbers of its own in the compiler's messages."""
    return f'#line 1 "{label}"\n{text}\n'


def with_user_lines(log: str, program: str) -> str:
    """The compiler's `log`, with the line of marked text under each message that is about one."""
    texts = {mark[1]: program[mark.end() :].split("\n") for mark in _MARK.finditer(program)}
    messages = _renumbered(log, program).splitlines()
    lines = []
    for number, message in enumerate(messages):
        lines.append(message)
        place = re.search(r"(\w+):(\d+):(\d+)", message)
        if place and 0 < int(place[2]) <= len(texts.get(place[1], ())):
            line = texts[place[1]][int(place[2]) - 1]
            if line not in messages[number + 1 : number + 2]:  # some compilers quote it themselves
                lines += line, " " * (int(place[3]) - 1) + "^"
    return "\n".join(lines)


def _renumbered(log: str, program: str) -> str:
    """NVIDIA's messages ignore the marks, and count the lines of the whole program."""
    marks = {program.count("\n", 0, mark.end()): mark[1] for mark in _MARK.finditer(program)}

    def from_last_mark(place: re.Match[str]) -> str:
        line = int(place[1])
        start = max((start for start in marks if start < line), default=None)
        return place[0] if start is None else f"{marks[start]}:{line - start}:"

    return re.sub(r"<kernel>:(\d+):", from_last_mark, log)


def form_of(operation: Operation, parameters: Sequence[str], expression: str) -> PerLane:
    """Add `expression` to the library as a function, and give the form that calls that."""
    name = "_".join(
        [operation.name, *(dtype.name for dtype in (*operation.inputs, operation.output))]
    )
    result = value_type(operation.output)
    declared = zip(map(value_type, operation.inputs), parameters, strict=True)
    # The end is on the user's last line, where an error at an open bracket belongs.
    ending = "\n;" if "//" in expression.split("\n")[-1] else ";"
    library.USER_FUNCTIONS[name] = (
        f"static inline {'bool' if operation.output.kind == 'b' else result} {name}_{result}"
        f"({', '.join(f'const {kind} {parameter}' for kind, parameter in declared)}) {{\n"
        f"    typedef {result} T;\n"
        f"    return\n{marked(operation.name, expression + ending)}}}\n"
    )
    return PerLane(f"{name}_{result}({', '.join('$' + x for x in OPERANDS[: len(parameters)])})")


def trial_source(operations: tuple[Operation, ...]) -> Source:
    """A program that builds only if the functions of these operations do."""
    calls = "".join(f"// {operation.form}\n" for operation in operations)  # enough for the linker
    name = operations[0].name
    return Source(name, library.link(f"{calls}kernel void {name}(global int *x) {{ *x = 0; }}\n"))
