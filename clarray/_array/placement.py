"""The rule that chooses, for each operation, between NumPy on the host and kernels on the device.

It estimates both times from the size of the work, and adds the price of bringing the operands to
each side. Where the faster side loses for that price alone, the time lost is credited to the
Storages that were in the wrong place, and lowers the price next time. So a Storage moves when
staying has cost about what moving costs. Nothing here reads a clock or a cache.
"""

from collections.abc import Callable
from typing import Any

import numpy

from .._engine.storage import Storage, View
from .._meta.dtypes import SINGLE_OF
from .._meta.settings import IS_COMPILED, settings
from .._runtime.devices import Device, wake_drivers
from .._runtime.limits import NoRoom
from .._runtime.profiling import warn
from .precision import say_float64_is_on_host
from .work import BY_OPERANDS, Found, broadcast, dtype_in, is_array, one, order_of, size_of


class Speeds:
    """What a kind of device takes, in nanoseconds with Python's part."""

    def __init__(
        self,
        launch: float,
        upload: float,
        download: float,
        per_byte: float,
        opening: float,
        building: float,
    ) -> None:
        self.opening = opening
        self.building = building  # for each kind of work, with nothing in the cache
        self.launch = launch
        self.upload = upload
        self.download = download
        self.per_byte = per_byte
        # A shape that the engine has not met lately needs a plan.
        self.planning = launch / 2
        # It may need a kernel too, which takes this long to load even from the cache.
        self.loading = 2e6


GPU = Speeds(
    launch=16_000 if IS_COMPILED else 60_000,
    upload=8_000 if IS_COMPILED else 12_000,
    download=20_000 if IS_COMPILED else 30_000,
    per_byte=0.18,
    opening=4.5e8,
    building=7e7,
)
CPU = Speeds(
    launch=80_000, upload=30_000, download=60_000, per_byte=0.15, opening=1.5e9, building=1.5e8
)

_GPU_SPEEDUP = 50.0
# Of the price of opening a GPU: savings from which the program is likely to want one.
_WAKING_SHARE = 0.5
_FAR_BEYOND_LIMIT = 12.0
_REMEMBERED_SHAPES = 256
# A move of no more bytes costs little but its wait.
_SMALL_BYTES = 2**16
# Beyond its caches, NumPy also waits for each stream of memory. Beyond what malloc keeps, it waits
# for fresh pages too.
_CACHED_ELEMENTS, _RECYCLED_ELEMENTS = 2.0**18, 2.0**22
_MEMORY_NS = 0.4
# A copy of lent memory serves one operation, and leaves a result that draws in more such copies.
_SNAPSHOT_MARKUP = 4.0
# NumPy's inner loop is slow along rows shorter than this, and over elements that lie apart.
_SHORT_ROW = 16
_NOTICEABLE = 2.0**13
_SHORT_ROW_SLOWDOWN, _STRIDED_SLOWDOWN = 4.0, 2.5

_HostArray = numpy.ndarray
_NEVER = float("inf")


class Cost:
    """How the rule sees one function.

    `measure` counts the units of work in a call, and NumPy takes `host_ns` for each, on float64.
    A CPU device is `cpu_speedup` times as fast. `written` finds what a call writes to, `out` aside.

    | `side`   | Calls run                | `access`   | NumPy                            |
    |----------|--------------------------|------------|----------------------------------|
    | "rule"   | where they are cheaper   | "reads"    | reads the operands               |
    | "data"   | where their operands are | "exports"  | reads them, and writes to a file |
    | "host"   | on the host, by nature   | "converts" | may return its operand           |
    | "gap"    | there, lacking a kernel  | "blank"    | makes an array without a write   |
    | "device" | on the device alone      | "lends"    | may keep their memory            |
    """

    def __init__(
        self,
        measure: Callable[..., float] | None,
        host_ns: float = 1,
        launches: float = 1,
        cpu_speedup: float = 0.8,
        launches_per_column: float = 0,
        reduces: bool = False,
        side: str = "rule",
        access: str = "reads",
        written: Callable[..., Any] | None = None,
    ) -> None:
        self.measure = measure
        self.host_ns = host_ns
        self.launches = launches
        self.cpu_speedup = cpu_speedup
        self.launches_per_column = launches_per_column
        self.reduces = reduces
        self.side = side
        self.access = access
        self.converts = access == "converts"
        self.written = written
        # Less work than this is NumPy's on any device, if its operands are on the host.
        is_special = side in ("device", "gap") or access == "lends"
        self.limit = -_NEVER if is_special else launches * GPU.launch / host_ns
        # The same for the size of a lone operand, where that alone bounds the work.
        self.limit_of_one = self.limit if measure in BY_OPERANDS and written is None else 0
        if measure is None or measure is one:
            self.limit_of_one = _NEVER if self.limit_of_one > 0 else 0


