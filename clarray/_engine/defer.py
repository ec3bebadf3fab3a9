"""Arrays whose value is pending: making one, and computing them all."""

from typing import TYPE_CHECKING, Any, TypeVar

from .._meta.layout import Layout
from .._meta.operations import Operation
from .._meta.settings import settings
from .._runtime.devices import lock, open_backends
from .graph import live_pending
from .record import force, record, replace_value
from .rules.row_kernels import fulfil_all
from .rules.selections import unresolved
from .state import state
from .storage import Storage, View, device_storage, device_view

if TYPE_CHECKING:
    from .._runtime.backend import Backend

Kind = TypeVar("Kind", bound=View)


def defer(
    backend: "Backend",
    operation: Operation,
    args: tuple[Any, ...],
    layout: Layout,
    kind: type[Kind],
) -> Kind:
    """A new array of the class `kind`, whose value is pending."""
    node = record(backend, operation, args, layout)
    storage = device_storage(backend, node)
    if settings.fusion and not backend.pool.shared:
        state.pending.append(node.owner)
    else:
        replace_value(storage, node)
    array: Kind = device_view(kind, storage, layout, 0, None, True)
    return array


def finish(storages: list[Storage]) -> None:
    """Store these values, or with none all that are pending, and wait for the devices."""
    with lock:
        if not storages:
            for storage in unresolved():
                storage.resolve()
        # Newest first: older values that they depend on come along as extra outputs.
        for storage in storages or list(live_pending())[::-1]:
            try:
                force(storage)
            except MemoryError:
                if settings.forces_device:
                    raise
                storage.claim_for_host()
        if not storages:
            fulfil_all()
        for backend in open_backends():
            backend.finish()
