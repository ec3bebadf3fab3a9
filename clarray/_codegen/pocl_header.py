"""A program's own header for PoCL 3.0, from `kernels/pocl_builtins.cl`, which says why."""

import re
from functools import cache
from itertools import chain

from . import templates
from .library import type_names

_SCALARS = {
    "integer": ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"],
    "signed": ["char", "short", "int", "long"],
    "real": ["float", "double"],
}
_KEYWORDS = ("sizeof", "defined", "volatile", "_Pragma", "aligned", "reqd_work_group_size")
# Macros, and functions with their bodies.
_DEFINED = re.compile(r"(?<=#define )\w+|\b\w+(?=\((?:[^()]|\([^()]*\))*\)\s*\{)")
# The library calls these only on devices whose division is inexact.
_FOR_OTHERS = ("exact_quotient", "exact_root")
_SIZED = re.compile(r"(convert_(?=[a-z]+\d*$)|v(?:load|store)(?:_half)?)([a-z]*)(\d*)")
_WIDTHS = re.compile(r"(?:char|short|int|long|float|double)(2|3|4|8|16)\b")
_OVER_32_BYTES = re.compile(r"(?:long|double)8\b|(?:int|float|long|double)16\b")
_DECLARATION = re.compile(r"(\w+) (\w+)\((.*)\);")
_OWN_BODY = "    // "
_HALF = {"8": "4", "16": "8"}


def with_own_header(source: str, in_halves: bool = False) -> str | None:
    """`source` after the builtins that it calls, or None if it calls one that we do not list.

    Each name comes for all types, so that overloads resolve as they usually do. `in_halves` keeps
    vectors of over 32 bytes out of calls to PoCL's own functions.
    """
    groups = _builtins_in(source, in_halves)
    if not all(groups):
        return None
    lines = dict.fromkeys(chain(*groups))
    return "".join([*(f"static {x}" if "{" in x else x for x in lines), source])


def with_wide_builtins(source: str) -> str:
    """For use with the standard header: `source` after our builtins on vectors of over 32 bytes."""
    lines = dict.fromkeys(chain(*_builtins_in(source, True)))
    return "".join([*filter(_OVER_32_BYTES.search, lines), source])


def _builtins_in(source: str, in_halves: bool) -> list[list[str]]:
    """The lines for each function that it calls and does not define."""
    code = re.sub(r"//.*|/\*.*?\*/", "", source)
    widths = tuple(sorted({"", "2", *_WIDTHS.findall(code)}))
    names = set(re.findall(r"\b(\w+)\(", code)) - {
        *_DEFINED.findall(code),
        *_KEYWORDS,
        *_FOR_OTHERS,
    }
    return [
        _overloads(x, widths, in_halves) for x in sorted(names) if not x.startswith(("as_", "__"))
    ]


@cache
def _builtins() -> dict[str, list[tuple[str, str]]]:
    """For each name, its lines with their headings."""
    found: dict[str, list[tuple[str, str]]] = {}
    heading = ""
    for line in (
        templates.read("pocl_builtins.cl").replace(f"\n{_OWN_BODY}", _OWN_BODY).splitlines()
    ):
        if line.startswith("// ["):
            heading = line
        elif name := not line.startswith("//") and re.search(r" ([a-z]\w*)[$A-Z]*\(", line):
            found.setdefault(name[1], []).append((heading, line))
    return found


@cache
def _overloads(name: str, widths: tuple[str, ...], in_halves: bool) -> list[str]:
    """Its lines, each after those that it calls."""
    target = ""
    if name in ("vload3", "vstore3"):  # their elements are packed, unlike the vector type
        return []
    if sized := _SIZED.fullmatch(name):
        name, target, widths = sized[1], sized[2], (sized[3],)
    lines = [
        line
        for heading, template in _builtins().get(name, ())
        for kind, scalars in _SCALARS.items()
        if kind in heading or "[once" in heading or sized
        for scalar in scalars
        for lanes in widths
        for space in ("global", "local", "private")
        for line in _filled(template, scalar, lanes, target, space, in_halves)
    ]
    inline = "inline __attribute__((always_inline)) "
    return [
        f"{inline * ('{' in x)}__attribute__((overloadable)) {x}\n" for x in dict.fromkeys(lines)
    ]


def _filled(
    template: str, scalar: str, lanes: str, target: str, space: str, in_halves: bool
) -> list[str]:
    values = _placeholders(scalar, lanes, target) | {"SPACE": space}
    line, _, own_body = templates.fill(template, values).partition(_OWN_BODY)
    if not (in_halves and line.endswith(";") and _OVER_32_BYTES.search(line)):
        return [line]
    narrower = _filled(template, scalar, _HALF[lanes], target, space, in_halves)
    return [*narrower, _by_halves(line, own_body)]


def _by_halves(declaration: str, body: str) -> str:
    result, name, listed = _DECLARATION.findall(declaration)[0]
    parameters = dict(zip("abc", listed.split(", "), strict=False))
    low, high = (", ".join(f"{x}.{half}" for x in parameters) for half in ("lo", "hi"))
    body = body or f"return ({result})({name}({low}), {name}({high}));"
    named = ", ".join(f"{kind} {x}" for x, kind in parameters.items())
    return f"{result} {name}({named}) {{ {body} }}"


def _placeholders(scalar: str, lanes: str, target: str) -> dict[str, str]:
    names = type_names(scalar, lanes)
    return {
        **names,
        **{letter: f"(({scalar} *)&{letter.lower()})[lane]" for letter in "ABC"},
        "EACH_LANE": f'_Pragma("unroll") for (int lane = 0; lane < {names["WIDTH"]}; lane++)',
        "MASK": names["I"] if lanes else "int",
        "F": "f" if scalar == "float" else "",
        "H": _HALF.get(lanes, ""),
        "TARGET": target,
        "CONVERT": f"__builtin_convertvector(a, {target}{lanes})" if lanes else "a",
        "UNALIGNED": f"typedef {names['T']} __attribute__((aligned(1))) unaligned;",
    }