class Ledger:
    """What the rule remembers about the process."""

    def __init__(self) -> None:
        # The nanoseconds that a device of either kind would have saved, while none is open.
        self.savings = {GPU: 0.0, CPU: 0.0}
        self.kinds: set[tuple[str, int, bool]] = set()  # of the work that made those savings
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


def _has_paid_for(speeds: Speeds) -> bool:
    return ledger.savings[speeds] >= speeds.opening + speeds.building * len(ledger.kinds)


def _opens_now(device: Device) -> bool:
    """Whether the work so far would have paid for opening the device and for its first builds."""
    if device not in ledger.speeds:
        if ledger.savings[GPU] > _WAKING_SHARE * GPU.opening:
            wake_drivers()
        if not _has_paid_for(GPU):
            return False
        try:
            ledger.speeds[device] = GPU if device._is_gpu() else CPU
        except (RuntimeError, ValueError):  # which opening it will report
            ledger.speeds[device] = GPU
    return _has_paid_for(ledger.speeds[device]) and open_device(device) is not None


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
    if is_far_beyond and len(found) < 8 and _stays_on_gpu(found, device):
        return True
    itemsize, is_complex, slowdown = 1, False, 1.0
    is_noticeable = cost.host_ns < 1 and work >= _NOTICEABLE
    for item in found:
        if is_array(item):
            dtype = dtype_in(item)
            itemsize = max(itemsize, dtype.itemsize)
            is_complex = is_complex or dtype.kind == "c"
            if is_noticeable:
                slowdown = max(slowdown, _slowdown_of(item, cost, work))
    unit_ns = cost.host_ns * slowdown + _memory_waits(cost, work, found) * _MEMORY_NS
    host_ns = work * unit_ns * (itemsize / 8 if found else 1)
    launches = cost.launches + max(0, len(found) - 4) / 2
    if cost.launches_per_column and (order := order_of(found)) > 32:
        launches += cost.launches_per_column * order
    gpu, cpu = GPU, CPU
    gpu_ns = launches * gpu.launch + host_ns / _GPU_SPEEDUP
    # A CPU device's complex kernels have no vectors.
    speedup = min(cost.cpu_speedup, 0.1) if is_complex else cost.cpu_speedup
    cpu_ns = max(1, launches) * cpu.launch + host_ns / speedup

    if device._backend is None:
        if host_ns <= gpu_ns:
            return False
        ledger.savings[GPU] += host_ns - gpu_ns
        ledger.savings[CPU] += max(0, host_ns - cpu_ns)
        ledger.kinds.add((name, itemsize, is_complex))
        if not _opens_now(device):
            return False
    backend: Any = device._backend
    speeds, device_ns = (cpu, cpu_ns) if backend.is_cpu else (gpu, gpu_ns)
    shape, shapes = (cost, work), ledger.shapes
    if shape not in shapes:
        if len(shapes) >= _REMEMBERED_SHAPES:
            shapes.clear()
        shapes[shape] = 0.0
        device_ns += speeds.planning

    is_faster = device_ns < host_ns

    # For each Storage, what it would cost to copy just the elements that this call reads.
    uses: dict[Storage, float] = {}
    going_up = going_down = small_downloads = new_bytes = 0.0
    for item in found:
        if isinstance(item, View):
            array = item
            read = min(array._size * itemsize, array._storage.byte_count())
            copy_ns = speeds.download + read * speeds.per_byte
            uses[array._storage] = uses.get(array._storage, 0.0) + copy_ns
        elif type(item) is _HostArray:
            going_up += speeds.upload + _SNAPSHOT_MARKUP * item.nbytes * speeds.per_byte
    for item in targets:
        if isinstance(item, View):
            uses[item._storage] = _NEVER
        else:
            return False
    has_device_operand = needs_download = False
    for storage in uses:
        has_device_operand = has_device_operand or storage.value is not None
        needs_download = needs_download or not storage.is_on_host
    for storage, copy_ns in uses.items():
        if storage.is_lent():
            going_up += _SNAPSHOT_MARKUP * copy_ns
        elif storage.value is None:
            if _copy_is_cheaper(storage, copy_ns, speeds):
                going_up += copy_ns
            else:
                # A result that starts work on the device is likely to come back.
                trips = 1 if needs_download and copy_ns != _NEVER else 2
                going_up += 0 if storage.blank else _price(storage, speeds.upload, speeds, trips)
                new_bytes += storage.byte_count()
        if not storage.is_on_host:
            is_cheaper = _copy_is_cheaper(storage, copy_ns, speeds)
            trips = 2 if copy_ns == _NEVER else 1  # after a read, the device still has the value
            price = copy_ns if is_cheaper else _price(storage, speeds.download, speeds, trips)
            going_down += price
            small_downloads += price if storage.byte_count() <= _SMALL_BYTES else 0
        elif copy_ns == _NEVER and storage.is_wanted_on_device:  # a write would undo the upload
            going_down += _price(storage, speeds.upload, speeds, 2)
        elif copy_ns == _NEVER and storage.value is not None and not is_faster:  # or the download
            going_up += _price(storage, speeds.download, speeds, 1)

    on_device = device_ns + going_up < host_ns + going_down
    if on_device and not is_faster and cost.launches > 1:
        # Small work has kernels of its own built only once the downloads have cost as much.
        paid = ledger.paid.get(name, 0.0)
        if paid + going_down < speeds.building:
            ledger.paid[name] = paid + going_down
            on_device = False
    gain = abs(host_ns - device_ns)
    if on_device and not has_device_operand:
        # A slight gain must recur before it is worth a kernel.
        shapes[shape] = gained = shapes.get(shape, 0.0) + gain
        on_device = gained >= speeds.loading
    if on_device and new_bytes and not backend.pool.can_take(new_bytes):
        return False
    for storage, copy_ns in uses.items():
        is_here = storage.value is not None if on_device else storage.is_on_host
        if not is_here:
            if _copy_is_cheaper(storage, copy_ns, speeds):
                copied.append(storage)
                storage.credit += copy_ns
            else:
                storage.credit = 0
        elif on_device == is_faster:
            storage.credit = max(0, storage.credit - gain)
        elif on_device and storage.byte_count() > _SMALL_BYTES:
            # On the host, it would have to wait for the small results of the device's work.
            storage.credit += max(0, gain - small_downloads)
        elif on_device or storage.value is None:
            storage.credit += gain
        if on_device and is_faster:
            storage.is_wanted_on_device = True
    return on_device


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


