"""Writes a .pyi beside each public module that finds its names at run time.

Run it after adding a function, so that editors and type checkers see the function.
"""

import importlib
import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy

import clarray
from clarray._array.calls import Routine, device_path
from clarray._array.stand_ins import Function

PACKAGE = Path(clarray.__file__).parent
# The names differ a little between NumPy's releases.
HEADER = f"# Written by scripts/generate_stubs.py for NumPy {numpy.__version__.rsplit('.', 1)[0]}."
DUNDERS = ("__version__", "__array_api_version__", "__array_namespace_info__")
# `import clarray` brings these too, but `import *` does not.
OWN_MODULES = ("image", "opencl", "special")


class Source(str):
    """Text that a signature prints as it is."""

    __repr__ = str.__str__


def stubs() -> dict[Path, str]:
    found = {}
    for path in sorted(PACKAGE.rglob("*.py")):
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        name = ".".join(parts).removesuffix(".__init__")
        if "._" not in name and f"numpy{name.removeprefix('clarray')}" in numpy_modules():
            found[path.with_suffix(".pyi")] = stub_of(importlib.import_module(name))
    return found


def numpy_modules() -> set[str]:
    for name in numpy.__all__:  # loads the lazy submodules
        getattr(numpy, name)
    return {name for name in sys.modules if name.partition(".")[0] == "numpy"}


def stub_of(module: ModuleType) -> str:
    original = sys.modules[module.__name__.replace("clarray", "numpy", 1)]
    names = sorted(module.__all__)
    unlisted = (*OWN_MODULES, *DUNDERS) if module is clarray else ()
    lines = [declaration(name, getattr(module, name), original) for name in [*names, *unlisted]]
    imports = [
        "import typing as _typing",
        "import clarray._array.classes as _classes",
        "import clarray._array.ufunc as _ufuncs",
    ]
    exports = ["__all__ = [", *[f'    "{name}",' for name in names], "]"]
    return "\n".join([HEADER, f'"""{module.__doc__}"""', *imports, "", *lines, "", *exports, ""])


def declaration(name: str, value: Any, original: ModuleType) -> str:
    if name in DUNDERS and isinstance(value, str):
        return f"{name}: str"
    if inspect.ismodule(value) and value.__name__.startswith("clarray."):
        parent, _, child = value.__name__.rpartition(".")
        return f"from {parent} import {child} as {name}"
    if value is getattr(original, name, ...):
        return f"from {original.__name__} import {name} as {name}"
    if isinstance(value, clarray.ufunc):
        return f"{name}: _ufuncs.ufunc"
    function = value.__wrapped__ if isinstance(value, Function) else value
    is_plain_function = inspect.isfunction(function) and not hasattr(function, "__wrapped__")
    if (inspect.isclass(value) or is_plain_function) and (home := home_of(value)):
        return f"from {home} import {value.__name__} as {name}"
    if isinstance(value, Routine):  # its routine has the standard's keywords too
        function = device_path(value._name) or value
    if inspect.isroutine(function):
        return f"def {name}{signature_of(function)}: ..."
    return f"{name}: _typing.Any"


def home_of(value: Any) -> str | None:
    """The private module that defines `value`, whose `__module__` may name the public one."""
    for name, module in sorted(sys.modules.items()):
        if name.startswith("clarray._") and vars(module).get(value.__name__) is value:
            keyword = "class" if inspect.isclass(value) else "def"
            if any(f"\n{keyword} {value.__name__}{c}" in source_of(module) for c in "(:"):
                return name
    return None


def source_of(module: ModuleType) -> str:
    """`inspect` finds none for a compiled module."""
    path = Path(str(module.__file__))
    return path.with_name(f"{path.name.partition('.')[0]}.py").read_text()


def signature_of(function: Any) -> str:
    anything = Source("_typing.Any")
    try:
        signature = inspect.signature(function)
    except ValueError:
        return f"(*args: {anything}, **kwargs: {anything}) -> {anything}"
    parameters = [
        p.replace(annotation=anything, default=p.empty if p.default is p.empty else Source("..."))
        for p in signature.parameters.values()
    ]
    gives_array = signature.return_annotation is clarray.ndarray
    result = Source("_classes.ndarray") if gives_array else anything
    return str(signature.replace(parameters=parameters, return_annotation=result))


if __name__ == "__main__":
    for path, text in stubs().items():
        path.write_text(text)
        print(path.relative_to(PACKAGE.parent))
