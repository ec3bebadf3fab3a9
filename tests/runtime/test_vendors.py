"""Which devices are taken, in what order, and what is said of the others, on other machines."""

import platform
import sys

import pyopencl
import pytest

from clarray._run import info
from clarray._runtime import diagnosis, discovery
from clarray._runtime.drivers import nvidia, pocl
from tests.runtime.stand_ins import described, platform_of

TYPES = pyopencl.device_type
POCL, INTEL = "Portable Computing Language", "Intel(R) OpenCL Graphics"


@pytest.fixture
def survey(monkeypatch):
    """The names of the working devices on a machine with these platforms, and its problems."""
    monkeypatch.setattr(discovery, "_symptom_of", lambda handle, trust_cache: None)
    monkeypatch.setattr(nvidia, "has_card", lambda: False)

    def of(*platforms):
        monkeypatch.setattr(pyopencl, "get_platforms", lambda: list(platforms))
        working, problems = discovery.survey()
        gpus = [handle for handle, kind in working if kind == "gpu"]
        assert discovery.best_gpu() is next(iter(gpus), None)
        return [f"{kind} {handle.name}" for handle, kind in working], "\n".join(problems)

    return of


def pocl_platform():
    return platform_of(POCL, described("pthread", type=TYPES.CPU))


def test_platforms_of_one_name_are_duplicates_only_if_their_devices_are(survey):
    integrated = platform_of(INTEL, described("UHD 770", host_unified_memory=1))
    discrete = platform_of(INTEL, described("Arc A770"), described("Arc A770"))
    expected = ["gpu Arc A770", "gpu Arc A770", "gpu UHD 770", "cpu pthread"]
    assert survey(pocl_platform(), discrete, integrated, pocl_platform()) == (expected, "")


def test_emulators_come_last(survey):
    fpga = described("FPGA", type=TYPES.ACCELERATOR, profile="EMBEDDED_PROFILE")
    fpga.extensions = "cl_khr_icd cles_khr_int64"
    platforms = [
        platform_of("Intel(R) FPGA Emulation Platform for OpenCL(TM)", fpga),
        platform_of("rusticl", described("llvmpipe (LLVM 15)", type=TYPES.CPU)),
        platform_of("Intel(R) OpenCL", described("Core i7", type=TYPES.CPU)),
        pocl_platform(),
    ]
    expected = ["cpu pthread", "cpu Core i7", "cpu llvmpipe (LLVM 15)", "accelerator FPGA"]
    assert survey(*platforms) == (expected, "")


UNFIT = {
    "it has OpenCL C 1.1, and they need 1.2": {"opencl_c_version": "OpenCL C 1.1 "},
    "has no compiler": {"compiler_available": 0},
    "switched off": {"available": 0},
    "no 64-bit integers": {"profile": "EMBEDDED_PROFILE"},
    "byte order": {"endian_little": sys.byteorder == "big"},
}


@pytest.mark.parametrize("reason", UNFIT)
def test_a_gpu_that_cannot_run_our_kernels_is_skipped_and_explained(survey, reason):
    clover = platform_of("Clover", described("Radeon RX 580", **UNFIT[reason]))
    working, problems = survey(clover, pocl_platform())
    assert working == ["cpu pthread"]
    assert "Radeon RX 580" in problems and reason in problems and "RUSTICL_ENABLE" in problems


@pytest.mark.parametrize(
    ("driver", "card", "usable"),
    [("470.256.02", 8, 7), ("510.47", 8, 8), ("515.65", 9, 8), ("580.1", 9, 9), ("580.1", 6, 6)],
)
def test_inline_ptx_needs_the_driver_as_well_as_the_card(driver, card, usable):
    handle = described("GPU", driver_version=driver, compute_capability_major_nv=card)
    platform_of("NVIDIA CUDA", handle)
    assert nvidia.generation(handle) == usable


@pytest.mark.parametrize(
    ("system", "machine", "wanted", "unwanted"),
    [
        ("darwin", "arm64", "conda-forge pyopencl pocl", ["apt-get", "intel-opencl-rt"]),
        ("darwin", "x86_64", "uninstall pyopencl", ["apt-get", "intel-opencl-rt"]),
        ("win32", "AMD64", "pip install intel-opencl-rt", ["apt-get", "conda", "'"]),
        ("win32", "ARM64", "graphics driver", ["apt-get", "intel-opencl-rt"]),
        ("linux", "aarch64", "apt-get install pocl-opencl-icd", ["intel-opencl-rt"]),
    ],
)
def test_advice_suits_the_system(system, machine, wanted, unwanted, monkeypatch):
    (cpu,) = pocl_platform().get_devices()
    with monkeypatch.context() as patch:
        patch.setattr(platform, "machine", lambda: machine)
        patch.setattr(pocl, "linker", lambda: "ld")
        patch.setattr(sys, "executable", r"C:\Program Files\python.exe")
        patch.setattr(sys, "platform", system)
        advice = [diagnosis.no_driver(), diagnosis.unfit(cpu, "it is old")]
        advice += diagnosis.failed_probe(cpu, "it crashed"), diagnosis.failed_probe(cpu, "no link")
    assert all(wanted in text for text in advice[:3])
    commands = [text.partition("Fix:")[2].replace("'s ", " ") for text in advice]
    assert not [word for word in unwanted for text in commands if word in text]


def test_info_tells_what_a_device_lacks():
    plain, mali = described("Radeon"), described("Mali", single_fp_config=0b100110)
    platform_of("any", plain, mali)
    for words in ("flushes denormals", "clarray corrects them"):
        told = ["\n".join(info._details(handle, "gpu")) for handle in (plain, mali)]
        assert [words in text for text in told] == [False, True]
    assert "8.0 GiB, of which one array may take 4.0" in told[0]
