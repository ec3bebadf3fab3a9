"""A forked child cannot use its parent's devices, so it gets every array on the host."""

from .._engine.storage import storages_on_devices
from .._meta.settings import settings
from .._runtime import forks
from .._runtime.devices import lock, open_backends


def install() -> None:
    forks.register(before=_bring_all_to_host, after_in_parent=lock.release, after_in_child=_stay)


def _bring_all_to_host() -> None:
    lock.acquire()
    # Newest first: older values that they depend on come along as extra outputs.
    for storage in reversed(storages_on_devices()):
        storage.bring_to_host()


def _stay() -> None:
    if settings.placement == "auto" or forks.has_started_drivers():
        settings.placement = "host"
    if open_backends():
        open_backends().clear()
        for storage in storages_on_devices():
            forks.abandon(storage.value)
            storage.is_on_host = storage.is_on_host or storage.is_shared
            storage.is_shared = False
            if storage.is_on_host:  # unless the device had failed
                storage.claim_for_host()
