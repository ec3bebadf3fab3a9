"""The rule that chooses, for each operation, between NumPy on the host and kernels on the device.

It estimates both times from the size of the work, and adds the price of bringing the operands to
each side. Where the faster side loses for that price alone, the time lost is credited to the
Storages that were in the wrong place, and lowers the price next time. So a Storage moves when
staying has cost about what moving costs. Nothing here reads a clock or a cache.
"""

from typing import Any

from .._engine.storage import Storage, View
from .._meta.dtypes import SINGLE_OF
from .._meta.settings import settings
from .._runtime.devices import Device, wake_drivers
from .._runtime.limits import NoRoom
from .._runtime.profiling import warn
from .estimates import CPU, GPU, SMALL_BYTES, Cost, Estimate, Speeds, Use
from .precision import say_float64_is_on_host
from .work import Found, broadcast, is_array

# Of the price of opening a GPU: savings from which the program is likely to want one.
_WAKING_SHARE = 0.5
_FAR_BEYOND_LIMIT = 12.0
_REMEMBERED_SHAPES = 256
# NumPy's time for elementwise work that is too short for a CPU device, and for the rule's own time.
_BRIEF_NS = 120_000.0
# A prime, so that the calls weighed are not the same few of a loop.
_WEIGHED_EVERY = 17


class Ledger:
    """What the rule remembers about the process."""

    def __init__(self) -> None:
        # The nanoseconds that a device of either kind would have saved, while none is open.
        self.savings = {GPU: 0.0, CPU: 0.0}
        self.kinds: set[tuple[str, int, bool]] = set()  # of the work that made those savings
        self.unweighed = 0  # brief calls since the last that counted towards them
        self.weight = 1  # how many calls the next one stands for
        self.paid: dict[str, float] = {}  # by each function, for downloads that spared it a build
        self.shapes: dict[tuple[Cost, float], float] = {}  # met lately, with the gains forgone
        self.speeds: dict[Device, Speeds] = {}  # of the devices whose kind has been asked
        self.unusable: set[Device] = set()


ledger = Ledger()


def open_device(device: Device) -> Any:
    """Its backend, or else None and, once, a word on what is wrong."""
    if device._backend is None and device not in ledger.unusable:
        try:
            device._open()
        except (RuntimeError, ValueError) as error:
            ledger.unusable.add(device)
            warn(f"{error}\nUntil then, NumPy does all the work, on the host.", UserWarning)
    return device._backend


def open_forced_device(device: Device) -> Any:
    """Its backend, or an error. But a full disk is no fault of the set-up, and stops no program."""
    try:
        return device._open()
    except NoRoom:
        settings.placement = "host"
        return open_device(device)


def _paid_share(speeds: Speeds) -> float:
    """Of the price of opening such a device, and of its first builds."""
    return ledger.savings[speeds] / (speeds.opening + speeds.building * len(ledger.kinds))


def _opens_now(device: Device) -> bool:
    if device not in ledger.speeds:
        if _paid_share(GPU) > _WAKING_SHARE:
            wake_drivers()
        if _paid_share(GPU) < 1:
            return False
        try:
            ledger.speeds[device] = GPU if device._is_gpu() else CPU
        except (RuntimeError, ValueError):  # which opening it will report
            ledger.speeds[device] = GPU
    return _paid_share(ledger.speeds[device]) >= 1 and open_device(device) is not None


def skips_the_rule(cost: Cost, size: float, device: Device) -> bool:
    """Whether NumPy gets elementwise work on host arrays at once. If not, ask the rule."""
    if size < cost.limit:
        return True
    if size * cost.host_ns > _BRIEF_NS or cost.measure is not broadcast or cost.limit < 0:
        return False
    if device._backend is not None:
        return bool(device._backend.is_cpu)
    ledger.unweighed += 1
    if ledger.unweighed < _WEIGHED_EVERY:
        return True
    ledger.unweighed, ledger.weight = 0, _WEIGHED_EVERY
    return False


def is_any_lent(arrays: Found) -> bool:
    for item in arrays:
        if isinstance(item, View):
            array = item
            if array._storage.is_lent():
                return True
    return False


def must_stay_on_host(found: Found, targets: Found, backend: Any) -> bool:
    """Whether no placement can give this call to the device."""
    if is_any_lent(targets):
        return True
    if not backend.has_float64 and not settings.narrows_float64:
        for item in found:
            if is_array(item) and item.dtype in SINGLE_OF:
                say_float64_is_on_host(backend)
                return True
    return False


