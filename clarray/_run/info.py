"""`clarray info`: versions, devices, and what is wrong with those that do not work."""

import os
import platform
import sys
from typing import Any

import numpy

from .. import __version__
from .._meta.settings import IS_COMPILED
from .._runtime.devices import current_device, devices


def show_info() -> int:
    """Returns 0 if there is a device to run on."""
    from .._runtime import cache, diagnosis, discovery

    print(f"clarray {__version__}, NumPy {numpy.__version__}, pyopencl {discovery.PYOPENCL}")
    print(f"Python {platform.python_version()} on {platform.platform()}")
    print("Host path: compiled" if IS_COMPILED else f"Host path: {diagnosis.INTERPRETED}")
    fault = cache.fault()
    print(diagnosis.no_cache(fault) if fault else f"Kernel cache: {cache.folder()}")
    for name in sorted(name for name in os.environ if name.startswith("CLARRAY_")):
        print(f"{name}={os.environ[name]}")
    print(flush=True)

    _, problems = discovery.survey(trust_cache=False)
    try:
        default = current_device()
    except (RuntimeError, ValueError) as error:
        print(error, file=sys.stderr)
        return 1
    for device in devices():
        print(f"{'*' if device is default else ' '} {device.index}  {device.kind}  {device.name}")
        print(f"          {_details(device._handle)}")
    print("* is the default; CLARRAY_DEVICE chooses another.")
    if problems:
        print("\nNot usable:", *problems, sep="\n")
    return 0


def _details(handle: Any) -> str:
    return (
        f"{handle.platform.name} {handle.driver_version}, "
        f"{handle.max_compute_units} compute units, {handle.global_mem_size / 2**30:.1f} GiB, "
        f"{'with' if handle.double_fp_config else 'no'} float64"
    )
