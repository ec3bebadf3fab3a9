"""NVIDIA's driver."""

import os
from typing import Any

# Its container runtime mounts this library, but not the .icd file that names it.
LIBRARY = "libnvidia-opencl.so.1"


def drives(handle: Any) -> bool:
    return "NVIDIA" in handle.platform.name


def generation(handle: Any) -> int:
    """The major compute capability, which says what inline PTX may use; 0 for another's device."""
    return int(handle.compute_capability_major_nv) if drives(handle) else 0


def has_card() -> bool:
    return os.path.exists("/dev/nvidiactl")
