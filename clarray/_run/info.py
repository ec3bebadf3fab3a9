"""`clarray info`: versions, devices, and what is wrong with those that do not work."""

import os
import platform
import sys
from collections.abc import Iterator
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
        default._identify()
    except (RuntimeError, ValueError) as error:
        print(error, file=sys.stderr)
        return 1
    for device in devices():
        print(f"{'*' if device is default else ' '} {device.index}  {device.kind}  {device.name}")
        for line in _details(device._handle, device.kind):
            print(f"          {line}")
    print("* is the default; CLARRAY_DEVICE chooses another.")
    if problems:
        print("\nNot usable:", *problems, sep="\n")
    return 0


def _details(handle: Any, kind: str) -> Iterator[str]:
    from .._runtime import compiler, memory, watchdog

    driver, units = f"{handle.platform.name} {handle.driver_version}", handle.max_compute_units
    yield f"{driver}, {units} compute units, {'with' if handle.double_fp_config else 'no'} float64"
    sizes = handle.global_mem_size / 2**30, memory.largest_buffer_of(handle) / 2**30
    yield "{:.1f} GiB, of which one array may take {:.1f}".format(*sizes)
    if not compiler.keeps_denormals(handle):
        yield "It flushes denormals: in float32 work, numbers below 1.2e-38 count as zero"
    if not compiler.divides_exactly(handle):
        yield "Its float32 division and square root are inexact, so clarray corrects them"
    if watchdog.may_reset(handle, kind):
        yield "A watchdog may limit its kernels, so long work is launched in pieces"
