"""The devices that a user can see, and which of them is current."""

import os
import threading
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any

from . import forks

if TYPE_CHECKING:
    from .backend import Backend
    from .memory import Pool

# Guards every queue, kernel object and pending value.
lock = threading.RLock()
# The thread that holds it at a fork does not exist in the child.
forks.register(after_in_child=lambda: lock._at_fork_reinit())  # type: ignore[attr-defined]
# Ways to free memory that the layers above know of. A pool tries them before it gives up.
memory_remedies: list[Callable[["Pool"], None]] = []

_open_backends: list["Backend"] = []
_entered: ContextVar[tuple["Device", ...]] = ContextVar("clarray_devices", default=())


class Device:
    """An OpenCL device. `with device:` makes it the one on which new arrays are created."""

    __module__ = "clarray"

    def __init__(self, index: int, handle: Any, kind: str) -> None:
        self.index = index
        self.name: str = handle.name.strip()
        self.kind = kind
        self._handle = handle
        # Asked now, since a forked child must be able to find a device without its driver.
        self._names = f"{self.name} {handle.platform.name}".lower()
        self._process = os.getpid()
        self._backend: Backend | None = None

    def __repr__(self) -> str:
        return f"<clarray {self.kind} {self.index}: {self.name}>"

    def __enter__(self) -> "Device":
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        _entered.set(_entered.get()[:-1])

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a device belongs to its process: pickle its index or its name instead")

    def __deepcopy__(self, memo: object) -> "Device":
        return self

    def _open(self) -> "Backend":
        if self._backend is None:
            from .backend import Backend

            with lock:
                if self._backend is None:
                    if self._process != os.getpid():
                        raise RuntimeError(forks.REFUSAL)
                    self._backend = Backend(self)
                    _open_backends.append(self._backend)
        return self._backend


def devices() -> tuple[Device, ...]:
    """The working OpenCL devices, best first."""
    with lock:
        return _working_devices()


@cache
def _working_devices() -> tuple[Device, ...]:
    from .discovery import working_handles

    return tuple(Device(index, *found) for index, found in enumerate(working_handles()))


def find_device(wanted: Any) -> Device:
    """The device that `wanted` means: a Device, "gpu", "cpu", an index or a part of a name."""
    if isinstance(wanted, Device):
        return wanted
    if not isinstance(wanted, (str, int)):
        raise ValueError(f"Device not understood: {wanted!r}")
    text = str(wanted).lower()
    for device in devices():
        if text.isdigit():
            matches = int(text) == device.index
        else:
            matches = text == device.kind if text in ("cpu", "gpu") else text in device._names
        if matches:
            return device
    raise ValueError(f"no OpenCL device matches {wanted!r}; there are {list(devices())}")


@cache
def _default_device() -> Device:
    return find_device(os.environ.get("CLARRAY_DEVICE") or 0)


def current_device() -> Device:
    entered = _entered.get()
    return entered[-1] if entered else _default_device()


def backend_of(device: Any = None) -> "Backend":
    """The backend for a `device=` argument."""
    return (current_device() if device is None else find_device(device))._open()


def check_same_device(first: "Backend", second: "Backend") -> None:
    if first is not second:
        raise ValueError(
            f"operands are on different devices, {first.device} and {second.device}; "
            "move one with to_device()"
        )


def open_backends() -> list["Backend"]:
    return _open_backends
