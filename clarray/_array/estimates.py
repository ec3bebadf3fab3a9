"""What a call would take on the host and on a device, with the moves that each side needs."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython
import numpy

from .._engine.storage import Storage, View
from .._engine.thresholds import thresholds
from .._meta.settings import IS_COMPILED
from .work import (
    BY_OPERANDS,
    Found,
    broadcast,
    dtype_in,
    is_array,
    one,
    order_of,
    shape_of,
    size_of,
)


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
# What an operation takes that joins the kernel of a pending operand.
_RECORDING_NS = 3_000.0 if IS_COMPILED else 12_000.0
# The same for an assignment that shares a launch with others of its kind.
_PATCH_NS = 6_000.0 if IS_COMPILED else 24_000.0
# A move of no more bytes costs little but its wait.
SMALL_BYTES = 2**16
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
# NumPy's complex `exp` and the like have no vectors.
_COMPLEX_SLOWDOWN = 3.0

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
        assigns: bool = False,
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
        self.assigns = assigns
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


@cython.no_gc
@cython.freelist(4)
@cython.cclass
class Estimate:
    """What one call would take on each side, in nanoseconds. Its steps are in their order."""

    def weigh(self, cost: Cost, work: float, found: Found) -> None:
        self.itemsize, self.is_complex, slowdown = 1, False, 1.0
        is_noticeable = cost.host_ns < 1 and work >= _NOTICEABLE
        for item in found:
            if is_array(item):
                dtype = dtype_in(item)
                itemsize = dtype.itemsize
                self.itemsize = max(self.itemsize, itemsize)
                self.is_complex = self.is_complex or dtype.kind == "c"
                if is_noticeable:
                    slowdown = max(slowdown, _slowdown_of(item, cost, work))
        if self.is_complex and cost.host_ns > 2 and cost.measure is broadcast:
            slowdown = _COMPLEX_SLOWDOWN
        unit_ns = cost.host_ns * slowdown + _memory_waits(cost, work, found) * _MEMORY_NS
        self.host_ns = work * unit_ns * (self.itemsize / 8 if found else 1)
        launches = cost.launches + max(0, len(found) - 4) / 2
        if cost.launches_per_column and order_of(found) > 32:
            launches += cost.launches_per_column * order_of(found)
        gpu, cpu = GPU, CPU
        self.gpu_ns = launches * gpu.launch + self.host_ns / _GPU_SPEEDUP
        # A CPU device's complex kernels have no vectors.
        speedup = min(cost.cpu_speedup, 0.1) if self.is_complex else cost.cpu_speedup
        self.cpu_ns = max(1, launches) * cpu.launch + self.host_ns / speedup

    def choose_speeds(self, is_cpu: bool) -> None:
        self.speeds, self.device_ns = (CPU, self.cpu_ns) if is_cpu else (GPU, self.gpu_ns)

    def list_operands(self, found: Found, targets: Found) -> bool:
        """False if NumPy's own array is written to."""
        self.uses: list[Use] = []
        self.going_up = self.going_down = self.new_bytes = 0.0
        self.small_downloads = self.large_downloads = 0.0
        self.has_device_operand = self.needs_download = False
        for item in found:
            if isinstance(item, View):
                array = item
                use = self._use_of(array._storage)
                read = min(array._size * self.itemsize, use.nbytes)
                use.copy_ns += self.speeds.download + read * self.speeds.per_byte
            elif type(item) is _HostArray:
                bytes_ns = _SNAPSHOT_MARKUP * item.nbytes * self.speeds.per_byte
                self.going_up += self.speeds.upload + bytes_ns
        for item in targets:
            if not isinstance(item, View):
                return False
            array = item
            self._use_of(array._storage).copy_ns = _NEVER
        return True

    def share_launches(self, cost: Cost, work: float) -> None:
        """On a GPU, where launches are most of the time of small work."""
        has_pending_operand = False
        for use in self.uses:
            node = use.storage.value  # which another thread may drop
            if node is not None and node.args and use.copy_ns != _NEVER:
                use.launch_ns, has_pending_operand = self.speeds.launch, True
        if has_pending_operand and cost.launches < 1 and cost.written is None:
            self.device_ns -= cost.launches * self.speeds.launch - _RECORDING_NS
        elif not has_pending_operand and cost.assigns and work <= thresholds.patch_size:
            self.device_ns = _PATCH_NS

    def _use_of(self, storage: Storage) -> "Use":
        for use in self.uses:
            if use.storage is storage:
                return use
        use = Use.__new__(Use)
        use.storage, use.nbytes = storage, storage.byte_count()
        use.copy_ns = use.launch_ns = 0.0
        self.uses.append(use)
        self.has_device_operand = self.has_device_operand or storage.value is not None
        self.needs_download = self.needs_download or not storage.is_on_host
        return use

    def price_moves(self) -> None:
        speeds, is_slower = self.speeds, self.device_ns >= self.host_ns
        for use in self.uses:
            storage, is_written = use.storage, use.copy_ns == _NEVER
            if storage.is_lent():
                self.going_up += _SNAPSHOT_MARKUP * use.copy_ns
            elif storage.value is None and use.is_copy_cheaper(speeds):
                self.going_up += use.copy_ns
            elif storage.value is None:
                # A result that starts work on the device is likely to come back.
                trips = 1 if self.needs_download and not is_written else 2
                self.going_up += 0 if storage.blank else use.price(speeds.upload, speeds, trips)
                self.new_bytes += use.nbytes
            if not storage.is_on_host:
                # After a read, the device still has the value.
                price = use.price(use.launch_ns + speeds.download, speeds, 2 if is_written else 1)
                is_copied = use.is_copy_cheaper(speeds)
                self.going_down += use.copy_ns if is_copied else price
                if use.nbytes <= SMALL_BYTES:
                    self.small_downloads += speeds.download + use.nbytes * speeds.per_byte
                elif not is_written and not is_copied:
                    self.large_downloads += price
            elif is_written and storage.is_wanted_on_device:  # the write would undo the upload
                self.going_down += use.price(speeds.upload, speeds, 2)
            elif is_written and storage.value is not None and is_slower:  # or the download
                self.going_up += use.price(speeds.download, speeds, 1)

    def settle_credits(self, on_device: bool, copied: list[Storage]) -> None:
        is_faster, gain = self.device_ns < self.host_ns, abs(self.host_ns - self.device_ns)
        downloads = self.large_downloads + (0 if on_device else self.small_downloads)
        for use in self.uses:
            storage = use.storage
            is_here = storage.value is not None if on_device else storage.is_on_host
            if not is_here and use.is_copy_cheaper(self.speeds):
                copied.append(storage)
                storage.credit += use.copy_ns
            elif not is_here:
                storage.credit = 0
            elif use.copy_ns == _NEVER and downloads:
                # A target on the device spares its source the download.
                spared = downloads + self.host_ns - self.device_ns
                storage.credit = max(0, storage.credit + (-spared if on_device else spared))
            elif on_device == is_faster:
                storage.credit = max(0, storage.credit - gain)
            elif on_device and use.nbytes > SMALL_BYTES:
                # On the host, it would have to wait for the small results of the device's work.
                storage.credit += max(0, gain - self.small_downloads)
            elif on_device or storage.value is None:
                storage.credit += gain
            if on_device and is_faster:
                storage.is_wanted_on_device = True


