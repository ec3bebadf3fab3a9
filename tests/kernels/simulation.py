"""The child process of `oclgrind.simulate`. All that it prints without a mark is a fault."""

import importlib
import math
import sys
import traceback
from types import SimpleNamespace

import numpy
import pyopencl

from clarray._codegen import templates
from clarray._engine.thresholds import thresholds
from clarray._meta.settings import settings
from clarray._runtime import backend, cache, compiler, limits
from clarray._runtime.buffer import Buffer
from clarray._runtime.devices import Device, Found
from tests.kernels.cases import THRESHOLDS
from tests.kernels.oclgrind import CASE, LAUNCH
from tests.support import check


class Simulation:
    """Oclgrind as a GPU, with a view of each allocation, build and launch."""

    is_scaled = True

    def __init__(self):
        if self.is_scaled:
            scale_down()
        (platform,) = [x for x in pyopencl.get_platforms() if x.name == "Oclgrind"]
        self.device = Device(Found.of(0, platform.get_devices()[0], "gpu"))
        self.backend = self.device._open()
        # Oclgrind takes a buffer at a freed address to be as initialised as the old one was.
        self._memory = []
        self._files_of = {}
        self.backend.pool.allocate = self._allocate
        self._program, self.backend.compiler.program = self.backend.compiler.program, self._build
        self._enqueue, backend._enqueue = backend._enqueue, self._launch
        cache.load = lambda key: None  # a report on a binary quotes no source
        # Oclgrind crashes if a program with constants is built on another thread.
        compiler.Job = lambda work, *args: SimpleNamespace(result=lambda: work(*args))

    def run(self, case):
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


class Unscaled(Simulation):
    """Blocks have their real sizes, and so take as much local memory as they do for a user."""

    is_scaled = False


class Overestimating(Simulation):
    """Each case starts with plans for large groups, which the driver refuses."""

    def run(self, case):
        self.backend.limit_groups(1024)
        limits.forget_plans()
        super().run(case)


class Refusing(Overestimating):
    """Two limits for which Oclgrind has no option: on parameters, and on one kernel's groups.

    A case is repeated until each kernel that it is the first to launch has had a group refused.
    """

    PARAMETER_BYTES = 256

    def __init__(self):
        super().__init__()
        self.backend.parameter_bytes = self.backend.compiler._parameter_bytes = self.PARAMETER_BYTES
        self._launch_on, self.backend.launch = self.backend.launch, self._launch_if_it_fits
        self._seen, self._to_refuse = set(), set()

    def run(self, case):
        earlier, self._to_refuse = set(self._seen), set()
        super().run(case)
        self._to_refuse = self._seen - earlier
        usual = set(self._seen)
        while left := len(self._to_refuse):
            super().run(case)
            assert len(self._to_refuse) < left, f"not launched again: {self._to_refuse}"
        self._seen = usual

    def _launch_if_it_fits(self, kernel, global_size, group_size, arguments):
        by_value = [x for k, x in enumerate(arguments) if k not in kernel.in_memory]
        size = sum(len(x) if isinstance(x, bytes) else 8 for x in by_value)
        assert size + 8 * len(kernel.in_memory) <= self.PARAMETER_BYTES, kernel.name
        if (asked := math.prod(group_size)) > 1:
            files = self._files_of[kernel.handle.int_ptr]
            # All that are generated from one schedule count as one kernel.
            schedules = [path for path in files if "void $name(" in templates.read(path)]
            which = schedules[0] if schedules else f"{kernel.name} of {files[0]}"
            self._seen.add(which)
            if which in self._to_refuse:
                self._to_refuse.remove(which)
                raise limits.GroupTooLarge(self.backend, kernel.name, asked, asked // 2)
        self._launch_on(kernel, global_size, group_size, arguments)


def scale_down():
    sizes = "stencil_size", "joined_size", "rolled_size", "sliced_size", "uncopied_size"
    for name in ("small", *sizes):
        setattr(thresholds, name, 256)
    for path, value in THRESHOLDS.items():
        home, name = f"clarray.{path}".rsplit(".", 1)
        usual = getattr(importlib.import_module(home), name)
        for module_name, module in sys.modules.items():
            if module_name.startswith("clarray._") and vars(module).get(name) is usual:
                setattr(module, name, value)


def main(way, table, *keys):
    module, name = table.split(":")
    cases = getattr(importlib.import_module(module), name)
    simulation = globals()[way]()
    for key in keys:
        for case in cases[key]:
            print(f"{CASE}{case.place}")
            try:
                simulation.run(case)
            except Exception:
                traceback.print_exc(limit=-5)


if __name__ == "__main__":
    main(*sys.argv[1:])
