"""A program's own header for PoCL 3.0, from `kernels/pocl_builtins.cl`, which says why."""

import re
from functools import cache

from . import templates
from .library import type_names

_SCALARS = {
    "integer": ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"],
    "real": ["float", "double"],
}
_KEYWORDS = ("sizeof", "defined", "volatile")
# The library calls these only on devices whose division is inexact.
_FOR_OTHERS = ("exact_quotient", "exact_root")
_SIZED = re.compile(r"(convert_(?=[a-z]+\d*$)|v(?:load|store)(?:_half)?)([a-z]*)(\d*)")
_WIDTHS = re.compile(r"(?:char|short|int|long|float|double)(2|3|4|8|16)\b")


def with_own_header(source: str) -> str | None:
    """`source` after the builtins that it calls, or None if it calls one that we do not list.

    Each name comes for all types, so that overloads resolve as they usually do.
    """
    code = re.sub(r"//.*|/\*.*?\*/", "", source)
    own = re.findall(r"^(?:#define |(?!#)\S[^\n(]*?[ *])(\w+)\(", code, re.MULTILINE)
    widths = tuple(sorted({"", "2", *_WIDTHS.findall(code)}))
    header = []
    for name in sorted(set(re.findall(r"\b(\w+)\(", code)) - {*own, *_KEYWORDS, *_FOR_OTHERS}):
        if not name.startswith(("as_", "__")):
            if not (lines := _overloads(name, widths)):
                return None
            header.append(lines)
    return "".join([*header, source])


@cache
def _builtins() -> dict[str, list[tuple[str, str]]]:
    """For each name, its lines with their headings."""
    found: dict[str, list[tuple[str, str]]] = {}
    heading = ""
    for line in templates.read("pocl_builtins.cl").splitlines():
        if line.startswith("// ["):
            heading = line
        elif name := not line.startswith("//") and re.search(r" ([a-z]\w*)[$A-Z]*\(", line):
            found.setdefault(name[1], []).append((heading, line))
    return found


@cache
def _overloads(name: str, widths: tuple[str, ...]) -> str:
    target = ""
    if name in ("vload3", "vstore3"):  # their elements are packed, unlike the vector type
        return ""
    if sized := _SIZED.fullmatch(name):
        name, target, widths = sized[1], sized[2], (sized[3],)
    lines = {
        templates.fill(line, _placeholders(scalar, lanes, target) | {"SPACE": space}): None
        for heading, line in _builtins().get(name, ())
        for kind, scalars in _SCALARS.items()
        if kind in heading or "[once" in heading or sized
        for scalar in scalars
        for lanes in widths
        for space in ("global", "local", "private")
    }
    inline = "static inline __attribute__((always_inline)) "
    return "".join(f"{inline * ('{' in x)}__attribute__((overloadable)) {x}\n" for x in lines)


def _placeholders(scalar: str, lanes: str, target: str) -> dict[str, str]:
    names = type_names(scalar, lanes)
    return {
        **names,
        **{letter: f"(({scalar} *)&{letter.lower()})[lane]" for letter in "ABC"},
        "EACH_LANE": f'_Pragma("unroll") for (int lane = 0; lane < {names["WIDTH"]}; lane++)',
        "MASK": names["I"] if lanes else "int",
        "F": "f" if scalar == "float" else "",
        "TARGET": target,
        "CONVERT": f"__builtin_convertvector(a, {target}{lanes})" if lanes else "a",
        "UNALIGNED": f"typedef {names['T']} __attribute__((aligned(1))) unaligned;",
    }