@cython.no_gc
@cython.freelist(8)
@cython.cclass
class Use:
    """A call's use of one Storage."""

    if TYPE_CHECKING:
        storage: Storage
        nbytes: float
        copy_ns: float  # to copy just the elements that it reads; never, if it writes
        launch_ns: float  # to compute it for the host

    def price(self, fixed_ns: float, speeds: Speeds, trips: int) -> float:
        """What is still to pay for a move, and for the one that will undo it."""
        return max(0, trips * (fixed_ns + self.nbytes * speeds.per_byte) - self.storage.credit)

    def is_copy_cheaper(self, speeds: Speeds) -> bool:
        if self.copy_ns == _NEVER or (self.storage.blank and self.storage.value is None):
            return False
        is_small_part = 4 * self.copy_ns < speeds.download + self.nbytes * speeds.per_byte
        return is_small_part and self.copy_ns < self.price(speeds.download, speeds, 1)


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
    size, shape = size_of(array), shape_of(array)
    if size < 2:
        return 1
    if len(shape) > 1 and 1 < shape[-1] < _SHORT_ROW:
        # Contiguous rows run together, unless they are reduced or broadcast.
        return _SHORT_ROW_SLOWDOWN if cost.reduces or size < work else 1
    return _STRIDED_SLOWDOWN if shape[-1] > 1 and size >= work and _lies_apart(array) else 1


def _lies_apart(value: Any) -> bool:
    if isinstance(value, View):
        array = value
        if array._host is None:
            layout = array._present_layout()
            return abs(layout.strides[-1]) > 1 and not layout.f_contiguous
        value = array._host
    return abs(value.strides[-1]) > value.itemsize and not value.flags.f_contiguous
