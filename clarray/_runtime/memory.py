"""Device memory, from a bounded pool.

A buffer goes back to the pool as soon as Python drops it, perhaps with kernels still to run on it.
That is safe because the queue is in order: its next user comes after them.

Python delivers Ctrl-C at calls and loops. So none comes between moving a handle and counting it.
"""

import gc
from collections import OrderedDict, deque
from collections.abc import Callable
from functools import partial
from typing import Any

import pyopencl

from .._meta.primitives import bit_length
from .._meta.settings import settings
from .buffer import Buffer
from .drivers import nvidia
from .limits import memory_remedies
from .unofficial import write_buffer

_SMALLEST = 256
# The pool has room for idle buffers of every size below this.
_LARGE = 2**20
_GROWTH = 2**24
_FEW = 8


def size_class(nbytes: int) -> int:
    """`nbytes` rounded up by at most an eighth, so that similar sizes reuse each other's memory."""
    if nbytes <= _SMALLEST:
        return _SMALLEST
    step = 1
    step <<= bit_length(nbytes) - 4
    return (nbytes + step - 1) & -step


def largest_buffer_of(handle: Any) -> int:
    """NVIDIA reports a quarter of the memory, but gives more."""
    return int(handle.global_mem_size if nvidia.drives(handle) else handle.max_mem_alloc_size)


