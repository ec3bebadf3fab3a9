"""The files of `kernels/`, and filling in their `$placeholders`."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the folder inside the package; a checkout has it beside the package.
_FOLDER = _PACKAGE / "_kernels" if (_PACKAGE / "_kernels").is_dir() else _PACKAGE.parent / "kernels"

_PLACEHOLDER = re.compile(r"(^ +)?\$([A-Za-z]\w*)", re.MULTILINE)

# Tells `clarray check` which families of kernels a comparison has reached.
folders_read: set[str] = set()


@cache
def read(path: str) -> str:
    folders_read.add(path.partition("/")[0])
    return (_FOLDER / path).read_text(encoding="utf-8")


def files_in(folder: str) -> list[str]:
    return sorted(f"{folder}/{path.name}" for path in (_FOLDER / folder).glob("*.cl"))


def fill(template: str, values: Mapping[str, object]) -> str:
    """Replace each `$name`. A value of several lines takes the indentation of its place."""

    def replace(match: re.Match[str]) -> str:
        indent = match[1] or ""
        return indent + str(values[match[2]]).replace("\n", "\n" + indent)

    return _PLACEHOLDER.sub(replace, template)


def block(head: str, lines: list[str]) -> list[str]:
    return [f"{head} {{", *(f"    {line}" for line in lines), "}"]


def function(head: str, lines: list[str]) -> str:
    return "\n".join(block(f"static inline {head}", lines)) + "\n"


def definitions(**constants: object) -> str:
    return "".join(f"#define {name} {_spelled(value)}\n" for name, value in constants.items())


def _spelled(value: Any) -> str:
    """A user's number may be of a class that prints as it likes, so only its value is taken."""
    if type(value) is str:
        return value
    return repr(float(value) if isinstance(value, (float, numpy.floating)) else int(value))
