"""Large transfers to and from a GPU, through pinned memory.

A driver copies pageable memory at a fraction of the bus's speed. Here threads fill or drain one
pinned chunk while the bus moves the other.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy
import pyopencl

CHUNK = 32 * 2**20
_SLICE = 4 * 2**20


class Staging:
    def __init__(self, queue: Any) -> None:
        flags: Any = pyopencl.map_flags.READ | pyopencl.map_flags.WRITE
        self._chunks: list[numpy.ndarray] = []
        for _ in range(2):
            pinned = pyopencl.Buffer(queue.context, pyopencl.mem_flags.ALLOC_HOST_PTR, CHUNK)
            self._chunks.append(
                pyopencl.enqueue_map_buffer(queue, pinned, flags, 0, (CHUNK,), numpy.dtype("u1"))[0]
            )
        self._last_use: list[Any] = [None, None]
        self._threads = ThreadPoolExecutor(min(CHUNK // _SLICE, os.cpu_count() or 1))

    def upload(self, queue: Any, handle: Any, start: int, data: numpy.ndarray) -> None:
        for turn, done in enumerate(range(0, len(data), CHUNK)):
            part = data[done : done + CHUNK]
            chunk = self._free_chunk(turn)[: len(part)]
            self._copy(chunk, part)
            self._last_use[turn % 2] = pyopencl.enqueue_copy(
                queue, handle, chunk, dst_offset=start + done, is_blocking=False
            )
            queue.flush()

    def download(self, queue: Any, handle: Any, start: int, data: numpy.ndarray) -> None:
        parts = [data[done : done + CHUNK] for done in range(0, len(data), CHUNK)]
        for turn in range(len(parts) + 1):
            if turn < len(parts):
                chunk = self._free_chunk(turn)[: len(parts[turn])]
                self._last_use[turn % 2] = pyopencl.enqueue_copy(
                    queue, chunk, handle, src_offset=start + turn * CHUNK, is_blocking=False
                )
                queue.flush()
            if turn:
                self._copy(parts[turn - 1], self._free_chunk(turn - 1)[: len(parts[turn - 1])])

    def _free_chunk(self, turn: int) -> numpy.ndarray:
        if (event := self._last_use[turn % 2]) is not None:
            event.wait()
        return self._chunks[turn % 2]

    def _copy(self, target: numpy.ndarray, source: numpy.ndarray) -> None:
        def copy_slice(start: int) -> None:
            target[start : start + _SLICE] = source[start : start + _SLICE]

        try:
            list(self._threads.map(copy_slice, range(0, len(source), _SLICE)))
        except RuntimeError:  # no thread starts while the interpreter shuts down
            target[:] = source
