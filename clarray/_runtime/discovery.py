"""Finds the OpenCL devices that work, and explains those that do not."""

import contextlib
import os
import subprocess
import sys
from typing import Any

from . import cache, diagnosis
from .drivers import intel, loader, nvidia, pocl

loader.prepare_environment()

import pyopencl  # noqa: E402  (drivers read their environment when they are loaded)

PYOPENCL = pyopencl.VERSION_TEXT
_PROBE_SECONDS = 120
_WORKS = b"works"


def working_handles() -> list[tuple[Any, str]]:
    """Each working device with its kind, best first. Raises if there is none."""
    working, problems = survey()
    if not working:
        raise RuntimeError("\n".join(["clarray found no working OpenCL device.", *problems]))
    return working


def best_gpu() -> Any:
    """The handle that `working_handles` would put first, if that is a GPU's. It tries no CPU."""
    gpus = [handle for handle in _all_handles() if _kind_of(handle) == "gpu"]
    return min(gpus, key=lambda handle: _rank(handle, "gpu"), default=None)


def _kind_of(handle: Any) -> str:
    return "cpu" if handle.type & pyopencl.device_type.CPU else "gpu"


def survey(trust_cache: bool = True) -> tuple[list[tuple[Any, str]], list[str]]:
    """The working devices with their kinds, and what is wrong with the others."""
    working, problems = [], []
    handles = _all_handles()
    if nvidia.has_card() and not any(map(nvidia.drives, handles)):
        problems.append(diagnosis.NVIDIA_WITHOUT_OPENCL)
    if not handles:
        problems.append(diagnosis.no_driver())
    for handle in handles:
        kind = _kind_of(handle)
        if symptom := kind == "cpu" and _symptom_of(handle, trust_cache):
            problems.append(diagnosis.failed_probe(handle, symptom))
        else:
            working.append((handle, kind))
    if pocl.lacks_a_folder() and not any(pocl.drives(handle) for handle, _ in working):
        problems.append(diagnosis.NO_FOLDER_FOR_POCL)
    return sorted(working, key=lambda found: _rank(*found)), problems


def _rank(handle: Any, kind: str) -> tuple[int, int]:
    """Discrete GPUs by memory, then other GPUs, then PoCL, for which the CPU kernels are tuned."""
    if kind == "cpu":
        return 1, not pocl.drives(handle)
    return 0, 0 if handle.host_unified_memory else -int(handle.global_mem_size)


def _all_handles() -> list[Any]:
    handles = []
    with contextlib.suppress(pyopencl.Error):
        # A machine can list one platform twice.
        for platform in {(p.name, p.version): p for p in pyopencl.get_platforms()}.values():
            with contextlib.suppress(pyopencl.Error):
                handles += platform.get_devices()
    return handles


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
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    try:
        child = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PROBE_SECONDS,
            env=environment,
        )
    except subprocess.TimeoutExpired:
        return f"it did not finish in {_PROBE_SECONDS} seconds"
    except OSError:  # an embedded Python may have no executable, which says nothing of the device
        return None
    if not child.returncode:
        return None
    return (child.stderr.strip().splitlines() or [f"it crashed ({child.returncode})"])[-1]
