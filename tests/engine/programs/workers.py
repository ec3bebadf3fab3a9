"""Running programs in a process that may crash or hang, and shrinking one that fails."""

import contextlib
import multiprocessing
import os
import time
from collections import Counter
from typing import NamedTuple

from clarray._runtime import profiling

from .comparison import Difference, first_difference

# A program that takes longer has hung. Its builds take seconds at most.
PATIENCE = 120


class Verdict(NamedTuple):
    difference: Difference | None
    counts: Counter


def _serve(connection):
    # Counted here because `profile` would change the queue on which the kernels run.
    counts = Counter()
    profiling.count_build = lambda name: counts.update(["kernels loaded"])
    while programs := connection.recv():
        for program in programs:
            started = time.process_time() + sum(os.times()[2:4])
            difference = first_difference(program)
            counts["CPU seconds"] = time.process_time() + sum(os.times()[2:4]) - started
            connection.send(Verdict(difference, counts))
            counts.clear()
            if difference:
                break


class Worker:
    """Runs batches of programs, each up to its first failure. It starts again after a crash."""

    def __init__(self):
        self._start()

    def _start(self):
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def submit(self, programs):
        self.waiting = list(programs)
        self.deadline = time.monotonic() + PATIENCE
        self.connection.send(self.waiting)

    def receive(self):
        """The next program of the batch, and its verdict."""
        program = self.waiting.pop(0)
        try:
            is_ready = self.connection.poll(max(0, self.deadline - time.monotonic()))
            verdict = self.connection.recv() if is_ready else self._restart("hang")
        except (EOFError, ConnectionError):
            verdict = self._restart("crash")
        self.deadline = time.monotonic() + PATIENCE
        if verdict.difference:
            self.waiting.clear()
        return program, verdict

    def _restart(self, what):
        self.stop()
        details = f"the process ended with status {self._process.exitcode}"
        self._start()
        return Verdict(Difference(-1, what, details), Counter())

    def stop(self):
        # Asked first, so that it can remove its temporary files.
        if self._process.is_alive():
            with contextlib.suppress(ConnectionError):
                self.connection.send(None)
        self._process.join(5)
        self._process.kill()
        self._process.join()
        self.connection.close()

    def difference_of(self, program):
        self.submit([program])
        return self.receive()[1].difference


def shrunk(program, difference, difference_of, deadline=float("inf")):
    """The program without the lines that its difference can do without, and that difference.

    Only whole lines go: a part of a line may be the guard that keeps the rest exact.
    """
    if difference.line >= 0:
        program = program._replace(lines=program.lines[: difference.line + 1])
    length = len(program.lines) // 2
    while length:
        before = len(program.lines)
        for start in reversed(range(0, before, length)):
            lines = program.lines[:start] + program.lines[start + length :]
            if lines and time.monotonic() < deadline:
                found = difference_of(program._replace(lines=lines))
                if found and found.what == difference.what:
                    program, difference = program._replace(lines=lines), found
        length = length // 2 or int(len(program.lines) < before)
    return program, difference
