"""Intel's CPU runtime."""

import importlib.metadata
import os
from typing import Any

# Its vectoriser makes kernels with barriers crash, and ours for CPUs have explicit vectors.
VECTORISER = "CL_CONFIG_CPU_VECTORIZER_MODE"
_LIBRARIES = ("libintelocl.so", "intelocl64.dll")
_CPU = 2  # CL_DEVICE_TYPE_CPU


def libraries_of_the_extra() -> list[str]:
    """The .icd file in Intel's wheel holds a placeholder instead of the library's path."""
    wheels = importlib.metadata.distributions(name="intel-opencl-rt")
    files = getattr(next(iter(wheels), None), "files", None) or []
    return [os.path.realpath(file.locate()) for file in files if file.name in _LIBRARIES]


def drives(handle: Any) -> bool:
    return handle.platform.name == "Intel(R) OpenCL" and bool(handle.type & _CPU)


def divides_exactly(handle: Any) -> bool:
    """It does not promise to, but it uses the processor's own division and square root."""
    return drives(handle)


def vectoriser_mode() -> str:
    return os.environ.get(VECTORISER, "1")


def build_setting(handle: Any) -> str:
    """A binary that its vectoriser has made goes on crashing once that is turned off."""
    return vectoriser_mode() if drives(handle) else ""
