"""The devices that a user can see, and which of them is current."""

import os
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from .._meta.settings import settings
from . import forks, jobs
from .exiting import after_exit_handlers
from .locking import RLock

if TYPE_CHECKING:
    from .backend import Backend

# Guards every queue, kernel object and pending value.
lock = RLock()
# The thread that holds it at a fork does not exist in the child.
forks.register(after_in_child=lambda: lock._at_fork_reinit())  # type: ignore[attr-defined]

_open_backends: list["Backend"] = []


class Found(NamedTuple):
    """What the driver has told of a device."""

    position: int
    name: str
    kind: str
    handle: Any
    # Asked at once, since a forked child must be able to find a device without its driver.
    names: str
    process: int

    @classmethod
    def of(cls, position: int, handle: Any, kind: str) -> "Found":
        names = f"{handle.name.strip()} {handle.platform.name}".lower()
        return cls(position, handle.name.strip(), kind, handle, names, os.getpid())

    def matches(self, wanted: str) -> bool:
        if wanted.isdigit():
            return int(wanted) == self.position
        is_kind = wanted in ("cpu", "gpu", "accelerator")
        return wanted == self.kind if is_kind else wanted in self.names


class Device:
    """An OpenCL device. `with device:` makes it the home of new arrays."""

    __module__ = "clarray"

    def __init__(self, found: Found | None = None) -> None:
        # Arrays name the default device before any driver is loaded, and most never need more.
        self._found = found
        self._backend: Backend | None = None

    @property
    def index(self) -> int:
        return self._identify().position

    @property
    def name(self) -> str:
        return self._identify().name

    @property
    def kind(self) -> str:
        return self._identify().kind

    @property
    def _handle(self) -> Any:
        return self._identify().handle

    def __repr__(self) -> str:
        try:
            return f"<clarray {self.kind} {self.index}: {self.name}>"
        except (RuntimeError, ValueError):
            return "<clarray: no device>"

    def __enter__(self) -> "Device":
        entered_devices.set((*entered_devices.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        entered_devices.set(entered_devices.get()[:-1])

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a device belongs to its process: pickle its index or its name instead")

    def __deepcopy__(self, memo: object) -> "Device":
        return self

    def _identify(self) -> Found:
        # Listing the devices identifies the default one, unless CLARRAY_DEVICE matches none.
        return self._found or self._as_best_gpu() or find_device(_default_choice())._identify()

    def _is_gpu(self) -> bool:
        """Unlike `kind`, this need not try the CPU runtimes, which takes seconds the first time."""
        found = self._found or self._as_best_gpu()
        if found is None and _default_choice() in ("0", "cpu"):
            return False
        return self.kind == "gpu"

    def _as_best_gpu(self) -> Found | None:
        with lock:
            from .discovery import best_gpu

            if _default_choice() in ("0", "gpu") and (handle := best_gpu()) is not None:
                self._found = Found.of(0, handle, "gpu")
        return self._found

    def _open(self) -> "Backend":
        if self._backend is None:
            found = self._identify()
            from .backend import Backend
            from .drivers.mesa import cuts_loops_short
            from .loop_guard import LoopGuardingBackend

            with lock:
                if self._backend is None:
                    if found.process != os.getpid():
                        raise RuntimeError(forks.REFUSAL)
                    kind = LoopGuardingBackend if cuts_loops_short(found.handle) else Backend
                    self._backend = kind(self)
                    _open_backends.append(self._backend)
        return self._backend


DEFAULT_DEVICE = Device()
# Those of the `with` blocks under way, after the default. The last is the current device.
entered_devices: ContextVar[tuple[Device, ...]] = ContextVar("devices", default=(DEFAULT_DEVICE,))


def devices() -> tuple[Device, ...]:
    """The working OpenCL devices, best first."""
    with lock:
        return _working_devices()


@cache
def _working_devices() -> tuple[Device, ...]:
    from .discovery import working_handles

    working: list[Device] = []
    for position, (handle, kind) in enumerate(working_handles()):
        found = Found.of(position, handle, kind)
        is_default = DEFAULT_DEVICE not in working and found.matches(_default_choice().lower())
        working.append(DEFAULT_DEVICE if is_default else Device())
        working[-1]._found = found
    return tuple(working)


def _default_choice() -> str:
    return os.environ.get("CLARRAY_DEVICE") or "0"


def find_device(wanted: Any) -> Device:
    """The device that `wanted` means: a Device, "gpu", "cpu", an index or a part of a name."""
    if isinstance(wanted, Device):
        return wanted
    if not isinstance(wanted, (str, int)):
        raise ValueError(f"Device not understood: {wanted!r}")
    for device in devices():
        if device._identify().matches(str(wanted).lower()):
            return device
    raise ValueError(f"no OpenCL device matches {wanted!r}; there are {list(devices())}")


def current_device() -> Device:
    return entered_devices.get()[-1]


def backend_of(device: Any = None) -> "Backend":
    """The backend for a `device=` argument."""
    return (current_device() if device is None else find_device(device))._open()


def check_same_device(first: "Backend", second: "Backend") -> None:
    if first is not second:
        raise ValueError(
            f"operands are on different devices, {first.device} and {second.device}; "
            "move one with to_device()"
        )


@cache
def wake_drivers() -> None:
    """Have a GPU's driver start in the background, while the host goes on working."""
    from .drivers import nvidia

    if nvidia.has_card() and _default_choice() in ("0", "gpu"):
        forks.is_waking = True
        # Whatever goes wrong is met again, and explained, when the device is opened.
        forks.register(before=jobs.Job(nvidia.wake).wait)


def open_backends() -> list["Backend"]:
    return _open_backends


def _come_to_rest() -> None:
    """Leave the devices idle, and to this thread, whose finalisers may yet ask for their arrays."""
    lock.acquire()  # for good, or a daemon thread could be frozen while it holds the lock
    settings.placement = "host"
    jobs.wait_for_all()
    while _open_backends:
        _open_backends.pop().drain()


after_exit_handlers(_come_to_rest)
