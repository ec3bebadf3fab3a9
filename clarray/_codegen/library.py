"""Links the functions of `kernels/library/` into a program, for the types that it uses.

A library function is written once, as `name_$T`, and called as `name_float8` or `name_cdouble`.
A file serves the kind of type that its name starts with (integer, real, complex), or every type.
"""

import re
from functools import cache

from . import templates

_BITS = {"char": 8, "short": 16, "int": 32, "long": 64, "float": 32, "double": 64}
_SIGNED_OF_BITS = {8: "char", 16: "short", 32: "int", 64: "long"}
_DEFINITION = re.compile(r"^[\w$][^\n(]*?(\w+)_\$T\(.*?^\}\n", re.MULTILINE | re.DOTALL)
_CALL = re.compile(r"\b(\w+)_(c?float|c?double|u?char|u?short|u?int|u?long)(\d*)\(")

# The text of each function that was made from a user's expression, by its name without the type.
USER_FUNCTIONS: dict[str, str] = {}


def link(source: str) -> str:
    """A whole program: the prelude, the library functions that `source` calls, and `source`."""
    linked: dict[tuple[str, ...], str] = {}
    started = set()

    def add_callees(text: str) -> None:
        for call in _CALL.findall(text):
            if call not in started and (function := _instantiate(*call)):
                started.add(call)
                add_callees(function)
                linked[call] = function

    add_callees(source)
    functions = "\n".join(linked.values())
    # Declarations that the library needs, such as index_t, stand above this marker.
    head, _, rest = source.rpartition("// library\n")
    return f"{templates.read('prelude.cl')}\n{head}\n{functions}\n{rest}"


@cache
def _functions() -> dict[tuple[str, str], str]:
    found = {}
    for path in templates.files_in("library"):
        kind = re.match(r"library/(integer|real|complex|)", path)
        assert kind
        for match in _DEFINITION.finditer(templates.read(path)):
            found[kind[1], match[1]] = match[0]
    return found


@cache
def _instantiate(name: str, scalar: str, lanes: str) -> str | None:
    if name in USER_FUNCTIONS:
        return USER_FUNCTIONS[name]
    kind = "complex" if scalar in ("cfloat", "cdouble") else "integer"
    if scalar in ("float", "double"):
        kind = "real"
    template = _functions().get((kind, name)) or _functions().get(("", name))
    return template and "static inline " + templates.fill(template, type_names(scalar, lanes))


@cache
def type_names(scalar: str, lanes: str) -> dict[str, str]:
    """The placeholders of a type, such as ("float", "8") or ("cdouble", "")."""
    part = scalar[1:] if scalar in ("cfloat", "cdouble") else scalar
    bits = _BITS[part.removeprefix("u")]
    width = int(lanes or 1)
    single = part == "float"
    constants = {"PI": "M_PI", "LN2": "M_LN2", "LOG2E": "M_LOG2E", "LOG10E": "M_LOG10E"}
    return {
        "T": scalar + lanes,
        "S": part,
        "N": lanes,
        "I": _SIGNED_OF_BITS[bits] + lanes,
        "U": f"u{_SIGNED_OF_BITS[bits]}{lanes}",
        "WIDE": "ulong" if bits == 64 else "uint",
        "BITS": str(bits),
        "SIGNED": str(int(not part.startswith("u"))),
        "WIDTH": str(width),
        "LANES_OF_ARRAY": ", ".join(f"lanes[{k}]" for k in range(width)),
        "LANES_OF_VALUE": ", ".join(f"value.s{k:x}" for k in range(width)),
        "LOG_MAX": "88" if single else "709",
        # What rounding took from $PI and $LN2.
        "PI_REST": "-8.742278e-8f" if single else "1.2246467991473532e-16",
        "LN2_REST": "-1.9046542e-9f" if single else "2.3190468138462996e-17",
        **{name: f"{'FLT' if single else 'DBL'}_{name}" for name in ("MAX", "MIN", "EPSILON")},
        **{name: macro + "_F" * single for name, macro in constants.items()},
    }
