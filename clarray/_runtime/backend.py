"""An open device: its queue, memory, programs and limits. Callers hold `devices.lock`."""

import math
import operator
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy
import pyopencl

from .._codegen.adaptations import in_pieces
from .._meta.settings import IS_COMPILED, settings
from . import forks, profiling, watchdog
from .backlog import Backlog, CommandFailed
from .buffer import Buffer
from .compiler import Compiler, Kernel, Program
from .direct import DirectQueue
from .drivers import loader, nvidia, pocl
from .limits import GroupTooLarge
from .memory import Pool
from .patches import Patches
from .staging import Staging, pinned_memory
from .unofficial import read_buffer, set_bytes_argument, write_buffer

if TYPE_CHECKING:
    from .devices import Device

# The host may run ahead of the device by at most this many commands.
_MAX_BACKLOG = 1024
_STAGED_BYTES = 8 * 2**20
_ASYNCHRONOUS_BYTES = 2**16
_UPLOAD, _DOWNLOAD = "a copy to the device", "a copy to the host"
# The codes for a wrong argument or range. Drivers report a reset GPU with many others.
_NO_SIGNS_OF_A_RESET = range(-56, -47)

_enqueue: Any = pyopencl.enqueue_nd_range_kernel


def _memory_of(host: numpy.ndarray) -> numpy.ndarray:
    return host.ravel("K").view(numpy.uint8)


