"""`clarray compare`."""

import re

import pytest

from clarray._run.compare import compare_outputs
from tests.processes import output_of, python


def compare(*arguments, **options):
    return python("-m", "clarray", "compare", *arguments, CLARRAY_PLACEMENT="auto", **options)


def test_it_gives_both_times_and_a_verdict(tmp_path):
    (tmp_path / "main.py").write_text("import sys, numpy as np; print(np.ones(2), sys.argv[1:])")
    printed = output_of(compare("--rtol", "1e-3", "main.py", "--rtol", "7", cwd=tmp_path))
    assert re.match(r"NumPy +\d+\.\d\d s\nclarray +\d+\.\d\d s\nclarray is [\d.]+x as", printed)
    assert printed.endswith("All 3 numbers agree, to the last digit.\n")


def test_it_shows_the_line_that_differs():
    process = compare("-", stdin="import numpy; print(1); print('it is', numpy.__name__)")
    assert process.returncode == 1
    assert "line 2\n  NumPy:   it is numpy\n  clarray: it is clarray\n" in process.stdout


@pytest.mark.parametrize("library", ["NumPy", "clarray"])
def test_it_says_which_run_failed(library):
    process = compare("-c", f"import numpy; assert numpy.__name__ != {library.lower()!r}")
    assert process.returncode == 1 and "AssertionError" in process.stderr
    assert f"fails under {library}, status 1" in process.stdout


@pytest.mark.parametrize(
    ("expected", "actual", "agree"),
    [
        ("[0.1000001 2.       ]", "[0.1 2. ]", True),
        ("[1.0000001\n 2.]", "[1. 2.]", True),
        ("residual 1e-16", "residual -3.2e-15", True),
        ("-0.0 nan (1+2.0000001j)", "0.0 nan (1+2j)", True),
        ("0.5", "0.5001", False),
        ("100000001", "100000002", False),
        ("1.0", "-1.0", False),
        ("1.0", "nan", False),
        ("inf", "-inf", False),
        ("float32", "float64", False),
        ("1\n2", "1", False),
        ("", "1", False),
    ],
)
def test_numbers_agree_within_the_tolerances(expected, actual, agree):
    assert compare_outputs(expected.splitlines(), actual.splitlines(), 1e-5, 1e-12)[0] is agree


def test_a_line_with_a_time_hides_no_other():
    verdict = compare_outputs(["1.5 s", "same", "sum 3"], ["0.2 s", "same", "sum 4"], 1e-5, 0)[1]
    assert re.findall(r"line (\d)", verdict) == ["1", "3"]
