"""The child process that writes out the programs which another vendor's GPU would be given.

Oclgrind stands in for that GPU. It builds the programs, and launches none.
"""

import contextlib
import hashlib
import itertools
import sys
import warnings
from pathlib import Path

import numpy
import pyopencl

import clarray
from clarray._codegen import library
from clarray._codegen.body import Source
from clarray._engine.plans import gemm
from clarray._meta.dtypes import C_TYPES
from clarray._meta.settings import settings
from clarray._run.comparisons import FAMILIES, Inputs
from clarray._runtime import backend
from clarray._runtime.buffer import Buffer
from tests.kernels.cases import CASES
from tests.kernels.oclgrind import LAUNCH
from tests.kernels.simulation import Simulation, scale_down
from tests.support import check


class Recording(Simulation):
    is_scaled = False

    def __init__(self, folder):
        super().__init__()
        self.backend.compute_units, self.backend.builds_in_background = 40, False
        self.folder, self.seen = folder, set()
        backend._enqueue = self._record

    def _allocate(self, nbytes):
        """Zeros are harmless as indices and as counts."""
        flags, zeros = pyopencl.mem_flags.COPY_HOST_PTR, numpy.zeros(max(nbytes, 1), "u1")
        return Buffer(pyopencl.Buffer(self.backend._context, flags, hostbuf=zeros), nbytes)

    def _record(self, queue, kernel, *sizes):
        files = self._files_of.get(kernel.int_ptr, ())
        # A scaled-down program is worth a Radeon's slow compiler only as the first of its file.
        is_telling = not (self.is_scaled and self.seen.issuperset(files))
        self.save("any", kernel.function_name, kernel.program.source)
        if self.backend.gpu_schedules and is_telling:
            self.save("radeon", kernel.function_name, kernel.program.source)
            self.seen.update(files)
        for path in files:
            print(f"{LAUNCH}{path} {'gpu' if self.backend.gpu_schedules else 'cpu'}")
        return pyopencl.enqueue_marker(queue)

    def save(self, kind, name, text):
        folder, digest = self.folder / kind, hashlib.sha256(text.encode()).hexdigest()[:12]
        folder.mkdir(exist_ok=True)
        if not any(folder.glob(f"*-{digest}.cl")):
            (folder / f"{name}-{digest}.cl").write_text(text)

    def run_at_real_sizes(self):
        for family in FAMILIES.values():
            for real in ["float32", "float64"][: 1 + self.backend.has_float64]:
                with contextlib.suppress(numpy.linalg.LinAlgError):
                    for _, result, _ in family(clarray, Inputs(clarray, real)):
                        clarray.synchronize(result)

    def run_every_tiling(self):
        for dtype, tilings in gemm._TILINGS.items():
            if self.backend.has_float64 or dtype not in ("float64", "complex128"):
                self.backend.compute_units = 1
                for tiling in tilings:
                    a = clarray.zeros((tiling.rows, 512), dtype)
                    a @ a.T

    def run_every_case(self):
        """They reach the kernels that are left, with blocks that are scaled down."""
        self.is_scaled, self.backend.compute_units = True, 2
        scale_down()
        for case in itertools.chain(*CASES.values()):
            for schedules in sorted({case.schedules, "gpu"}):
                self.backend.gpu_schedules, settings.tier = schedules == "gpu", case.tier
                # No result is right. The test notices a file that is missed for that.
                with contextlib.suppress(Exception):
                    check(case.body, *case.hosts)

    def link_the_whole_library(self):
        for dtype, scalar in C_TYPES.items():
            kind = {"f": "real", "c": "complex"}.get(dtype.kind, "integer")
            names = [name for served, name in library._functions() if served == kind]
            if scalar != "float":  # the type that float16 is read as
                names = [name for name in names if "half" not in name]
            if self.backend.has_float64 or "double" not in scalar:
                text = library.link("".join(f"// {name}_{scalar}(\n" for name in names))
                self.save("any", "library", self.backend.compiler._adapted(Source("", text)).text)


def main(folder, device):
    if device == "plain":  # as a Mali: no float64, and no exact division
        pyopencl.Device.double_fp_config = pyopencl.Device.single_fp_config = 0
        settings.narrows_float64 = True
    warnings.simplefilter("ignore")
    recording = Recording(Path(folder))
    with recording.device:
        recording.run_at_real_sizes()
        recording.run_every_tiling()
        recording.run_every_case()
        recording.link_the_whole_library()


if __name__ == "__main__":
    main(*sys.argv[1:])
