"""What code that was written for CuPy asks of its module."""

import sys
from types import ModuleType
from typing import Any

import numpy

from .._engine.storage import View
from .._runtime.devices import current_device

# CuPy's names that we lack, with what to use.
_INSTEAD = {
    "cuda": "clarray.devices() and clarray.synchronize()",
    "get_default_memory_pool": "clarray.memory_info() and clarray.release_memory()",
    "get_default_pinned_memory_pool": "nothing, since transfers manage their own pinned memory",
    "fuse": "nothing, since operations are fused anyway",
    "ElementwiseKernel": "clarray.opencl.elementwise",
    "ReductionKernel": "clarray.opencl.elementwise and a reduction, which fuse",
    "RawKernel": "clarray.opencl.Kernel",
    "RawModule": "clarray.opencl.Kernel",
}
ADVICE = {
    name: f"clarray has no {name!r}, which is CuPy's. Use {instead}; docs/cupy.md has all the names"
    for name, instead in _INSTEAD.items()
}


def get_array_module(*arrays: Any) -> ModuleType:
    """`clarray` if any of the arguments is its array, and otherwise `numpy`."""
    return sys.modules["clarray"] if any(isinstance(x, View) for x in arrays) else numpy


def is_available() -> bool:
    """Whether the current device works. Without one, NumPy does all the work."""
    try:
        current_device()._identify()
    except (RuntimeError, ValueError):
        return False
    return True
