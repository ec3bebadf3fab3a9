"""Each function in cases/ gives under `clarray run` what it gives under `python`."""

import ast
import functools
import json
import os
from pathlib import Path

import pytest

from tests.handoffs.support import DEFAULTS
from tests.processes import clarray_run, output_of, python

FOLDER = Path(__file__).with_name("cases")
MODULES = ["libraries", "crossings", "sharing", "unmirrored", "views"]
CASES = [
    node.name
    for module in MODULES
    for node in ast.parse((FOLDER / f"{module}.py").read_text()).body
    if isinstance(node, ast.FunctionDef)
]

# Or each worker would run all the cases.
pytestmark = pytest.mark.xdist_group("hand-offs")


@functools.cache
def process_of(way):
    """One serves all the cases."""
    return way(FOLDER, *MODULES, **DEFAULTS)


def outcomes(way):
    return json.loads(output_of(process_of(way)))


def test_the_cases_run_on_clarray():
    assert (outcomes(python)["array"], outcomes(clarray_run)["array"]) == ("numpy", "clarray")


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    expected = outcomes(python)[case]
    if expected["small"].startswith("MISSING") and not os.environ.get("CI"):
        pytest.skip(f"{expected['small']}: install the handoffs extra")
    assert not any(x.startswith(("MISSING", "RAISED")) for x in expected.values()), expected
    assert outcomes(clarray_run)[case] == expected
