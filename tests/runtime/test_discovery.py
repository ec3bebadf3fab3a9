"""Finding drivers, and the messages for machines on which none works."""

import ctypes.util
import os
import re
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pyopencl
import pytest

import clarray
from clarray._codegen.body import Source
from clarray._runtime import discovery
from clarray._runtime.devices import backend_of
from clarray._runtime.drivers import intel, loader, nvidia, pocl
from tests.processes import ROOT, output_of, python

WHEEL = next(Path(pyopencl.__file__).parent.glob(".libs/libpocl*"), None)
USE_A_DEVICE = "import clarray; clarray.ones(3).sum()"
needs_pocl_wheel = pytest.mark.skipif(WHEEL is None, reason="breaks the PoCL wheel on purpose")


@pytest.fixture
def broken(tmp_path):
    """The error output of a program that finds only the driver `library`, and fails."""

    def run(library, *arguments, **variables):
        variables |= {"OCL_ICD_VENDORS": str(library), "OCL_ICD_FILENAMES": ""}
        process = python(*arguments, CLARRAY_CACHE_DIR=str(tmp_path / "cache"), **variables)
        assert process.returncode == 1
        assert "clarray found no working OpenCL device" in process.stderr
        return process.stderr

    return run


def test_info_lists_the_devices_and_marks_the_default():
    device = clarray.zeros(0).device
    text = output_of(python("-m", "clarray", "info"))
    assert f"* {device.index}  {device.kind}  {device.name}" in text


@pytest.mark.parametrize("arguments", [("-c", USE_A_DEVICE), ("-m", "clarray", "info")])
def test_no_driver(broken, tmp_path, arguments):
    message = broken(tmp_path / "absent.so", *arguments)
    assert "No OpenCL driver is installed" in message and "install pocl-opencl-icd" in message


@needs_pocl_wheel
@pytest.mark.parametrize("missing", ["the linker", "libgcc"])
def test_pocl_cannot_link(broken, tmp_path, missing):
    if missing == "libgcc":
        (tmp_path / "ld").write_text("#!/bin/sh\necho 'ld: cannot find -lgcc' >&2; exit 1\n")
        (tmp_path / "ld").chmod(0o755)
    message = broken(WHEEL, "-c", USE_A_DEVICE, PATH=str(tmp_path))
    if "too old for this processor" in message:
        pytest.skip("PoCL fails here before it links")
    assert f"cannot link kernels without {missing}" in message
    assert "apt-get install gcc libc6-dev" in message


@needs_pocl_wheel
def test_pocl_does_not_know_the_processor(broken):
    # What Zen 5 does to PoCL 3.0: the version ends in "-generic", and every build fails.
    code = (
        "import clarray._runtime.discovery, pyopencl\n"
        f"pyopencl.Device.version = 'OpenCL 3.0 PoCL HSTR: pthread-x86_64-generic'\n{USE_A_DEVICE}"
    )
    message = broken(WHEEL, "-c", code, POCL_EXTRA_BUILD_FLAGS="-Dkernel=error")
    assert "Zen 5" in message and "-m pip install intel-opencl-rt" in message
    # The verdict is remembered, so nothing tries the device again.
    assert "Zen 5" in broken(WHEEL, "-c", code)


def test_unregistered_drivers_are_added_to_those_named(tmp_path, monkeypatch):
    extra, conda = tmp_path / "lib/libintelocl.so", tmp_path / "lib/libpocl.so"
    record = tmp_path / "lib/python/site-packages/intel_opencl_rt-1.dist-info"
    vendors = tmp_path / "etc/OpenCL/vendors"
    record.mkdir(parents=True)
    vendors.mkdir(parents=True)
    extra.touch()
    conda.touch()
    (record / "RECORD").write_text("../../libintelocl.so,,\n")
    (vendors / "intel-cpu.icd").write_text("/placeholder/lib/libintelocl.so")
    (vendors / "pocl.icd").write_text(f"{conda}\n")
    monkeypatch.syspath_prepend(record.parent)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(nvidia, "has_card", lambda: False)
    monkeypatch.delenv("OCL_ICD_VENDORS", raising=False)
    monkeypatch.setenv("OCL_ICD_FILENAMES", "mine.so")
    assert loader.driver_libraries() == ["mine.so", str(extra.resolve()), str(conda)]


def test_child_processes_inherit_no_setting_of_ours():
    program = """if True:
        import os, subprocess, clarray
        def inherited():
            lines = subprocess.check_output("env", text=True).splitlines()
            return {line.partition("=")[0] for line in lines}
        before = inherited(), dict(os.environ)
        clarray.ones(3).sum().item()
        print(*inherited() - before[0], os.environ == before[1])
    """
    # PoCL reads this one at every launch. It changes only how often a child's kernels are built.
    kept = ["POCL_WORK_GROUP_SPECIALIZATION"] * pocl.drives(backend_of().device._handle)
    assert output_of(python("-c", program)).split() in ([*kept, "True"], ["True"])


def test_intels_vectoriser_is_off_although_its_setting_is_gone():
    backend = backend_of()
    handle = backend.device._handle
    if not intel.drives(handle):
        pytest.skip("the vectoriser is that of Intel's CPU runtime")
    source = Source("k", "kernel void k(global float *x) { x[get_global_id(0)] *= 2; }")
    program = backend.compiler._build_or_explain(source)
    assert "not vectorized" in program.get_build_info(handle, pyopencl.program_build_info.LOG)


def test_devices_are_found_after_the_systems_loader_has_been_made_global():
    """As OpenCV does for a UMat."""
    if not (library := ctypes.util.find_library("OpenCL")):
        pytest.skip("the system has no OpenCL loader")
    program = f"import ctypes; ctypes.CDLL({library!r}, ctypes.RTLD_GLOBAL).clGetPlatformIDs\n"
    program += "import clarray; print(clarray.devices(), clarray.arange(4).sum())"
    assert output_of(python("-c", program)) == f"{clarray.devices()} 6\n"


def test_the_declared_pyopencl_loads_the_drivers_that_we_name():
    """Before 2026.1.5, the loader in its wheels ignored OCL_ICD_FILENAMES."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    (line,) = [line for line in project["dependencies"] if line.startswith("pyopencl")]
    assert [int(number) for number in re.findall(r"\d+", line)] >= [2026, 1, 5]


@needs_pocl_wheel
def test_pocl_has_no_folder(broken):
    message = broken(WHEEL, "-m", "clarray", "info", POCL_CACHE_DIR=f"{os.devnull}/pocl")
    assert "has no folder in which to write kernels" in message


def test_binaries_of_intels_vectoriser_are_kept_apart(monkeypatch):
    platform = SimpleNamespace(name="Intel(R) OpenCL", version="3.0")
    handle = SimpleNamespace(
        platform=platform, name="cpu", type=2, version="3.0", driver_version="1"
    )
    tamed = discovery.identity(handle)
    monkeypatch.setenv(intel.VECTORISER, "0")
    assert discovery.identity(handle) != tamed
