"""A backend for llvmpipe, which silently cuts long loops short. It undoes such a launch."""

from collections.abc import Sequence
from typing import Any

import numpy
import pyopencl

from .backend import Backend
from .buffer import Buffer
from .compiler import Kernel
from .limits import LoopsTooLong

# The `loop_alarm_t` of `kernels/adaptations/loop_guard.cl`, before a launch.
_SILENT = numpy.array([2, 0], numpy.int32)
# Short enough that a scan or an ordered reduction never comes near the limit.
_LONGEST_WALK = 2**13


class LoopGuardingBackend(Backend):
    """Each launch copies its buffers and waits, which only a device for tests can afford."""

    def __init__(self, device: Any) -> None:
        super().__init__(device)
        self.gpu_schedules = True  # whose loops are the shorter
        self.longest_walk = _LONGEST_WALK

    def launch(
        self,
        kernel: Kernel,
        global_size: Sequence[int],
        group_size: Sequence[int] | None,
        arguments: Sequence[Any],
    ) -> None:
        if kernel is not self.patches.kernel:  # or an undoing would take them back too
            self.patches.flush()
        queue = self._idle_queue()
        flags = pyopencl.mem_flags.COPY_HOST_PTR
        alarm = pyopencl.Buffer(self._context, flags, hostbuf=_SILENT)
        saved = [(x.handle, self._copy_of(x.handle)) for x in arguments if isinstance(x, Buffer)]
        if kernel.handle.num_args > len(arguments):  # a user's macro can hide a kernel's head
            arguments = [*arguments, Buffer(alarm, _SILENT.nbytes)]
        try:
            super().launch(kernel, global_size, group_size, arguments)
        finally:
            state = numpy.empty_like(_SILENT)
            pyopencl.enqueue_copy(queue, state, alarm)
            if state[1]:
                for handle, copy in saved:
                    pyopencl.enqueue_copy(queue, handle, copy)
        if state[1]:
            raise LoopsTooLong(
                f"the kernel {kernel.name} was undone, because it needs more than the 65,535 turns "
                f"of loops that {self.device.name} allows a work-item"
            )

    def _copy_of(self, handle: Any) -> Any:
        copy = pyopencl.Buffer(self._context, 0, handle.size)
        pyopencl.enqueue_copy(self._queue, copy, handle)
        return copy
