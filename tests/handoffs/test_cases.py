"""Each function in cases/ gives under `clarray run` what it gives under `python`."""

import ast
import functools
import json
import os
from pathlib import Path

import pytest

from tests.processes import clarray_run, output_of, python

FOLDER = Path(__file__).with_name("cases")
MODULES = ["libraries", "crossings", "unmirrored", "views"]
CASES = [
    node.name
    for module in MODULES
    for node in ast.parse((FOLDER / f"{module}.py").read_text()).body
    if isinstance(node, ast.FunctionDef)
]
DEFAULTS = dict.fromkeys(["CLARRAY_PLACEMENT", "CLARRAY_FLOAT64", "SCIPY_ARRAY_API"], "")

# Two processes serve all the cases.
pytestmark = pytest.mark.xdist_group("hand-offs")


@functools.cache
def process_of(way):
    return way(FOLDER, *MODULES, **DEFAULTS, CLARRAY_FALLBACK="ignore")


def outcomes(way):
    return json.loads(output_of(process_of(way)))


def test_the_cases_run_on_clarray():
    assert (outcomes(python)["array"], outcomes(clarray_run)["array"]) == ("numpy", "clarray")


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    expected = outcomes(python)[case]
    if expected["small"].startswith("MISSING") and os.environ.get("CI") != "true":
        pytest.skip(f"{expected['small']}: install the handoffs extra")
    assert not any(x.startswith(("MISSING", "RAISED")) for x in expected.values()), expected
    assert outcomes(clarray_run)[case] == expected
