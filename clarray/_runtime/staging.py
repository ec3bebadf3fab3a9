"""Large transfers to and from a GPU, through pinned memory.

A driver copies pageable memory at a fraction of the bus's speed, and so does any one core. So a
transfer is cut into pieces that take turns on several lanes. Each lane has a pinned chunk, and a
thread that fills or drains it while the bus moves the chunks of other lanes.
"""

import os
import threading
import weakref
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

import numpy
import pyopencl

from .unofficial import read_buffer, write_buffer

CHUNK = 4 * 2**20
_LANES = min(max(os.cpu_count() or 1, 4), 16)
_SMALLEST_PIECE = 2 * 2**20


def pinned_memory(queue: Any, nbytes: int) -> numpy.ndarray:
    flags: Any = pyopencl.map_flags.READ | pyopencl.map_flags.WRITE
    buffer = pyopencl.Buffer(queue.context, pyopencl.mem_flags.ALLOC_HOST_PTR, nbytes)
    return pyopencl.enqueue_map_buffer(queue, buffer, flags, 0, (nbytes,), numpy.dtype("u1"))[0]


class _Lane:
    def __init__(self, chunk: numpy.ndarray) -> None:
        self.chunk = chunk
        self.event: Any = None
        self._is_copying = False
        self._jobs: SimpleQueue[Any] = SimpleQueue()
        self._done: SimpleQueue[None] = SimpleQueue()
        # Not concurrent.futures, which takes no work during a fork or in an exit handler.
        threading.Thread(target=_serve, args=(self._jobs, self._done), daemon=True).start()
        weakref.finalize(self, self._jobs.put, None)

    def start_copy(self, target: numpy.ndarray, source: numpy.ndarray) -> None:
        self._is_copying = True
        self._jobs.put((target, source))

    def wait(self) -> None:
        """Until neither the thread nor the bus uses the chunk."""
        if self._is_copying:
            self._done.get()
            self._is_copying = False
        if self.event is not None:
            self.event.wait()
            self.event = None


def _serve(jobs: "SimpleQueue[Any]", done: "SimpleQueue[None]") -> None:
    while job := jobs.get():
        numpy.copyto(*job)
        del job  # or the user's array would stay alive until the next transfer
        done.put(None)


# Starts one half of a piece's way, given its lane, its position, its bytes and the lane's bytes.
_Stage = Callable[[_Lane, int, numpy.ndarray, numpy.ndarray], None]


class Staging:
    """Threads may go on copying after an exception, so do not use it again after one."""

    def __init__(self, queue: Any) -> None:
        chunks = pinned_memory(queue, _LANES * CHUNK).reshape(_LANES, CHUNK)
        self._lanes = [_Lane(chunk) for chunk in chunks]

    def upload(self, queue: Any, handle: Any, start: int, data: numpy.ndarray) -> None:
        def fill(lane: _Lane, position: int, piece: Any, pinned: Any) -> None:
            lane.start_copy(pinned, piece)

        def send(lane: _Lane, position: int, piece: Any, pinned: Any) -> None:
            lane.event = write_buffer(queue, handle, pinned, start + position, None, False)
            queue.flush()

        self._pipe(data, fill, send, lag=len(self._lanes) * 3 // 4)

    def download(self, queue: Any, handle: Any, start: int, data: numpy.ndarray) -> None:
        def fetch(lane: _Lane, position: int, piece: Any, pinned: Any) -> None:
            lane.event = read_buffer(queue, handle, pinned, start + position, None, False)
            queue.flush()

        def drain(lane: _Lane, position: int, piece: Any, pinned: Any) -> None:
            lane.start_copy(piece, pinned)

        self._pipe(data, fetch, drain, lag=len(self._lanes) // 4)

    def _pipe(self, data: numpy.ndarray, first: _Stage, second: _Stage, lag: int) -> None:
        """Take every piece through both stages, with `lag` pieces in the first at a time."""
        lanes = self._lanes
        size = min(max(len(data) // len(lanes) & -4096, _SMALLEST_PIECE), len(lanes[0].chunk))
        count = -(-len(data) // size)
        for turn in range(count + lag):
            for stage, number in ((first, turn), (second, turn - lag)):
                if 0 <= number < count:
                    lane, piece = lanes[number % len(lanes)], data[number * size :][:size]
                    lane.wait()
                    stage(lane, number * size, piece, lane.chunk[: len(piece)])
        for lane in lanes:
            lane.wait()
