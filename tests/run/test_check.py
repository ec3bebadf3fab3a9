"""`clarray check` and `clarray info`. CI runs the whole check as a step of its own."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from clarray._run.comparisons import FAMILIES
from tests.kernels.test_memory_safety import DEFINED
from tests.processes import ROOT, output_of, python


def test_every_family_of_kernels_has_a_comparison():
    folders = {path.split("/")[0] for path, _ in DEFINED}
    assert set(FAMILIES) == folders, "add the family to clarray/_run/comparisons.py"


def test_the_report_names_the_device_and_each_family():
    report = output_of(python("-m", "clarray", "check", "signal"))
    assert "* is the default" in report and "No comparison failed" in report
    assert re.search(r"^signal +ok +[\d.]+ +\d comparisons in float32.*launches", report, re.M)


PLANTED = {
    r"convolve \(float32\): [\d,]+ of 100,100 values are wrong": (
        "kernels/signal/correlate.cl",
        "min(tap_count, length - low)",
        "min(tap_count - 1, length - low)",
    ),
    "building the kernel signal/correlate.cl failed": (
        "kernels/signal/correlate.cl",
        "define BLOCK",
        "define BLOCKS",
    ),
    "the process crashed": (
        "clarray/_runtime/backend.py",
        "import math\n",
        "import math, os; os.abort()\n",
    ),
    "none of its kernels ran": (
        "clarray/_run/check.py",
        "FAMILIES[name]",
        "FAMILIES['scan']",
    ),
}


@pytest.mark.parametrize("message", PLANTED)
def test_a_planted_fault_is_reported(message, tmp_path):
    for folder in ("clarray", "kernels"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path, right, wrong = PLANTED[message]
    text = (tmp_path / path).read_text()
    assert text.count(right) == 1
    (tmp_path / path).write_text(text.replace(right, wrong))
    process = python("-m", "clarray", "check", "signal", cwd=tmp_path)
    assert process.returncode == 1 and "Failed: signal" in process.stdout
    assert re.search(rf"(?s)signal +FAILED .*{message}", process.stdout)


def test_without_scipy_the_other_comparisons_still_count(tmp_path):
    (tmp_path / "scipy.py").write_text("raise ModuleNotFoundError(name='scipy')")
    report = output_of(
        python("-m", "clarray", "check", "signal", "sparse", PYTHONPATH=str(tmp_path))
    )
    assert re.search(r"signal +ok .* comparisons in .*; more need scipy\nsparse +skipped", report)


def test_an_unknown_family_is_refused():
    process = python("-m", "clarray", "check", "gem")
    assert process.returncode == 2 and "gemm" in process.stderr


def test_a_reader_that_leaves_early_sees_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        command = [sys.executable, "-m", "clarray", "info"]
        process = subprocess.run(command, cwd=ROOT, stdout=pipe, stderr=subprocess.PIPE)
    assert (process.returncode, process.stderr) == (1, b"")
