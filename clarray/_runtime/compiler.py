"""A device's compile context: its build options, its programs and their disk cache."""

import contextlib
import os
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, NamedTuple

import pyopencl

from .._codegen.adaptations import with_exact_division, with_loop_guard
from .._codegen.body import Source
from .._codegen.pocl_header import with_own_header, with_wide_builtins
from .._codegen.struct_parameters import IN_MEMORY, with_structs_in_memory
from .._codegen.user_code import with_user_lines
from .._meta.settings import settings
from . import cache, forks, profiling, unofficial
from .discovery import identity
from .drivers import intel, mesa, nvidia, pocl
from .jobs import Job, StillBuilding
from .profiling import Part, timed

_MAX_PROGRAMS = 2048
_MAX_JOBS = 8
# Long enough to load a program from the disk cache.
_LOADING_SECONDS = 0.01
_ROUNDS_DIVISION = pyopencl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT


class Kernel(NamedTuple):
    name: str
    handle: Any
    address: int  # of the handle, or 0 if a launch takes more than one call of the driver
    in_memory: tuple[int, ...] = ()  # the positions of the structs that it takes in buffers
    pieces: int = 1  # how many launches to make of one; see `Backend.paced`

    @staticmethod
    def of(handle: Any, in_memory: tuple[int, ...] = ()) -> "Kernel":
        return Kernel(handle.function_name, handle, 0 if in_memory else handle.int_ptr, in_memory)

    def in_pieces(self, pieces: int) -> "Kernel":
        return self._replace(address=0, pieces=pieces)


class Program(NamedTuple):
    kernels: dict[str, Kernel]
    source: Source

    @property
    def main(self) -> Kernel:
        return self.kernels[self.source.name]


