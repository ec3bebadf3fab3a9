"""Editors and type checkers see the exports."""

import pytest

from scripts import generate_stubs
from tests.processes import ROOT, python

USER_PROGRAM = """\
import clarray as np
from clarray.linalg import solve

def energy(x: np.ndarray) -> float:
    return float(np.sum(np.sin(x) ** 2, axis=0) + np.add.reduce(x) * np.pi)

with np.profile() as counters:
    energy(solve(np.eye(2, dtype=np.float32), np.random.default_rng(0).normal(size=2)))
    np.testing.assert_allclose(np.fft.fft(np.zeros(4)), np.finfo(np.float64).eps, atol=1)
    np.special.softmax(np.image.gaussian_pyramid(np.ones((4, 4), "u1"), 1)[0])
launches: int = counters.launches
np.summ([1])
np.sum([1], axes=0)
"""


def test_the_stubs_are_current():
    if not (generate_stubs.PACKAGE / "__init__.pyi").read_text().startswith(generate_stubs.HEADER):
        pytest.skip("the stubs list the names of another release of NumPy")
    stale = [path.name for path, text in generate_stubs.stubs().items() if path.read_text() != text]
    assert not stale, "run: python scripts/generate_stubs.py"


def test_a_type_checker_finds_the_mistakes_in_a_program_and_no_others(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "program.py").write_text(USER_PROGRAM)
    report = python("-m", "mypy", "--follow-imports=silent", tmp_path / "program.py", cwd=ROOT)
    errors = [line for line in report.stdout.splitlines() if ": error: " in line]
    assert len(errors) == 2, report.stdout
    assert '"summ"' in errors[0] and '"axes"' in errors[1]