def _memory_waits(cost: Cost, work: float, found: Found) -> int:
    if work <= _CACHED_ELEMENTS:
        return 0
    if cost.measure is not broadcast:
        return 2
    waits = 3 if work > _RECYCLED_ELEMENTS else 1
    for item in found:
        waits += size_of(item) >= work
    return waits


def _slowdown_of(array: Any, cost: Cost, work: float) -> float:
    """How much slower than usual NumPy's cheap loops are on this operand."""
    if (size := array.size) < 2:
        return 1
    shape = array.shape
    if len(shape) > 1 and 1 < shape[-1] < _SHORT_ROW:
        # Contiguous rows run together, unless they are reduced or broadcast.
        return _SHORT_ROW_SLOWDOWN if cost.reduces or size < work else 1
    is_apart = shape[-1] > 1 and size >= work and abs(array.strides[-1]) > array.itemsize
    return _STRIDED_SLOWDOWN if is_apart and not array.flags.f_contiguous else 1


def _price(storage: Storage, fixed_ns: float, speeds: Speeds, trips: int) -> float:
    """What is still to pay for a move, and for the one that will undo it."""
    return max(0, trips * (fixed_ns + storage.byte_count() * speeds.per_byte) - storage.credit)


def _copy_is_cheaper(storage: Storage, copy_ns: float, speeds: Speeds) -> bool:
    if copy_ns == _NEVER or (storage.blank and storage.value is None):
        return False
    move_ns = speeds.download + storage.byte_count() * speeds.per_byte
    return 4 * copy_ns < move_ns and copy_ns < _price(storage, speeds.download, speeds, 1)


def inherit_credit(result: Any, found: Found) -> None:
    """A loop that makes a new array at every step must move as one that keeps its array does.

    What is made of a small part of an array must not leave before that array does.
    """
    if isinstance(result, View):
        array = result
        if array._base is None:
            storage = array._storage
            for item in found:
                if isinstance(item, View):
                    array = item
                    source = array._storage
                    if source.credit > storage.credit and source.is_on_host == storage.is_on_host:  # noqa: SIM102
                        if source.is_on_host or not _is_small_part(array):
                            storage.credit = source.credit


def _is_small_part(array: View) -> bool:
    if array._storage.value is None or array._known_layout is None:
        return False
    return array._storage.byte_count() > max(_SMALL_BYTES, 8 * array._known_layout.nbytes)


def reads_in_place(array: View) -> bool:
    """For a conversion to the host: whether to copy the array's elements, and leave the Storage."""
    storage = array._storage
    if settings.forces_device or storage.is_shared:
        return True
    speeds = CPU if storage.backend.is_cpu else GPU
    copy_ns = speeds.download + array._layout.nbytes * speeds.per_byte
    if is_cheaper := _copy_is_cheaper(storage, copy_ns, speeds):
        storage.credit += copy_ns
    return is_cheaper
