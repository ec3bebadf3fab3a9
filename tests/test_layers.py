"""Imports point one way, and only the runtime knows pyopencl."""

import ast
from pathlib import Path

import pytest

import clarray
from tests.processes import output_of, python

PACKAGE = Path(clarray.__file__).parent
LAYERS = ["_meta", "_codegen", "_runtime", "_engine", "_array", "_algorithms", "_routines"]
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))


def height(top_name):
    return LAYERS.index(top_name) if top_name in LAYERS else len(LAYERS)


def imports(module):
    """The absolute names that a module imports, as lists of their parts."""
    for node in ast.walk(ast.parse((PACKAGE / module).read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = ["clarray", *module.parts[: -node.level]] if node.level else []
            start += node.module.split(".") if node.module else []
            yield from ([*start, alias.name] for alias in node.names)


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_imports_point_one_way(module):
    layer = module.parts[0]
    for name in imports(module):
        if name[0] == "clarray":
            assert height([*name, ""][1]) <= height(layer), name
        assert name[0] != "pyopencl" or layer == "_runtime"


def test_importing_opens_no_device():
    program = "import sys, clarray; clarray.sqrt(2.0); print('pyopencl' in sys.modules)"
    assert output_of(python("-c", program)) == "False\n"