class Compiler:
    def __init__(self, context: Any, handle: Any) -> None:
        self._context, self._handle = context, handle
        self._parameter_bytes = int(handle.max_parameter_size)
        self._identity = identity(handle)
        self._programs: OrderedDict[tuple[Any, ...], Program] = OrderedDict()
        self._jobs: dict[tuple[Any, ...], Job] = {}
        self._process = os.getpid()
        self._writes_files = pocl.drives(handle)
        self._slow_header = pocl.has_slow_header(handle)
        self._in_halves = pocl.mispasses_wide_vectors(handle)
        self._guards_loops = mesa.cuts_loops_short(handle)
        self._divides_exactly = divides_exactly(handle)
        options = {
            "-cl-fp32-correctly-rounded-divide-sqrt": handle.single_fp_config & _ROUNDS_DIVISION,
            "-DCLARRAY_FLOAT64": handle.double_fp_config,
            "-DCLARRAY_POCL": pocl.drives(handle),
            "-DCLARRAY_NVIDIA": nvidia.drives(handle),
        }
        self._options = " ".join(["-w", *filter(options.get, options)])

    def program(self, generate: Callable[..., Source], *description: Any) -> Program:
        """The program of `generate(*description)`, which is called only if it is not loaded."""
        key = (generate, *description)
        program = self._programs.get(key)
        if program is not None:
            self._programs.move_to_end(key)
            return program
        self._refuse_forked_child()
        if job := self._jobs.pop(key, None):
            program = timed(Part.BUILDS, job.result)()
        else:
            program = self._program_of(self._announced(generate(*description)))
        self._programs[key] = program
        if len(self._programs) > _MAX_PROGRAMS:
            self._programs.popitem(last=False)
        return program

    def program_if_ready(self, generate: Callable[..., Source], *description: Any) -> Program:
        """Like `program`, but a build goes on in the background while this raises StillBuilding."""
        self._refuse_forked_child()
        key = (generate, *description)
        if key not in self._programs and key not in self._jobs:
            if len(self._jobs) >= _MAX_JOBS:
                # What nobody came back for is on disk by now.
                for unclaimed in [k for k, job in self._jobs.items() if job.is_done()]:
                    del self._jobs[unclaimed]
                raise StillBuilding
            self._jobs[key] = Job(self._program_of, self._announced(generate(*description)))
            timed(Part.LOADS, self._jobs[key].is_done)(_LOADING_SECONDS)
        if key in self._jobs and not self._jobs[key].is_done():
            raise StillBuilding
        return self.program(generate, *description)

    def _refuse_forked_child(self) -> None:
        if os.getpid() != self._process:
            raise RuntimeError(forks.REFUSAL)

    def _announced(self, source: Source) -> Source:
        profiling.count_build(source.name)
        if settings.debug > 1:
            profiling.debug(source.text)
        return source

    def _adapted(self, source: Source) -> Source:
        if not self._divides_exactly:
            source = with_exact_division(source)
        return with_loop_guard(source) if self._guards_loops else source

    def _program_of(self, given: Source) -> Program:
        source = self._adapted(given)
        is_crowded = source.parameter_bytes > self._parameter_bytes
        if is_crowded and (text := with_structs_in_memory(source.text)) != source.text:
            program = self._described(source._replace(text=text))
            kernels = [Kernel.of(k, _in_memory(k)) for k in program.all_kernels()]
        else:
            program = self._load_or_build(source)
            kernels = [Kernel.of(k) for k in program.all_kernels()]
        return Program({kernel.name: kernel for kernel in kernels}, given)

    def _load_or_build(self, source: Source) -> Any:
        # A binary that the release built without halves may crash.
        key = f"{self._identity}|{self._options}|{self._in_halves}|{source.text}"
        if binary := cache.load(key):
            if self._writes_files:
                pocl.check_room(2 * len(binary))
            with contextlib.suppress(pyopencl.Error):
                return timed(Part.LOADS, self._load)(binary)
        return self._in_a_job(self._build_and_save, source, key)

    def _load(self, binary: bytes) -> Any:
        program = self._build(unofficial.Program(self._context, [self._handle], [binary]))
        profiling.count_load()
        return program

    def _build_and_save(self, source: Source, key: str) -> Any:
        program = self._build_source(source)
        cache.save(key, program.get_info(pyopencl.program_info.BINARIES)[0])
        return program

    def _build_source(self, source: Source) -> Any:
        if self._slow_header and (text := with_own_header(source.text, self._in_halves)):
            with contextlib.suppress(pyopencl.Error):
                return self._build(unofficial.Program(self._context, text), " -D_OPENCL_H_")
        return self._build_or_explain(source)

    def described_kernels(self, source: Source) -> dict[str, Kernel]:
        self._refuse_forked_child()
        kernels = self._described(self._adapted(self._announced(source))).all_kernels()
        return {k.function_name: Kernel.of(k) for k in kernels}

    def _described(self, source: Source) -> Any:
        """Its kernels can tell their parameters. A binary loses those, so nothing is cached."""
        return self._in_a_job(self._build_or_explain, source, " -cl-kernel-arg-info")

    def _in_a_job(self, build: Callable[..., Any], *args: Any) -> Any:
        if self._writes_files:
            pocl.check_room()
        return timed(Part.BUILDS, Job(build, *args).result)()

    def _build_or_explain(self, source: Source, more_options: str = "") -> Any:
        if self._in_halves:
            with contextlib.suppress(pyopencl.Error):  # the source alone gives the clearer log
                text = with_wide_builtins(source.text)
                return self._build(unofficial.Program(self._context, text), more_options)
        program = unofficial.Program(self._context, source.text)
        try:
            return self._build(program, more_options)
        except pyopencl.Error as error:
            log = program.get_build_info(self._handle, pyopencl.program_build_info.LOG)
            log = with_user_lines(log, source.text)
            raise RuntimeError(f"building the kernel {source.name} failed:\n{log}") from error

    def _build(self, program: Any, more_options: str = "") -> Any:
        unofficial.build_program(program, (self._options + more_options).encode(), [self._handle])
        return program


def divides_exactly(handle: Any) -> bool:
    """Whether its own float32 division and square root are correctly rounded."""
    return bool(handle.single_fp_config & _ROUNDS_DIVISION) or intel.divides_exactly(handle)


def keeps_denormals(handle: Any) -> bool:
    return bool(handle.single_fp_config & pyopencl.device_fp_config.DENORM)


def _in_memory(kernel: Any) -> tuple[int, ...]:
    names = [kernel.get_arg_info(k, pyopencl.kernel_arg_info.NAME) for k in range(kernel.num_args)]
    return tuple(k for k, name in enumerate(names) if name.endswith(IN_MEMORY))
