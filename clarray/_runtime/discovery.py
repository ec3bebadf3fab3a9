"""Finds the OpenCL devices that work, and explains those that do not."""

import contextlib
import os
import re
import subprocess
import sys
from typing import Any

from . import cache, diagnosis
from .drivers import intel, loader, mesa, nvidia, pocl
from .limits import NoRoom

with loader.settings_in_effect(), loader.preferring_pyopencls_loader():
    import pyopencl

PYOPENCL = pyopencl.VERSION_TEXT
_PROBE_SECONDS = 120
_WORKS = b"works"


def working_handles() -> list[tuple[Any, str]]:
    """Each working device with its kind, best first. Raises if there is none."""
    working, problems = survey()
    if not working:
        is_full = any(map(pocl.drives, _all_handles())) and not pocl.has_room()
        kind = NoRoom if is_full else RuntimeError
        raise kind("\n".join(["clarray found no working OpenCL device.", *problems]))
    return working


def best_gpu() -> Any:
    """The handle that `working_handles` would put first, if that is a GPU's. It tries no CPU."""
    gpus = [x for x in _all_handles() if _kind_of(x) == "gpu" and not _shortcoming_of(x)]
    return min(gpus, key=_rank, default=None)


def survey(trust_cache: bool = True) -> tuple[list[tuple[Any, str]], list[str]]:
    """The working devices with their kinds, and what is wrong with the others."""
    working, problems = [], []
    handles = _all_handles()
    if nvidia.has_card() and not any(map(nvidia.drives, handles)):
        problems.append(diagnosis.NVIDIA_WITHOUT_OPENCL)
    if not handles:
        problems.append(diagnosis.no_driver())
    if (not handles or any(map(pocl.drives, handles))) and not pocl.has_room():
        problems.append(diagnosis.NO_FOLDER_FOR_POCL)
        handles = [handle for handle in handles if not pocl.drives(handle)]
    for handle in handles:
        if shortcoming := _shortcoming_of(handle):
            problems.append(diagnosis.unfit(handle, shortcoming))
        elif symptom := _kind_of(handle) == "cpu" and _symptom_of(handle, trust_cache):
            problems.append(diagnosis.failed_probe(handle, symptom))
        else:
            working.append(handle)
    return [(handle, _kind_of(handle)) for handle in sorted(working, key=_rank)], problems


def _kind_of(handle: Any) -> str:
    if handle.type & pyopencl.device_type.CPU:
        return "cpu"
    return "gpu" if handle.type & pyopencl.device_type.GPU else "accelerator"


def _rank(handle: Any) -> tuple[int, int]:
    """Discrete GPUs by memory, other GPUs, PoCL (for which the CPU kernels are tuned), and so on.

    What calls itself an accelerator is mostly an emulator of an FPGA, and llvmpipe one of a GPU.
    """
    if (kind := _kind_of(handle)) == "gpu":
        return 0, 0 if handle.host_unified_memory else -int(handle.global_mem_size)
    if kind == "cpu":
        return 1, (not pocl.drives(handle)) + mesa.cuts_loops_short(handle)
    return 2, 0


def _shortcoming_of(handle: Any) -> str | None:
    """What the device admits to lacking, of all that our kernels need."""
    try:
        if not (handle.available and handle.compiler_available):
            return "its driver has no compiler" if handle.available else "it is switched off"
        language = handle.opencl_c_version.strip()
        if [int(number) for number in re.findall(r"\d+", language)[:2]] < [1, 2]:
            return f"it has {language or 'no OpenCL C'}, and they need 1.2"
        if handle.profile != "FULL_PROFILE" and "cles_khr_int64" not in handle.extensions:
            return "it has no 64-bit integers"
        if bool(handle.endian_little) != (sys.byteorder == "little"):
            return "its byte order is not the host's"
    except pyopencl.Error as error:
        return f"its driver does not answer the queries of OpenCL 1.2 ({error})"
    return None


def _all_handles() -> list[Any]:
    platforms: dict[tuple[str, ...], list[Any]] = {}
    with loader.settings_in_effect(), contextlib.suppress(pyopencl.Error):
        for platform in pyopencl.get_platforms():
            with contextlib.suppress(pyopencl.Error):
                handles = platform.get_devices()
                # A machine can list one platform twice. But Intel's driver makes one platform, of
                # the same name, for each family of its GPUs.
                names = [handle.name for handle in handles]
                platforms.setdefault((platform.name, platform.version, *names), handles)
    return [handle for handles in platforms.values() for handle in handles]


def identity(handle: Any) -> str:
    """Text that changes whenever the device or its driver does."""
    parts = [handle.platform.version, handle.name, handle.version, handle.driver_version]
    return "|".join(filter(None, [*parts, intel.build_setting(handle)]))


def _symptom_of(handle: Any, trust_cache: bool) -> str | None:
    """What goes wrong with a kernel on this CPU device, if anything does."""
    linker = pocl.linker()
    key = f"probe|{identity(handle)}|{linker}"
    if trust_cache and (verdict := cache.load(key)):
        return None if verdict == _WORKS else verdict.decode()
    symptom = _probe(handle)
    # Other failures can be mended without a change to the key, so they are tried again.
    lasting = pocl.drives(handle) and (pocl.does_not_know_the_processor(handle) or not linker)
    cache.save(key, _WORKS if symptom is None else symptom.encode() if lasting else b"")
    return symptom


def _probe(handle: Any) -> str | None:
    """A broken CPU runtime aborts its process or skips kernels, so a child process tries it."""
    script = os.path.join(os.path.dirname(__file__), "probe.py")
    command = [sys.executable or "", "-P", script, handle.platform.version, handle.name]
    with loader.settings_in_effect():
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    try:
        child = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PROBE_SECONDS,
            env=environment | {"PYOPENCL_NO_CACHE": "1"},
        )
    except subprocess.TimeoutExpired:
        return f"it did not finish in {_PROBE_SECONDS} seconds"
    except OSError:  # an embedded Python may have no executable, which says nothing of the device
        return None
    if not child.returncode:
        return None
    return (child.stderr.strip().splitlines() or [f"it crashed ({child.returncode})"])[-1]
