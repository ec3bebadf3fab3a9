"""Device memory, from a bounded pool.

A buffer goes back to the pool as soon as Python drops it, perhaps with kernels still to run on it.
That is safe because the queue is in order: its next user comes after them.
"""

from collections import deque
from typing import Any

import pyopencl

from .._meta.settings import settings

_SMALLEST = 256
_GROWTH = 2**24


class Buffer:
    __slots__ = ("handle", "nbytes", "pool", "pages")
    is_shared = False

    def __init__(self, handle: Any, nbytes: int, pool: "Pool") -> None:
        self.handle = handle
        self.nbytes = nbytes
        self.pool = pool
        # Host copies of the parts from which elements were read, until the next write.
        self.pages: dict[int, bytearray] | None = None

    def __del__(self) -> None:
        # This can run on any thread, in the middle of anything, so it only leaves a note.
        self.pool.returned.append((self.nbytes, self.handle))


class SharedBuffer(Buffer):
    """Memory that another library holds too. The driver frees it once both have let go."""

    __slots__ = ()
    is_shared = True

    def __del__(self) -> None:
        self.pool.shared.discard(id(self))


def size_class(nbytes: int) -> int:
    """`nbytes` rounded up by at most an eighth, so that similar sizes reuse each other's memory."""
    if nbytes <= _SMALLEST:
        return _SMALLEST
    step = 1 << (nbytes.bit_length() - 4)
    return (nbytes + step - 1) & -step


class Pool:
    def __init__(self, context: Any, handle: Any, on_host: bool) -> None:
        self._context = context
        # Without ALLOC_HOST_PTR, PoCL allocates at the first launch and crashes if it cannot.
        self._flags = pyopencl.mem_flags.ALLOC_HOST_PTR if on_host else 0
        total = int(handle.global_mem_size)
        self._capacity = min(total, settings.memory_limit or total)
        self._idle_limit = total // (16 if on_host else 4)
        self._idle: dict[int, list[Any]] = {}
        self.returned: deque[tuple[int, Any]] = deque()
        # The ids of the live SharedBuffers. While it is empty, the engine looks for none.
        self.shared: set[int] = set()
        self.idle_bytes = 0
        self.held_bytes = 0
        # Tells the engine to look for memory that only pending values keep alive.
        self.has_grown = False
        self._reviewed_bytes = 0

    def allocate(self, nbytes: int) -> Buffer:
        if self.returned:
            self._collect()
        size = size_class(nbytes)
        in_use = self.held_bytes - self.idle_bytes
        if in_use + size > self._reviewed_bytes + _GROWTH:
            self.has_grown = True
        elif 2 * (in_use + size) < self._reviewed_bytes:
            self._reviewed_bytes = 2 * (in_use + size)
        if idle := self._idle.get(size):
            self.idle_bytes -= size
            return Buffer(idle.pop(), size, self)
        # Sizes that keep changing must not fill the pool with buffers that nobody will ask for.
        self._shrink(min(self._idle_limit, max(8 * size, 2 * in_use, 2**26)))
        return Buffer(self._create(size), size, self)

    def give_up(self, buffer: Buffer) -> None:
        """Make one of the pool's buffers a SharedBuffer, which never comes back."""
        if not buffer.is_shared:
            buffer.__class__ = SharedBuffer
            self.held_bytes -= buffer.nbytes
            self.shared.add(id(buffer))

    def adopt(self, handle: Any) -> Buffer:
        """Another library's memory, as a SharedBuffer."""
        buffer = SharedBuffer(handle, handle.get_info(pyopencl.mem_info.SIZE), self)
        self.shared.add(id(buffer))
        return buffer

    def bytes_in_use(self) -> int:
        self._collect()
        return self.held_bytes - self.idle_bytes

    def mark_reviewed(self) -> None:
        self.has_grown = False
        self._reviewed_bytes = self.bytes_in_use()

    def _create(self, size: int) -> Any:
        for last_try in (False, True):
            try:
                if self.held_bytes + size <= self._capacity:
                    handle = pyopencl.Buffer(self._context, self._flags, size)
                    self.held_bytes += size
                    return handle
            except pyopencl.Error:
                pass
            if not last_try:
                self._shrink(0)
        raise MemoryError(
            f"cannot allocate {size:,} bytes on the device; {self.held_bytes:,} bytes are in use"
        )

    def _collect(self) -> None:
        while self.returned:
            size, handle = self.returned.popleft()
            # Moving the size to the end keeps the table in order of last use.
            idle = self._idle[size] = self._idle.pop(size, [])
            idle.append(handle)
            self.idle_bytes += size
        if self.idle_bytes > self._idle_limit:
            self._shrink(self._idle_limit)

    def _shrink(self, limit: int) -> None:
        """Give the least recently used buffers back to the driver."""
        while self.idle_bytes > limit:
            size, idle = next(iter(self._idle.items()))
            if idle:
                idle.pop()
                self.idle_bytes -= size
                self.held_bytes -= size
            else:
                del self._idle[size]