class Pool:
    def __init__(self, context: Any, handle: Any, on_host: bool, wait: Callable[[], None]) -> None:
        """`wait` returns once the device has no work left."""
        self._context = context
        self._wait = wait
        # Without ALLOC_HOST_PTR, PoCL allocates at the first launch and crashes if it cannot.
        self._flags = pyopencl.mem_flags.ALLOC_HOST_PTR if on_host else 0
        self._claiming_queue = None if on_host else pyopencl.CommandQueue(context)
        total = int(handle.global_mem_size)
        self.capacity = min(total, settings.memory_limit or total)
        self.largest_buffer = largest_buffer_of(handle)
        # The host needs its memory too, so there the pool keeps much only for work on large arrays.
        self._idle_range = total // (16 if on_host else 4), total // 4
        self._idle_limit = self._idle_range[0]
        self._idle: OrderedDict[int, list[Any]] = OrderedDict()  # in order of last use
        self._returned: deque[tuple[int, Any]] = deque()
        self._is_reclaiming = False
        # The ids of the live shared Buffers. While it is empty, the engine looks for none.
        self.shared: set[int] = set()
        self.idle_bytes = 0
        self.held_bytes = 0
        # Tells the engine to look for memory that only pending values keep alive.
        self.has_grown = False
        self._reviewed_bytes = self._latest_growth = 0
        # Tells the engine to ask `has_room_for` before it counts on a second buffer.
        self.is_crowded = False
        self.refusal = ""  # why the device can no longer be used

    def allocate(self, nbytes: int) -> Buffer:
        if self.refusal:
            raise RuntimeError(self.refusal)
        if nbytes > self.largest_buffer:
            raise MemoryError(
                f"cannot allocate {nbytes:,} bytes on the device, whose driver allows at most "
                f"{self.largest_buffer:,} bytes in one buffer"
            )
        size, returned = size_class(nbytes), self._returned
        for place in range(min(len(returned), _FEW)):
            if returned[place][0] == size:  # as in most loops; it still counts as in use
                buffer = Buffer(returned[place][1], size)
                buffer.farewell = partial(returned.append, returned[place])
                del returned[place]
                return buffer
        if returned:
            self._collect()
        in_use = self.held_bytes - self.idle_bytes
        if in_use + size > self._reviewed_bytes + _GROWTH:
            self.has_grown = True
            self._latest_growth = size
        elif 2 * (in_use + size) < self._reviewed_bytes:
            self._reviewed_bytes = 2 * (in_use + size)
        size = min(size, self.largest_buffer)  # rounding must not take it past the limit
        if not (idle := self._idle.get(size)):
            size = self._idle_size_above(size) or size
            idle = self._idle.get(size) or self._stock(size, nbytes)
        buffer = Buffer(idle[-1], size)
        buffer.farewell = partial(returned.append, (size, idle[-1]))
        del idle[-1]
        self.idle_bytes -= size
        return buffer

    def give_up(self, buffer: Buffer) -> None:
        """Make one of the pool's buffers a shared one, which never comes back."""
        if not buffer.is_shared:
            self._share(buffer)
            self.held_bytes -= buffer.nbytes

    def adopt(self, handle: Any) -> Buffer:
        """Another library's memory, as a shared Buffer."""
        buffer = Buffer(handle, handle.get_info(pyopencl.mem_info.SIZE))
        self._share(buffer)
        return buffer

    def bytes_in_use(self) -> int:
        self._collect()
        return self.held_bytes - self.idle_bytes

    def has_room_for(self, nbytes: int) -> bool:
        return self.bytes_in_use() + size_class(nbytes) <= self.capacity

    def can_take(self, nbytes: float) -> bool:
        """Whether an array of this size would fit, with a result like it."""
        return nbytes <= self.largest_buffer and self.has_room_for(2 * int(nbytes))

    def release(self) -> None:
        """Give the driver all that no array needs."""
        try:
            self._is_reclaiming = True
            gc.collect()
            for remedy in memory_remedies:
                remedy(self)
        finally:
            self._is_reclaiming = False
        self._empty()

    def mark_reviewed(self) -> None:
        self.has_grown = False
        # A loop that drops its result and makes another must not be reviewed at every turn.
        self._reviewed_bytes = self.bytes_in_use() + self._latest_growth

    def _share(self, buffer: Buffer) -> None:
        self.shared.add(id(buffer))
        buffer.farewell = partial(self.shared.discard, id(buffer))
        buffer.is_shared = True

    def _idle_size_above(self, size: int) -> int:
        """A somewhat larger size that is idle, or 0. A driver takes long to make a new buffer."""
        if size < _LARGE or self.is_crowded:
            return 0
        larger = size
        while (larger := size_class(larger + 1)) <= size + size // 2:
            if self._idle.get(larger):
                return larger
        return 0

    def _stock(self, size: int, asked: int) -> list[Any]:
        """The idle buffers of this size, once there is one."""
        if size <= self.capacity:
            in_use, (least, most) = self.bytes_in_use(), self._idle_range
            self._idle_limit = min(max(least, in_use + size), most)
            # Sizes that keep changing must not fill the pool with buffers that nobody will ask for.
            self._shrink(min(self._idle_limit, max(8 * size, 2 * in_use, 2**26)))
            if self._create(size) or self._create_in_an_empty_pool(size) or self._reclaim(size):
                return self._idle[size]
        raise MemoryError(
            f"cannot allocate {asked:,} bytes on the device; "
            f"{self.bytes_in_use():,} of {self.capacity:,} bytes are in use"
        )

    def _create(self, size: int) -> bool:
        if self.held_bytes + size > self.capacity:
            return False
        try:
            handle = self._new_handle(size)
        except pyopencl.Error:
            return False
        idle = self._idle.setdefault(size, [])
        self.held_bytes += size
        self.idle_bytes += size
        self.is_crowded = 2 * self.held_bytes > self.capacity
        idle.append(handle)
        return True

    def _new_handle(self, size: int) -> Any:
        handle = pyopencl.Buffer(self._context, self._flags, size)
        if self._claiming_queue is not None:
            # A GPU's driver finds the memory at the first use. Failing here spoils no kernel.
            write_buffer(self._claiming_queue, handle, bytes(4))
        return handle

    def _create_in_an_empty_pool(self, size: int) -> bool:
        self._empty()
        return self._create(size)

    def _empty(self) -> None:
        self._wait()  # the driver frees no buffer that a command has yet to use
        self._collect()
        self._shrink(0)

    def _reclaim(self, size: int) -> bool:
        if self._is_reclaiming:  # the remedies allocate too
            return False
        self.release()
        return self._create(size)

    def _collect(self) -> None:
        while self._returned:
            size, handle = self._returned[0]
            idle = self._idle.setdefault(size, [])
            self._idle.move_to_end(size)
            del self._returned[0]
            self.idle_bytes += size
            idle.append(handle)
        if self.idle_bytes > self._idle_limit:
            self._shrink(self._idle_limit)

    def _shrink(self, limit: int) -> None:
        """Give the least recently used buffers back to the driver."""
        while self.idle_bytes > limit:
            size, idle = next(iter(self._idle.items()))
            if idle:
                del idle[-1]
                self.idle_bytes -= size
                self.held_bytes -= size
            else:
                del self._idle[size]
