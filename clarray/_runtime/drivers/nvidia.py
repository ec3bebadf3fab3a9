"""NVIDIA's driver."""

import os
import sys
from typing import Any

# Its container runtime mounts this library, but not the .icd file that names it.
LIBRARY = "libnvidia-opencl.so.1"
# Our `cp.async` needs PTX 7.5, which came with driver 495, and our `mma` 7.8, which came with 520.
_OLD_DRIVERS = [(495, 7), (520, 8)]


def drives(handle: Any) -> bool:
    return "NVIDIA" in handle.platform.name


def generation(handle: Any) -> int:
    """The major compute capability whose inline PTX the card and its driver both have, or 0."""
    if not drives(handle):
        return 0
    version = int(handle.driver_version.partition(".")[0])
    known = next((newest for before, newest in _OLD_DRIVERS if version < before), sys.maxsize)
    return min(int(handle.compute_capability_major_nv), known)


def has_watchdog(handle: Any) -> bool:
    return bool(handle.kernel_exec_timeout_nv)


def has_card() -> bool:
    return os.path.exists("/dev/nvidiactl")


def wake() -> None:
    """Start the driver, which takes up to a second. Unlike pyopencl, ctypes lets Python run on."""
    import ctypes

    find = ctypes.CDLL(LIBRARY).clGetExtensionFunctionAddress
    find.restype = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_uint, ctypes.c_void_p, ctypes.c_void_p)
    if list_platforms := find(b"clIcdGetPlatformIDsKHR"):
        list_platforms(0, None, ctypes.byref(ctypes.c_uint()))
