"""Seeing and releasing a device's memory."""

from typing import Any, NamedTuple

from .._runtime.devices import backend_of, find_device, lock, open_backends


class MemoryInfo(NamedTuple):
    """In bytes."""

    in_use: int  # by arrays, and by the pending values that read them
    cached: int  # free, but kept from the driver for the next arrays
    capacity: int  # the device's memory, or CLARRAY_MEMORY_LIMIT


def memory_info(device: Any = None) -> MemoryInfo:
    """The bytes `in_use` and `cached` on this device or the current one, and its `capacity`."""
    pool = backend_of(device).pool
    with lock:
        return MemoryInfo(pool.bytes_in_use(), pool.idle_bytes, pool.capacity)


def release_memory(device: Any = None) -> None:
    """Give the driver all memory that no array needs, of this device or else of every one."""
    chosen = None if device is None else find_device(device)
    with lock:
        for backend in open_backends():
            if chosen is None or backend.device is chosen:
                backend.pool.release()
