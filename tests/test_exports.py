"""Editors and type checkers see the exports, and a call imports no more than it needs."""

import importlib
import re
from collections import defaultdict

import numpy
import pytest

from clarray._array.catalog import DEVICE_PATHS, MODULES
from tests.processes import ROOT, output_of, python

MIRRORS = ["", ".fft", ".lib", ".lib.scimath", ".linalg", ".random", ".testing"]
# Each line with a comment must get an error that quotes that name.
USER_PROGRAM = """\
import clarray as np
from clarray.linalg import solve

def energy(x: np.ndarray) -> float:
    return float(np.sum(np.sin(x) ** 2, axis=0) + np.add.reduce(x) * np.pi)

with np.profile() as counters:
    energy(solve(np.eye(2, dtype=np.float32), np.random.default_rng(0).normal(size=2)))
    energy(np.pad(np.arange(3), 1) + len(np.loadtxt("numbers.txt")))
    energy(np.sort(np.random.rand(3)))
    np.testing.assert_allclose(np.fft.fft(np.zeros(4)), np.finfo(np.float64).eps, atol=1)
    np.special.softmax(np.image.gaussian_pyramid(np.ones((4, 4), "u1"), 1)[0])
launches: int = counters.launches
x = np.zeros((2, 3))
x.sum(axis=0).item()
x.summ()  # summ
np.summ([1])  # summ
np.sum([1], axes=0)  # axes
np.linalg.solved(x)  # solved
np.section(x)  # section
"""


def errors_of_mypy(program, folder):
    pytest.importorskip("mypy")
    (folder / "program.py").write_text(program)
    options = "--follow-imports=silent", "--no-implicit-reexport"
    report = python("-m", "mypy", *options, folder / "program.py", cwd=ROOT)
    assert report.returncode < 2, report.stdout + report.stderr
    return re.findall(r"program.py:(\d+): error: (.*)", report.stdout)


def test_a_type_checker_finds_the_mistakes_in_a_program_and_no_others(tmp_path):
    lines = enumerate(USER_PROGRAM.splitlines(), 1)
    mistakes = {str(number): line.split("# ")[1] for number, line in lines if "# " in line}
    errors = errors_of_mypy(USER_PROGRAM, tmp_path)
    assert [line for line, _ in errors] == list(mistakes), errors
    assert all(f'"{mistakes[line]}"' in message for line, message in errors)


@pytest.mark.skipif(not numpy.__version__.startswith("2.4."), reason="the lists are NumPy 2.4's")
def test_a_type_checker_knows_every_public_name(tmp_path):
    modules = [importlib.import_module(f"clarray{path}") for path in MIRRORS]
    names = [f"{module.__name__}.{name}" for module in modules for name in module.__all__]
    assert len(names) > 600
    assert not errors_of_mypy("\n".join(["import clarray", *names]), tmp_path)


def test_the_catalog_and_the_modules_list_the_same_functions():
    listed = defaultdict(set)
    for name, module in MODULES.items():
        assert DEVICE_PATHS[name]
        first, last = name.split(".")[0], name.split(".")[-1]
        is_public = hasattr(numpy, first) or name == "row_stack"
        if is_public and first not in ("ndarray", "ufunc") and not last.startswith("__"):
            listed[module] |= set() if isinstance(vars(numpy).get(name), numpy.ufunc) else {last}
    for module, names in listed.items():
        members = vars(importlib.import_module(f"clarray._routines.{module}"))
        assert set(members.get("__all__", ())) == names, module


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("ptp", {"_array/catalog.py", "_routines/math/extrema.py"}),
        # `__init__.py` lists all NumPy's ufuncs, whether they have a row or not.
        ("cbrt", {"_array/costs.py", "_meta/operations.py", "__init__.py"}),
    ],
)
def test_a_function_or_a_ufunc_is_added_in_two_files(name, files):
    package = ROOT / "clarray"
    found = [x for x in package.rglob("*.py*") if x.suffix in (".py", ".pyi", ".pyx")]
    naming = [x for x in found if re.search(rf"\b{name}\b", x.read_text())]
    assert {x.relative_to(package).as_posix() for x in naming} == files


def test_a_call_on_the_device_imports_only_its_own_module():
    program = """if True:
        import sys, clarray as np
        before = set(sys.modules)
        np.ones(3) @ np.ones(3)
        print(*sorted(x for x in set(sys.modules) - before if "._routines." in x))
    """
    loaded = {name.split(".", 2)[2] for name in output_of(python("-c", program)).split()}
    modules = {name for name in loaded if "." in name and not name.startswith("common.")}
    assert modules == {"creation.filled", "linalg.matmul", "manipulation.shapes"}


def test_a_function_can_be_called_first_as_python_exits():
    program = """if True:
        import clarray as np
        class Report:
            def __del__(self):
                print(self.total(self.x).tolist())
        np.ones(1)  # opens the device
        report = Report()
        report.x, report.total = [1, 2, 3, 4], np.cumsum
    """
    assert output_of(python("-c", program)) == "[1, 3, 6, 10]\n"
