"""The commands that a device has been given and is not yet known to have carried out."""

import os
import time
from collections import deque
from typing import Any

import pyopencl

from .profiling import Part, timed
from .profiling import active as profiles

_give_way = getattr(os, "sched_yield", lambda: None)


class CommandFailed(Exception):
    """Its arguments are the command's name and the driver's code."""


class Backlog:
    """Waits by polling, because a driver's own wait ignores Ctrl-C."""

    def __init__(self, is_cpu: bool) -> None:
        # Each name and event, and the data of the uploads before it that have no event. The event
        # of a copy keeps its own host memory alive.
        self.commands: deque[tuple[str, Any, list[bytes]]] = deque()
        self._is_cpu = is_cpu
        # On a CPU device, spinning takes a core from the kernel.
        self._spin_seconds = 1e-4 if is_cpu else 0.02

    def wait(self, queue: Any, count: int) -> None:
        """Wait for the oldest `count` commands, and make sure that each of them ran."""
        commands = self.commands
        try:
            if count:
                queue.flush()
                poll = timed(Part.KERNELS, self._poll) if profiles else self._poll
                poll(commands[count - 1][1])
            for _ in range(count):
                # Some drivers carry on after a failure, so the last status does not tell.
                name, event, _ = commands[0]
                if (status := event.command_execution_status) < 0:
                    raise CommandFailed(name, status)
                del commands[0]
        except pyopencl.Error as error:
            raise CommandFailed(commands[0][0], error.code) from error

    def _poll(self, event: Any) -> None:
        start = time.perf_counter()
        # The status falls to 0 on completion, and below on an error.
        while event.command_execution_status > 0:
            waited = time.perf_counter() - start
            if waited > self._spin_seconds:
                time.sleep(min(waited / 64, 0.01))
            elif self._is_cpu:
                _give_way()
