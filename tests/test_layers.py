"""Imports point one way, they form no circle, and only the runtime knows pyopencl."""

import ast
import graphlib
from pathlib import Path

import pytest

import clarray
from tests.processes import output_of, python

PACKAGE = Path(clarray.__file__).parent
LAYERS = ["_meta", "_codegen", "_runtime", "_engine", "_array", "_algorithms", "_routines"]
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
# The array's members call device code, which makes arrays. These imports close that circle, as does
# `_array/catalog.py`. Each runs on first use, so that small work is spared them.
TO_DEVICE_CODE = {
    "_array.copies": {"_array.make"},
    "_array.ufunc": {"_array.special", "_array.ufuncs"},
}


def height(top_name):
    return LAYERS.index(top_name) if top_name in LAYERS else len(LAYERS)


def nodes_that_run(node):
    yield node
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.If) and "TYPE_CHECKING" in ast.unparse(child.test)):
            yield from nodes_that_run(child)


def imports(module, walk=ast.walk):
    """The absolute names that a module imports, as lists of their parts."""
    for node in walk(ast.parse((PACKAGE / module).read_text())):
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


def test_imports_form_no_circle():
    """Those inside functions count too."""
    paths = {".".join(x.with_suffix("").parts).removesuffix(".__init__"): x for x in MODULES}
    graph = {}
    for name, path in paths.items():
        ours = [x[1:] for x in imports(path, nodes_that_run) if x[0] == "clarray"]
        graph[name] = {".".join(x if ".".join(x) in paths else x[:-1]) or "__init__" for x in ours}
    for name, late in TO_DEVICE_CODE.items():
        assert late <= graph[name]
        graph[name] -= late
    graphlib.TopologicalSorter(graph).prepare()  # its error lists a circle


def test_only_algorithms_launch_the_hand_written_kernels():
    launching = {x.parts[0] for x in MODULES if any("KernelFile" in name for name in imports(x))}
    assert "_algorithms" in launching and launching <= {"_algorithms", "_engine"}


def test_importing_opens_no_device():
    program = "import sys, clarray; clarray.sqrt(2.0); print('pyopencl' in sys.modules)"
    assert output_of(python("-c", program)) == "False\n"