class Backend:
    def __init__(self, device: "Device") -> None:
        handle = device._handle
        self.device = device
        self.is_cpu = device.kind == "cpu"
        # Any device can run either family of schedules; tests switch this.
        self.gpu_schedules = not self.is_cpu
        # A CPU has no core to spare, and its vector functions may round differently by width, so
        # that a result would depend on when a build ends.
        self.builds_in_background = not self.is_cpu
        self.is_nvidia = nvidia.drives(handle)
        self.nvidia_generation = nvidia.generation(handle)
        self.has_float64 = bool(handle.double_fp_config)
        self.compute_units = int(handle.max_compute_units)
        self.local_bytes = int(handle.local_mem_size)
        self.parameter_bytes = int(handle.max_parameter_size)
        self.longest_launch, self.longest_walk = watchdog.limits_of(handle, device.kind)
        self.limit_groups(min(handle.max_work_group_size, handle.max_work_item_sizes[0]))

        if pocl.drives(handle):
            pocl.stop_specialising()
        with loader.settings_in_effect():
            self._context = pyopencl.Context([handle])
        self._queue = self._plain_queue = pyopencl.CommandQueue(self._context)
        self._timed_queue: Any = None
        self._queue_is_lent = False
        self.compiler = Compiler(self._context, handle)
        self.pool = Pool(self._context, handle, self.is_cpu, self.finish)
        self._staging: Staging | None = None
        self._landing: Any = None  # pinned memory for small downloads
        # After one failure, NVIDIA's driver fails all later commands. So few need an event.
        self.launches_per_event = 32 if self.is_nvidia and IS_COMPILED else 1
        self._direct = DirectQueue(self._queue.int_ptr)
        self.patches = Patches(self, self._context)
        self._backlog = Backlog(self.is_cpu)
        # Why the device can no longer be used, once that is so.
        self._refusal: str | None = None
        forks.register(after_in_child=self._abandon)

    def limit_groups(self, work_items: int) -> None:
        """No plan may pass `largest_group`, and most take `group_size`. Both are powers of two."""
        self.largest_group = 1 << (int(work_items).bit_length() - 1)
        self.group_size = min(256, self.largest_group)

    def paced(self, program: Program, work: float) -> Program:
        """The program for a launch of so many operations, as `watchdog.py` counts them."""
        if work <= self.longest_launch:
            return program
        kernels, source = self.compiler.program(in_pieces, program.source)
        pieces = math.ceil(work / self.longest_launch)
        return Program({name: x.in_pieces(pieces) for name, x in kernels.items()}, source)

    def launch(
        self,
        kernel: Kernel,
        global_size: Sequence[int],
        group_size: Sequence[int] | None,
        arguments: Sequence[Any],
    ) -> None:
        """Each argument is a Buffer, or the bytes of a value."""
        if self.patches.waiting and kernel is not self.patches.kernel:
            self.patches.flush()
        is_observed = profiling.active or settings.debug
        if not is_observed and self._direct.launch(kernel, global_size, group_size, arguments):
            return
        handle, queue = kernel.handle, self._current_queue()
        if kernel.in_memory:
            arguments = self._with_uploads(arguments, kernel.in_memory)
        for position, argument in enumerate(arguments):
            if type(argument) is bytes:
                set_bytes_argument(handle, position, argument)
            else:
                handle.set_arg(position, argument.handle)
        try:
            if kernel.pieces > 1:
                return self._launch_in_pieces(kernel, global_size, group_size)
            if self._queue_is_lent and profiling.active:
                event = self._time_between_commands(handle, global_size, group_size)
            else:
                event = _enqueue(queue, handle, global_size, group_size)
        except pyopencl.MemoryError as error:
            raise MemoryError(f"the device has no memory left to run {kernel.name}") from error
        except pyopencl.Error as error:
            asked, query = math.prod(group_size or ()), pyopencl.kernel_work_group_info
            limit = handle.get_work_group_info(query.WORK_GROUP_SIZE, self.device._handle)
            if asked > limit > 0:
                raise GroupTooLarge(self, kernel.name, asked, limit) from error
            raise self._failure(f"launching the kernel {kernel.name} failed", error) from error
        if is_observed:
            profiling.count_launch(kernel.name, global_size, event)
        self._count_command(kernel.name, event)

    def _launch_in_pieces(
        self, kernel: Kernel, global_size: Sequence[int], group_size: Any
    ) -> None:
        queue, is_timed_apart = self._queue, self._queue_is_lent and profiling.active
        if is_timed_apart:
            self._finish_queued()
            queue = self._timed()
        pieces = [*watchdog.pieces_of(global_size, group_size, kernel.pieces, self.compute_units)]
        calls: list[Any] = []
        for size, offset in pieces:
            # A driver would otherwise hand several pieces to the GPU as one.
            calls += partial(_enqueue, queue, kernel.handle, size, group_size, offset), queue.flush
        # No Python runs between the pieces, so Ctrl-C cannot leave the work half done.
        events = list(map(operator.call, calls))[::2]
        if is_timed_apart:
            queue.finish()
        for (size, _), event in zip(pieces, events, strict=True):
            profiling.count_launch(kernel.name, size, event)
            self._count_command(kernel.name, event)

    def _failure(self, what: str, error: Any) -> RuntimeError:
        return RuntimeError(f"{what}: {error}{self._likely_cause(error.code)}")

    def _likely_cause(self, code: int) -> str:
        is_suspect = self.longest_launch < math.inf and code not in _NO_SIGNS_OF_A_RESET
        return f". {watchdog.ADVICE}" if is_suspect else ""

    def _with_uploads(self, arguments: Sequence[Any], positions: Sequence[int]) -> list[Any]:
        flags = pyopencl.mem_flags.READ_ONLY | pyopencl.mem_flags.COPY_HOST_PTR
        changed = list(arguments)
        for k in positions:
            handle = pyopencl.Buffer(self._context, flags, hostbuf=arguments[k])
            changed[k] = Buffer(handle, len(arguments[k]))
        return changed

    def upload(self, buffer: Buffer, start: int, host: numpy.ndarray) -> None:
        """Copy the memory of a dense array to `buffer`. The caller may change it at once."""
        if host.nbytes <= _ASYNCHRONOUS_BYTES:
            self.upload_bytes(buffer, start, host.ravel("K").tobytes())
        else:
            self.patches.flush()
            profiling.count_transfer(to_device=host.nbytes)
            self._as_transfer(self._copy)(_UPLOAD, buffer, start, _memory_of(host))

    def upload_bytes(self, buffer: Buffer, start: int, data: bytes) -> None:
        """For a little data, which goes into the queue without a wait."""
        if self.patches.waiting:
            self.patches.flush()
        if profiling.active or not self._direct.write(buffer, start, data):
            profiling.count_transfer(to_device=len(data))
            event = write_buffer(self._current_queue(), buffer.handle, data, start, None, False)
            self._count_command(_UPLOAD, event)

    def download(self, buffer: Buffer, start: int, host: numpy.ndarray) -> None:
        """Fill the memory of a dense array from `buffer`."""
        if self.patches.waiting:
            self.patches.flush()
        if not profiling.active and self._direct.read(buffer, start, host, self._landing):
            return
        data = _memory_of(host)
        # To map pinned memory pyopencl imports, which Python refuses as it exits.
        if self.is_cpu or data.nbytes > _ASYNCHRONOUS_BYTES or sys.is_finalizing():
            self._as_transfer(self._copy)(_DOWNLOAD, buffer, start, data)
        else:
            self._as_transfer(self._download_small)(buffer, start, data)
        profiling.count_transfer(to_host=data.nbytes)

    def _as_transfer(self, copy: Callable[..., None]) -> Callable[..., None]:
        """A profile must not charge a copy with the wait for earlier kernels."""
        if not profiling.active:
            return copy
        self._idle_queue()
        return profiling.timed(profiling.Part.TRANSFERS, copy)

    def _download_small(self, buffer: Buffer, start: int, data: numpy.ndarray) -> None:
        """Into pinned memory a copy does not block, so one wait serves it and the kernels."""
        queue = self._current_queue()
        try:
            if self._landing is None:
                self._landing = pinned_memory(self._idle_queue(), _ASYNCHRONOUS_BYTES)
            landing = self._landing[: len(data)]
            event = read_buffer(queue, buffer.handle, landing, start, None, False)
        except pyopencl.Error as error:
            self._wait()  # which names the kernel that has failed, if one has
            raise self._failure(f"{_DOWNLOAD} failed on {self.device.name}", error) from error
        self._count_command(_DOWNLOAD, event)
        self._wait()
        data[:] = landing

    def _copy(self, direction: str, buffer: Buffer, start: int, data: numpy.ndarray) -> None:
        """Copy and wait. A GPU's driver blocks on pageable memory, so other work goes first."""
        queue = self._current_queue() if self.is_cpu else self._idle_queue()
        enqueue = write_buffer if direction is _UPLOAD else read_buffer
        try:
            if self.is_cpu:
                event = enqueue(queue, buffer.handle, data, start, None, False)
                self._count_command(direction, event)
                self._wait()
                return
            if data.nbytes >= _STAGED_BYTES and (staging := self._take_staging()):
                copy = staging.upload if direction is _UPLOAD else staging.download
                copy(queue, buffer.handle, start, data)
                self._staging = staging
            else:
                enqueue(queue, buffer.handle, data, start)
        except pyopencl.Error as error:
            raise self._failure(f"{direction} failed on {self.device.name}", error) from error

    def _take_staging(self) -> Staging | None:
        """Only a transfer that ends well gives it back."""
        if sys.is_finalizing():  # its threads would never run
            return None
        staging, self._staging = self._staging, None
        try:
            return staging or Staging(self._plain_queue)
        except (pyopencl.Error, RuntimeError):  # no pinned memory, or no new threads
            return None

    def finish(self) -> None:
        self.patches.flush()
        self._finish_queued()

    def _finish_queued(self) -> None:
        queue = self._idle_queue()
        if self._queue_is_lent:  # the backlog lacks the other library's commands
            self._count_command("another library's work", pyopencl.enqueue_marker(queue))
            self._wait()

    def lend_queue(self) -> Any:
        """The queue for another library's commands. From now on, all of ours keep order with it."""
        self.patches.flush()
        self.patches.may_wait = False
        self._current_queue()
        if self._queue is not self._plain_queue:
            self._switch_to(self._plain_queue)
        self._queue_is_lent = True
        return self._plain_queue

    def _idle_queue(self) -> Any:
        queue = self._current_queue()
        self._wait()
        return queue

    def _wait(self, leaving: int = 0) -> None:
        """Wait until only so many commands are left."""
        try:
            if self._direct.unwatched:
                self._mark()
            self._backlog.wait(self._queue, len(self._backlog.commands) - leaving)
        except CommandFailed as failure:
            name, code = failure.args
            # Nothing tells which arrays the command should have written, or what came of them.
            self._refuse(
                f"{name} failed on {self.device.name} (OpenCL error {code}). "
                "The arrays on this device are lost, and only a new process can use it"
                + self._likely_cause(code)
            )
            raise RuntimeError(self._refusal) from None

    def _mark(self) -> None:
        try:
            self._watch("a kernel", pyopencl.enqueue_marker(self._queue))
        except pyopencl.Error as error:
            raise CommandFailed("a kernel", error.code) from error

    def _current_queue(self) -> Any:
        """The queue for the next command.

        Timing slows launches down, so a queue that times them is used only under a profile.
        """
        if self._refusal:
            raise RuntimeError(self._refusal)
        if bool(profiling.active) == (self._queue is self._plain_queue) and not self._queue_is_lent:
            self._switch_to(self._timed() if profiling.active else self._plain_queue)
        return self._queue

    def _switch_to(self, queue: Any) -> None:
        self._wait()
        self._queue.finish()
        self._queue, self._direct.room = queue, 0

    def _timed(self) -> Any:
        if self._timed_queue is None:
            timing = pyopencl.command_queue_properties.PROFILING_ENABLE
            self._timed_queue = pyopencl.CommandQueue(self._context, properties=timing)
        return self._timed_queue

    def _time_between_commands(self, *launch: Any) -> Any:
        """Run a kernel on the timed queue while the lent one, which cannot be swapped, is empty."""
        self._finish_queued()
        event = _enqueue(self._timed(), *launch)
        event.wait()
        return event

    def _count_command(self, name: str, event: Any) -> None:
        self._watch(f"{name}, or a kernel before it," if self._direct.unwatched else name, event)
        commands = self._backlog.commands
        if len(commands) * self.launches_per_event > _MAX_BACKLOG:
            self._wait(leaving=len(commands) // 2)

    def _watch(self, name: str, event: Any) -> None:
        """The event also stands for the commands before it that have none."""
        direct = self._direct
        self._backlog.commands.append((name, event, direct.sent))
        direct.unwatched, direct.sent = 0, []
        direct.room = self.launches_per_event - 1 if self._queue is self._plain_queue else 0

    def _refuse(self, reason: str) -> None:
        self._refusal = self.pool.refusal = reason
        self._direct.room = 0

    def _abandon(self) -> None:
        self._refuse(forks.REFUSAL)
        forks.abandon(self)
        forks.skip_exit_handlers()

    def drain(self) -> None:
        """A driver that is unloaded with work in flight can crash."""
        if not self._refusal:
            self.finish()
            self._queue.finish()
