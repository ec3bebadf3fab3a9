"""No kernel reaches outside its memory, races, or uses a value that nothing has written."""

import re

import pytest

from clarray.opencl import Kernel
from tests.kernels.cases import CASES, case
from tests.kernels.oclgrind import CHECKS, simulate
from tests.processes import ROOT
from tests.support import sample

KERNELS = ROOT / "kernels"
_THIS = "tests.kernels.test_memory_safety"
_NOT_CODE = re.compile(r"//.*|__attribute__\(\(.*?\)\)+")


def kernels_in(text):
    """Their names. That of a generated kernel is not known, and so is None."""
    code = _NOT_CODE.sub("", text)
    aliases = re.findall(r"#define (\w+) (?:__)?kernel\b", code)
    start = "|".join([r"(?:__)?kernel\s+void", *aliases])
    names = re.findall(rf"(?<![\w$])(?:{start})[ \t]+(\$?\w+)\s*\(", code)
    if not names and re.search(r"\b(__)?kernel\b", code):
        return [None]
    return [None if name.startswith("$") else name for name in names]


DEFINED = {
    (path.relative_to(KERNELS).as_posix(), name)
    for path in KERNELS.rglob("*.cl")
    for name in kernels_in(path.read_text())
}
FAMILIES = sorted({path.split("/")[0] for path, _ in DEFINED} | set(CASES))


def never_launched(report, *families):
    launched = report.launched | {(path, None) for path, _ in report.launched}
    return {kernel for kernel in DEFINED - launched if kernel[0].split("/")[0] in families}


# A process takes a second to start, so each gets two families.
@pytest.mark.parametrize("families", [FAMILIES[k::7] for k in range(7)], ids="-".join)
def test_every_kernel_runs_clean_and_right(families):
    assert set(families) <= set(CASES), "add the folder to tests/kernels/cases.py"
    report = simulate("tests.kernels.cases:CASES", *families, **CHECKS)
    assert not report.log, report.log
    assert not never_launched(report, *families), "add a case to tests/kernels/cases.py"


def planted(statements):
    """A copy of ten values that is right in spite of `statements`, unless they write to `out`."""
    source = f"""
        kernel void planted(global const float *in, global float *out, global float *spare) {{
            local float shared[5];
            const int i = get_global_id(0), lane = get_local_id(0);
            out[i] = in[i];
            {statements}
        }}"""

    def body(np, a):
        if np.__name__ == "numpy":
            return a
        (a + 1).tolist()  # leaves initialised memory that a pool would hand out next
        spare, out = np.empty_like(a), np.empty_like(a)
        Kernel(source, "planted")(10, 5, a, out, spare)
        return out

    return [case(body, sample(10, "f4"))._replace(place=statements)]


FAULTS = {
    "Invalid read of size 4 at global": planted("spare[i] = in[i + 1];"),
    "Invalid write of size 4 at global": planted("spare[i + 1] = 0;"),
    "Invalid write of size 4 at local": planted("shared[lane + 1] = 0;"),
    "data race at global": planted("if (lane == 0) spare[0] = i;"),
    "data race at local": planted("shared[lane] = i; spare[i] = shared[0];"),
    "Uninitialized value written to global": planted("spare[i] += 1;"),
    "depends on uninitialized": planted("if (shared[lane] == 3) spare[i] = 0;"),
    "Arrays are not equal": planted("out[i] = 0;"),
    "harmless": planted("spare[i] = in[i];"),
}


def test_planted_faults_are_found():
    report = simulate(f"{_THIS}:FAULTS", *FAULTS, **CHECKS, MAX_ERRORS=1000)
    logs = dict(re.findall(r"case: (.*)\n((?:(?!case: ).*\n?)*)", report.log))
    for message, (fault,) in FAULTS.items():
        assert message in logs.pop(fault.place, "harmless")
    assert not logs


def test_a_kernel_without_a_case_is_noticed():
    report = simulate(f"{_THIS}:ONE_SCAN", "scan")
    assert not report.log, report.log
    missing = never_launched(report, "scan")
    assert ("scan/rows.cl", "scan_rows") in missing
    assert ("scan/strips.cl", "scan_strips") not in missing
    assert {("sorting/gpu_radix.cl", "radix_count"), ("elementwise/gpu.cl", None)} <= DEFINED


ONE_SCAN = {"scan": [case(lambda np, a: a.cumsum(0), sample((3, 3)), schedules="cpu")]}
