"""An open device: its queue, memory, programs and limits. Callers hold `devices.lock`."""

import atexit
import contextlib
import os
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy
import pyopencl

from .._meta.settings import settings
from . import profiling
from .compiler import Compiler, Kernel
from .memory import Buffer, Pool
from .staging import Staging

if TYPE_CHECKING:
    from .devices import Device

# The host may run ahead of the device by at most twice this many commands.
_BATCH = 512
_MAX_PATCHES = 256
_SPIN_SECONDS = 0.02
_STAGED_BYTES = 8 * 2**20
_ASYNCHRONOUS_BYTES = 2**16

_enqueue: Any = pyopencl.enqueue_nd_range_kernel
_read = pyopencl._cl._enqueue_read_buffer
_write = pyopencl._cl._enqueue_write_buffer


class Backend:
    def __init__(self, device: "Device") -> None:
        handle = device._handle
        self.device = device
        self.is_cpu = device.kind == "cpu"
        # Any device can run either family of schedules; tests switch this.
        # llvmpipe emulates a GPU, and cuts short the long loops of the CPU schedules.
        self.gpu_schedules = not self.is_cpu or handle.name.startswith("llvmpipe")
        self.is_nvidia = "NVIDIA" in handle.platform.name
        # The major compute capability, which says what inline PTX may use.
        self.nvidia_generation = int(handle.compute_capability_major_nv) if self.is_nvidia else 0
        self.has_float64 = bool(handle.double_fp_config)
        self.compute_units = int(handle.max_compute_units)
        self.local_bytes = int(handle.local_mem_size)
        self.parameter_bytes = int(handle.max_parameter_size)
        self.group_size = min(256, 1 << (int(handle.max_work_group_size).bit_length() - 1))

        self._context = pyopencl.Context([handle])
        self._queue = self._plain_queue = pyopencl.CommandQueue(self._context)
        self._timed_queue: Any = None
        self._queue_is_lent = False
        self.compiler = Compiler(self._context, handle)
        self.pool = Pool(self._context, handle, self.is_cpu, self.finish)
        self._staging: Staging | None = None
        self._commands = 0
        self._patches: dict[Buffer, list[tuple[int, bytearray]]] = {}
        self._patch_count = 0
        self._last_event: Any = None
        # The sizes of the buffers that kernels have been given since the last wait.
        self._queued_bytes = 0
        self._short_work_bytes = 2**23 if self.is_cpu else 2**33
        self._batch_end: Any = None
        # Events of uploads in flight. Each keeps its host bytes alive, and waits when dropped.
        self._uploads: list[Any] = []
        self._earlier_uploads: list[Any] = []
        self._forked = False
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._note_fork)
        atexit.register(self._finish_at_exit)

    def allocate(self, nbytes: int) -> Buffer:
        if self._forked:
            self._check_process()
        return self.pool.allocate(nbytes)

    def launch(
        self,
        kernel: Kernel,
        global_size: Sequence[int],
        group_size: Sequence[int] | None,
        arguments: Sequence[Any],
    ) -> None:
        """Each argument is a Buffer, or the bytes of a value."""
        handle = kernel.handle
        for position, argument in enumerate(arguments):
            if argument.__class__ is bytes:
                # set_arg would first try, at 10 µs each, every other kind of argument.
                handle._set_arg_buf(position, argument)
            else:
                handle.set_arg(position, argument.handle)
                self._queued_bytes += argument.nbytes
        try:
            if self._queue_is_lent and profiling.active:
                event = self._time_between_commands(handle, global_size, group_size)
            else:
                event = _enqueue(self._current_queue(), handle, global_size, group_size)
        except pyopencl.MemoryError as error:
            raise MemoryError(f"the device has no memory left to run {kernel.name}") from error
        except pyopencl.Error as error:
            raise RuntimeError(f"launching the kernel {kernel.name} failed: {error}") from error
        if profiling.active or settings.debug:
            profiling.count_launch(kernel.name, global_size, event)
        self._count_command(event)

    def upload(self, buffer: Buffer, start: int, data: numpy.ndarray) -> None:
        """Copy the bytes `data` to `buffer`. The caller may change `data` at once."""
        profiling.count_transfer(to_device=data.nbytes)
        queue = self._current_queue()
        if data.nbytes <= _ASYNCHRONOUS_BYTES:
            event = _write(queue, buffer.handle, data.tobytes(), start, None, False)
            self._uploads.append(event)
            self._count_command(event)
        elif self.is_cpu or data.nbytes < _STAGED_BYTES:
            _write(queue, buffer.handle, data, start)
        else:
            self._staged().upload(queue, buffer.handle, start, data)

    def patch(self, buffer: Buffer, start: int, data: bytes) -> None:
        """Write a few bytes before the next command. Neighbouring patches travel together."""
        self._check_process()
        if profiling.active:
            profiling.count_transfer(to_device=len(data))
        if (runs := self._patches.get(buffer)) is None:
            self._patches[buffer] = [(start, bytearray(data))]
        elif runs[-1][0] + len(runs[-1][1]) == start:
            runs[-1][1].extend(data)
        else:
            runs.append((start, bytearray(data)))
        self._patch_count += 1
        if self._patch_count >= _MAX_PATCHES or buffer.is_shared:
            self._current_queue()

    def _send_patches(self) -> None:
        for buffer, runs in self._patches.items():
            for start, data in runs:
                event = _write(self._queue, buffer.handle, bytes(data), start, None, False)
                self._uploads.append(event)
        # After an interrupt above, all are sent again.
        self._patches, self._patch_count = {}, 0
        self._count_command(event)

    def download(self, buffer: Buffer, start: int, data: numpy.ndarray) -> None:
        """Fill the bytes `data` from `buffer`."""
        self._await_long_work()
        profiling.count_transfer(to_host=data.nbytes)
        queue = self._current_queue()
        if self.is_cpu or data.nbytes < _STAGED_BYTES:
            _read(queue, buffer.handle, data, start)
        else:
            self._staged().download(queue, buffer.handle, start, data)

    @contextlib.contextmanager
    def mapped(self, buffer: Buffer, writable: bool) -> Iterator[numpy.ndarray]:
        """The bytes of `buffer` in host memory, once the queue has run. Free on a CPU device."""
        self._await_long_work()
        queue = self._current_queue()
        flags: Any = pyopencl.map_flags.READ | (pyopencl.map_flags.WRITE if writable else 0)
        data: Any = pyopencl.enqueue_map_buffer(
            queue, buffer.handle, flags, 0, (buffer.nbytes,), numpy.dtype("u1")
        )[0]
        if not writable:
            data.flags.writeable = False
        try:
            yield data
        finally:
            data.base.release(queue)

    def finish(self) -> None:
        self._current_queue()
        if self.is_cpu:
            self._await_long_work()
        elif self._last_event is not None:
            # A GPU's driver is a little slower to notice the end than we are.
            self._poll(self._last_event)
            self._queued_bytes = 0
        self._queue.finish()

    def lend_queue(self) -> Any:
        """The queue for another library's commands. From now on, all of ours keep order with it."""
        self._current_queue()
        if self._queue is not self._plain_queue:
            self._queue.finish()
            self._queue = self._plain_queue
        self._queue_is_lent = True
        return self._plain_queue

    def _await_long_work(self) -> None:
        """A driver's own wait ignores Ctrl-C, so long work is polled first."""
        if self._queued_bytes > self._short_work_bytes:
            self._poll(self._last_event)
        self._queued_bytes = 0

    def _poll(self, event: Any) -> None:
        self._current_queue().flush()
        start = time.perf_counter()
        # The status falls to 0 on completion, and below on an error.
        while (status := event.command_execution_status) > 0:
            waited = time.perf_counter() - start
            # On a CPU device, spinning would take a core from the kernel.
            if self.is_cpu or waited > _SPIN_SECONDS:
                time.sleep(min(waited / 64, 0.01))
        if status < 0:
            raise RuntimeError(f"a kernel failed on {self.device.name} (OpenCL error {status})")

    def _staged(self) -> Staging:
        self._staging = self._staging or Staging(self._plain_queue)
        return self._staging

    def _current_queue(self) -> Any:
        """The queue for the next command, with every patch on it.

        Timing slows launches down, so a queue that times them is used only under a profile.
        """
        if self._forked:
            self._check_process()
        if bool(profiling.active) == (self._queue is self._plain_queue) and not self._queue_is_lent:
            self._queue.finish()
            self._queue = self._timed() if profiling.active else self._plain_queue
        if self._patches:
            self._send_patches()
        return self._queue

    def _timed(self) -> Any:
        if self._timed_queue is None:
            timing = pyopencl.command_queue_properties.PROFILING_ENABLE
            self._timed_queue = pyopencl.CommandQueue(self._context, properties=timing)
        return self._timed_queue

    def _time_between_commands(self, *launch: Any) -> Any:
        """Run a kernel on the timed queue while the lent one, which cannot be swapped, is empty."""
        self._current_queue().finish()
        event = _enqueue(self._timed(), *launch)
        event.wait()
        return event

    def _count_command(self, event: Any) -> None:
        self._commands += 1
        self._last_event = event
        if self._commands % _BATCH == 0:
            if self._batch_end is not None:
                self._poll(self._batch_end)
            self._batch_end = event
            self._earlier_uploads, self._uploads = self._uploads, []

    def _note_fork(self) -> None:
        self._forked = True

    def _check_process(self) -> None:
        if self._forked:
            raise RuntimeError(
                "OpenCL cannot be used in a forked child of a process that has used it; "
                "start processes with multiprocessing's 'spawn' or 'forkserver' method"
            )

    def _finish_at_exit(self) -> None:
        # A driver that is unloaded with work in flight can crash.
        if not self._forked:
            self._queue.finish()