def prefers_device(
    name: str,
    cost: Cost,
    work: float,
    found: Found,
    targets: Found,
    device: Device,
    copied: list[Storage],
) -> bool:
    """Where the call runs. Adds to `copied` the Storages that should lend it a copy, and stay."""
    is_far_beyond = work > _FAR_BEYOND_LIMIT * cost.limit and not cost.launches_per_column
    if is_far_beyond and 0 < len(found) < 8 and _stays_on_gpu(found, device):
        return True
    call = Estimate.__new__(Estimate)
    call.weigh(cost, work, found)
    backend = device._backend or _opened_for(call, name, device)
    if backend is None:
        return False
    call.choose_speeds(backend.is_cpu)
    shape, shapes = (cost, work), ledger.shapes
    if shape not in shapes:
        if len(shapes) >= _REMEMBERED_SHAPES:
            shapes.clear()
        shapes[shape] = 0.0
        call.device_ns += call.speeds.planning
    if not call.list_operands(found, targets):
        return False
    if call.speeds is GPU:
        call.share_launches(cost, work)
    call.price_moves()

    on_device = call.device_ns + call.going_up < call.host_ns + call.going_down
    if on_device and cost.launches > 1:
        on_device = _is_worth_builds(call, name)
    if on_device and not call.has_device_operand:
        # A slight gain must recur before it is worth a kernel.
        shapes[shape] = gained = shapes.get(shape, 0.0) + abs(call.host_ns - call.device_ns)
        on_device = gained >= call.speeds.loading
    if on_device and call.new_bytes and not backend.pool.can_take(call.new_bytes):
        return False
    call.settle_credits(on_device, copied)
    return on_device


def _is_worth_builds(call: Estimate, name: str) -> bool:
    """Small work has kernels of its own built only once the downloads have cost as much."""
    paid = call.speeds.building
    if call.device_ns >= call.host_ns:
        paid = ledger.paid.get(name, 0.0) + call.going_down
    ledger.paid[name] = paid
    return paid >= call.speeds.building


def _opened_for(call: Estimate, name: str, device: Device) -> Any:
    """Count what a device would save. Its backend, if that has now paid for it."""
    weight, ledger.weight = ledger.weight, 1
    if call.host_ns <= call.gpu_ns:
        return None
    ledger.savings[GPU] += weight * (call.host_ns - call.gpu_ns)
    ledger.savings[CPU] += weight * max(0, call.host_ns - call.cpu_ns)
    ledger.kinds.add((name, call.itemsize, call.is_complex))
    return device._backend if _opens_now(device) else None


def _stays_on_gpu(found: Found, device: Device) -> bool:
    """For large work, which needs no estimate if all its operands are on a GPU."""
    if device._backend is None or device._backend.is_cpu:
        return False
    for item in found:
        if not isinstance(item, View):
            return False
        array = item
        if array._storage.value is None:
            return False
    for item in found:
        array = item
        array._storage.credit = 0
        array._storage.is_wanted_on_device = True
    return True


def inherit_credit(result: Any, found: Found) -> None:
    """A loop that makes a new array at every step must move as one that keeps its array does.

    A small part or a summary of an array must not leave the device before that array does.
    """
    if isinstance(result, View):
        array = result
        if array._base is None:
            storage, size = array._storage, array._size
            for item in found:
                if isinstance(item, View):
                    array = item
                    source = array._storage
                    if source.credit > storage.credit and source.is_on_host == storage.is_on_host:  # noqa: SIM102
                        if source.is_on_host or not _dwarfs(source, min(size, array._size)):
                            storage.credit = source.credit


def _dwarfs(storage: Storage, size: float) -> bool:
    return storage.value is not None and storage.byte_count() > max(SMALL_BYTES, 64 * size)


def reads_in_place(array: View) -> bool:
    """For a conversion to the host: whether to copy the array's elements, and leave the Storage."""
    storage = array._storage
    if settings.forces_device or storage.is_shared:
        return True
    speeds = CPU if storage.backend.is_cpu else GPU
    use = Use.__new__(Use)
    use.storage, use.nbytes = storage, storage.byte_count()
    use.copy_ns = speeds.download + array._layout.nbytes * speeds.per_byte
    if not use.is_copy_cheaper(speeds):
        return False
    storage.credit += use.copy_ns
    return True
