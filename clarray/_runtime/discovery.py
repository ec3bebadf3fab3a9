"""Finds the OpenCL devices that work, and explains those that do not."""

import os
import subprocess
import sys
from typing import Any

from . import cache, pocl

pocl.prepare_environment()

import pyopencl  # noqa: E402  (PoCL reads its environment when it is loaded)

_PROBE_SECONDS = 120


def working_handles() -> list[tuple[Any, str]]:
    """Each working device with its kind, best first. Raises if there is none."""
    working, problems = [], []
    for handle in _all_handles():
        kind = "cpu" if handle.type & pyopencl.device_type.CPU else "gpu"
        if problem := kind == "cpu" and _problem_of(handle):
            problems.append(f"{handle.name.strip()}: {problem}")
        else:
            working.append((handle, kind))
    if not working:
        causes = problems or ["no OpenCL driver is installed"]
        raise RuntimeError(
            "clarray found no working OpenCL device:\n  "
            + "\n  ".join(causes)
            + "\nInstall your GPU's driver, or a CPU runtime: pip install 'clarray[intel]'"
        )
    return sorted(working, key=lambda found: (found[1] == "cpu", -_power(*found)))


def _power(handle: Any, kind: str) -> int:
    discrete = kind == "gpu" and not handle.host_unified_memory
    return int(handle.global_mem_size) if discrete else 0


def _all_handles() -> list[Any]:
    try:
        platforms = pyopencl.get_platforms()
    except pyopencl.Error:
        return []
    handles = []
    # A machine can list one platform twice.
    for platform in {(p.name, p.version): p for p in platforms}.values():
        try:
            handles += platform.get_devices()
        except pyopencl.Error:
            continue
    return handles


def identity(handle: Any) -> str:
    """Text that changes whenever the device or its driver does."""
    return "|".join([handle.platform.version, handle.name, handle.version, handle.driver_version])


def _problem_of(handle: Any) -> str | None:
    """A broken CPU runtime aborts its process or skips kernels, so a child process tries it."""
    key = f"probe|{identity(handle)}|{pocl.linker()}"
    if cache.load(key):
        return None
    script = os.path.join(os.path.dirname(__file__), "probe.py")
    command = [sys.executable, "-P", script, handle.platform.version, handle.name]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    try:
        child = subprocess.run(
            command, capture_output=True, text=True, timeout=_PROBE_SECONDS, env=environment
        )
    except subprocess.TimeoutExpired:
        return "a test kernel did not finish"
    if child.returncode:
        return f"a test kernel failed ({(child.stderr.strip().splitlines() or ['crash'])[-1]})"
    cache.save(key, b"works")
    return None
