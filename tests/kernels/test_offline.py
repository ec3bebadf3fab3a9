"""Compiling every kernel for GPUs that are not here. These run with `--offline`, as in CI."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from clarray._codegen.adaptations import LOOP_ALARM, with_loop_guard
from clarray._codegen.body import Source
from tests.kernels.oclgrind import run_module
from tests.kernels.test_memory_safety import DEFINED
from tests.processes import ROOT, missing_tool

pytestmark = pytest.mark.offline

TOOLS = ROOT / ".venv/clang"
WITH_FLOAT64 = ["--target=spir64", "-fsyntax-only", "-DCLARRAY_FLOAT64"]
WITHOUT_FLOAT64 = ["--target=spir64", "-fsyntax-only", "-Xclang", "-cl-ext=-cl_khr_fp64"]


def for_radeon(chip):
    return [
        *("--target=amdgcn-amd-amdhsa", f"-mcpu={chip}", "-mcode-object-version=5", "-O3", "-S"),
        f"--rocm-device-lib-path={TOOLS / 'amd/lib/amdgcn/bitcode'}",
        *("-cl-fp32-correctly-rounded-divide-sqrt", "-DCLARRAY_FLOAT64", "-o", "-"),
    ]


def fault_of(text, options):
    """The compiler's errors, or the kernels that spill, or nothing."""
    if not (clang := next(TOOLS.glob("bin/clang-[0-9]*"), None)):
        missing_tool("clang")
    command = [clang, "--no-default-config", "-x", "cl", "-cl-std=CL1.2", "-w", *options, "-"]
    process = subprocess.run(command, input=text, capture_output=True, text=True)
    if process.returncode:
        return process.stderr[:2000] or f"clang ended with status {process.returncode}"
    # Scalar registers are spilled into vector ones, and only those into memory.
    spills = re.findall(
        r"\.symbol: +(\w+)\.kd\n(?:.*\n)*? +\.vgpr_spill_count: +(\d+)", process.stdout
    )
    assert bool(spills) == ("-S" in options)
    return ", ".join(f"{name} spills {count} registers" for name, count in spills if int(count))


def assert_all_compile(paths, options, adapt=lambda text: text):
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        faults = list(threads.map(lambda path: fault_of(adapt(path.read_text()), options), paths))
    report = [f"{path}: {fault}" for path, fault in zip(paths, faults, strict=True) if fault]
    assert paths and not report, "\n".join(report)


def recorded(folder, device):
    """The files of kernels/ that were missed. Only those for a CPU need not reach a GPU's form."""
    report = run_module("tests.kernels.recording", folder, device, GLOBAL_MEM_SIZE=2**32)
    assert not report.log, report.log
    for_cpus = {"scan/strips.cl", *(path for path, _ in DEFINED if "cpu" in path)}
    reached = {
        path for path, schedules in report.launched if schedules == "gpu" or path in for_cpus
    }
    return {path for path, _ in DEFINED} - reached


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    assert not recorded(folder, "full")
    return folder


def test_with_float64(programs):
    assert_all_compile([*programs.glob("any/*")], WITH_FLOAT64)


def guarded(text):
    result = with_loop_guard(Source("", text)).text
    kernels = re.findall(r"\bkernel\b", re.sub("//.*", "", text))
    assert result.count(f"*{LOOP_ALARM}") == len(kernels)
    return result


def test_without_float64_or_exact_division_and_with_guarded_loops(tmp_path):
    # Such a device leaves Poisson's and the binomial distribution to the host.
    assert recorded(tmp_path, "plain") <= {"random/counts.cl"}
    assert_all_compile([*tmp_path.glob("any/*")], WITHOUT_FLOAT64, guarded)


def test_no_kernel_spills_on_a_radeon(programs):
    assert_all_compile([*programs.glob("radeon/*")], for_radeon("gfx1030"))


@pytest.mark.parametrize("chip", ["gfx906", "gfx1100"])
def test_no_tiling_of_a_product_spills_on_other_radeons(programs, chip):
    assert_all_compile([*programs.glob("radeon/gemm_tiles-*")], for_radeon(chip))


HOARDING = """
kernel void hoard(volatile global float *x) {
    float held[400];
    #pragma unroll
    for (int k = 0; k < 400; k++) held[k] = x[get_local_id(0)];
    #pragma unroll
    for (int k = 0; k < 400; k++) x[get_local_id(0)] = held[k];
}"""


def test_planted_faults_are_found():
    of_two = "kernel void k(global int *x) { *x = work_group_reduce_add(*x); }"
    of_doubles = "kernel void k(global double *x) { *x = 1; }"
    assert "work_group_reduce_add" in fault_of(of_two, WITH_FLOAT64)
    assert "double" in fault_of(of_doubles, WITHOUT_FLOAT64)
    assert not fault_of(of_doubles, WITH_FLOAT64) + fault_of(of_doubles, for_radeon("gfx1030"))
    assert "hoard spills" in fault_of(HOARDING, for_radeon("gfx1030"))
