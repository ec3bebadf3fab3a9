"""Devices that this machine lacks: mere descriptions, and the real device under another's guise."""

from types import SimpleNamespace

import pyopencl

from clarray._runtime.devices import Device, backend_of

_USUAL = {
    "type": pyopencl.device_type.GPU,
    "available": 1,
    "compiler_available": 1,
    "opencl_c_version": "OpenCL C 1.2 ",
    "profile": "FULL_PROFILE",
    "extensions": "",
    "endian_little": 1,
    "host_unified_memory": 0,
    "global_mem_size": 2**33,
    "max_mem_alloc_size": 2**32,
    "single_fp_config": 0xFF,
    "double_fp_config": 0,
    "max_compute_units": 24,
    "version": "OpenCL 3.0",
    "driver_version": "1.0",
    "vendor": "",
}


def described(name, **properties):
    return SimpleNamespace(**_USUAL | {"name": name} | properties)


def platform_of(name, *devices):
    platform = SimpleNamespace(name=name, version="OpenCL 3.0", get_devices=lambda: list(devices))
    for device in devices:
        device.platform = platform
    return platform


def reopened(monkeypatch, **properties):
    """The default device opened anew, with no kernels, while its driver reports `properties`."""
    known = backend_of()
    device = Device(known.device._identify())
    with monkeypatch.context() as patch:
        for name, value in properties.items():
            patch.setattr(pyopencl.Device, name, value)
        device._backend = type(known)(device)
    return device
