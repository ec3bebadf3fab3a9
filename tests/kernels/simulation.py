"""The child process of `oclgrind.simulate`. All that it prints without a mark is a fault."""

import importlib
import sys
import traceback

import numpy
import pyopencl

from clarray._codegen import templates
from clarray._meta.settings import settings
from clarray._runtime import backend, cache
from clarray._runtime.devices import Device
from clarray._runtime.memory import Buffer
from tests.kernels.cases import THRESHOLDS
from tests.kernels.oclgrind import CASE, LAUNCH
from tests.support import check


class Simulation:
    """Oclgrind as a GPU, with a view of each allocation, build and launch."""

    def __init__(self):
        self.device = Device(0, pyopencl.get_platforms()[0].get_devices()[0], "gpu")
        self.backend = self.device._open()
        # Oclgrind takes a buffer at a freed address to be as initialised as the old one was.
        self._memory = []
        self._files_of = {}
        self.backend.pool.allocate = self._allocate
        self._program, self.backend.compiler.program = self.backend.compiler.program, self._build
        self._enqueue, backend._enqueue = backend._enqueue, self._launch
        cache.load = lambda key: None  # a report on a binary quotes no source

    def plainly(self, case):
        self.backend.gpu_schedules, settings.tier = case.schedules == "gpu", case.tier
        with self.device:
            check(case.body, *case.hosts, ulps=case.ulps)

    def _allocate(self, nbytes):
        """New memory of the exact size, since the pool's would hide stray accesses.

        Its noise shows in a result that is not wholly written, and still counts as uninitialised.
        """
        noise = numpy.full(max(nbytes, 1), 0x65, "u1")
        flags = pyopencl.mem_flags.USE_HOST_PTR
        self._memory.append(pyopencl.Buffer(self.backend._context, flags, hostbuf=noise))
        return Buffer(self._memory[-1], nbytes)

    def _build(self, *description):
        files, read = [], templates.read
        templates.read = lambda path: files.append(path) or read(path)
        try:
            program = self._program(*description)
        finally:
            templates.read = read
        for kernel in program.kernels.values() if files else ():
            self._files_of[kernel.handle.int_ptr] = files
        return program

    def _launch(self, queue, kernel, *sizes):
        event = self._enqueue(queue, kernel, *sizes)
        event.wait()
        for path in self._files_of.get(kernel.int_ptr, ()):
            print(f"{LAUNCH}{path} {kernel.function_name}")
        return event


def lower_thresholds():
    for path, value in THRESHOLDS.items():
        home, name = f"clarray.{path}".rsplit(".", 1)
        usual = getattr(importlib.import_module(home), name)
        for module_name, module in sys.modules.items():
            if module_name.startswith("clarray._") and vars(module).get(name) is usual:
                setattr(module, name, value)


def main(way, table, *keys):
    module, name = table.split(":")
    cases = getattr(importlib.import_module(module), name)
    lower_thresholds()
    run = getattr(Simulation(), way)
    for key in keys:
        for case in cases[key]:
            print(f"{CASE}{case.place}")
            try:
                run(case)
            except Exception:
                traceback.print_exc(limit=-5)


if __name__ == "__main__":
    main(*sys.argv[1:])
