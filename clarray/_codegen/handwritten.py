"""Source of the kernels that are written out in full in `kernels/`."""

import re

import numpy

from .._meta.operations import Operation
from . import expressions, library, templates
from .body import Source

_INCLUDE = re.compile(r'^#include "(.+)"\n', re.MULTILINE)
# A static function that takes local memory. Unless it is inlined early, the compiler may move the
# address of a kernel's local array into it, and PoCL then gives all groups one and the same array.
_TAKES_LOCAL = re.compile(r"^static (?=[^{;]*\blocal )", re.MULTILINE)


def handwritten_source(path: str, parameters: tuple[tuple[str, object], ...]) -> Source:
    """The file at `path`, with what it `#include`s from `kernels/`, specialised by `parameters`.

    | Parameter      | The file can use |
    |----------------|------------------|
    | `T=dtype`      | `T` (values), `T_MEMORY`, `T_LOAD(pointer, i)`, `T_STORE(pointer, i, value)`,
    |                | `T_IS_COMPLEX`, `T_IS_FLOAT`, and `$T` in the names of library functions |
    | `f=Operation`  | the function `f`; a `_copy` between two dtypes is NumPy's cast |
    | `N=int or str` | the macro `N`, and for a str `$N` within a name |
    """
    header = []
    names = {}
    for name, value in parameters:
        if isinstance(value, numpy.dtype):
            names[name] = expressions.value_type(value)
            stored, given = expressions.decode("(p)[i]", value), expressions.encode("(v)", value)
            macros = {
                f"{name}_LOAD(p, i)": f"({stored})",
                f"{name}_STORE(p, i, v)": f"((p)[i] = {given})",
                f"{name}_IS_COMPLEX": value.kind == "c",
                f"{name}_IS_FLOAT": value.kind == "f",
            }
            header.append(
                f"typedef {names[name]} {name};\n"
                f"typedef {expressions.stored_type(value)} {name}_MEMORY;\n"
                + templates.definitions(**macros)
            )
        elif isinstance(value, Operation):
            header.append(expressions.function(name, value))
        else:
            if type(value) is str:
                names[name] = value
            header.append(templates.definitions(**{name: value}))
    text = templates.fill(_with_includes(path), names)
    text = _TAKES_LOCAL.sub("static __attribute__((always_inline)) ", text)
    return Source(path, library.link("\n".join([*header, text])))


def _with_includes(path: str) -> str:
    return _INCLUDE.sub(lambda match: _with_includes(match[1]), templates.read(path))
