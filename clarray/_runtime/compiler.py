"""A device's compile context: its build options, its programs and their disk cache."""

import contextlib
import queue
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, NamedTuple

import pyopencl

from .._codegen.body import Source
from .._codegen.pocl_header import with_own_header
from .._codegen.struct_parameters import IN_MEMORY, with_structs_in_memory
from .._codegen.user_code import with_user_lines
from .._meta.settings import settings
from . import cache, profiling
from .discovery import identity

_MAX_PROGRAMS = 2048


class Kernel(NamedTuple):
    name: str
    handle: Any
    in_memory: tuple[int, ...] = ()  # the positions of the structs that it takes in buffers


class Program(NamedTuple):
    kernels: dict[str, Kernel]
    source: Source

    @property
    def main(self) -> Kernel:
        return self.kernels[self.source.name]


class Compiler:
    def __init__(self, context: Any, handle: Any) -> None:
        self._context = context
        self._handle = handle
        self._parameter_bytes = int(handle.max_parameter_size)
        self._identity = identity(handle)
        self._programs: OrderedDict[tuple[Any, ...], Program] = OrderedDict()
        self._slow_header = "PoCL 3.0" in handle.platform.version
        options = ["-w"]
        if handle.single_fp_config & pyopencl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT:
            options.append("-cl-fp32-correctly-rounded-divide-sqrt")
        if handle.double_fp_config:
            options.append("-DCLARRAY_FLOAT64")
        if "Portable Computing Language" in handle.platform.name:
            options.append("-DCLARRAY_POCL")
        if "NVIDIA" in handle.platform.name:
            options.append("-DCLARRAY_NVIDIA")
        self._options = " ".join(options)

    def program(self, generate: Callable[..., Source], *description: Any) -> Program:
        """The program of `generate(*description)`, which is called only if it is not loaded."""
        key = (generate, *description)
        program = self._programs.get(key)
        if program is not None:
            self._programs.move_to_end(key)
            return program
        source = generate(*description)
        profiling.count_build(source.name)
        if settings.debug > 1:
            profiling.debug(source.text)
        kernels = self._kernels(source)
        program = self._programs[key] = Program({k.name: k for k in kernels}, source)
        if len(self._programs) > _MAX_PROGRAMS:
            self._programs.popitem(last=False)
        return program

    def _kernels(self, source: Source) -> list[Kernel]:
        if source.parameter_bytes > self._parameter_bytes:
            text = with_structs_in_memory(source.text)
            if text != source.text:
                program = self._described(source._replace(text=text))
                return [Kernel(k.function_name, k, _in_memory(k)) for k in program.all_kernels()]
        return [Kernel(k.function_name, k) for k in self._load_or_build(source).all_kernels()]

    # pyopencl's own Program class would add its cache, which is slower and writes to the home
    # folder, and would turn build logs into warnings.
    def _load_or_build(self, source: Source) -> Any:
        key = f"{self._identity}|{self._options}|{source.text}"
        if binary := cache.load(key):
            with contextlib.suppress(pyopencl.Error):
                return self._build(pyopencl._cl._Program(self._context, [self._handle], [binary]))
        return _interruptibly(self._build_and_save, source, key)

    def _build_and_save(self, source: Source, key: str) -> Any:
        program = self._build_source(source)
        cache.save(key, program.get_info(pyopencl.program_info.BINARIES)[0])
        return program

    def _build_source(self, source: Source) -> Any:
        if self._slow_header and (text := with_own_header(source.text)):
            with contextlib.suppress(pyopencl.Error):
                return self._build(pyopencl._cl._Program(self._context, text), " -D_OPENCL_H_")
        return self._build_or_explain(source)

    def described_kernels(self, source: Source) -> dict[str, Kernel]:
        profiling.count_build(source.name)
        kernels = self._described(source).all_kernels()
        return {k.function_name: Kernel(k.function_name, k) for k in kernels}

    def _described(self, source: Source) -> Any:
        """Its kernels can tell their parameters. A binary loses those, so nothing is cached."""
        return _interruptibly(self._build_or_explain, source, " -cl-kernel-arg-info")

    def _build_or_explain(self, source: Source, more_options: str = "") -> Any:
        program: Any = pyopencl._cl._Program(self._context, source.text)
        try:
            return self._build(program, more_options)
        except pyopencl.Error as error:
            log = program.get_build_info(self._handle, pyopencl.program_build_info.LOG)
            log = with_user_lines(log, source.text)
            raise RuntimeError(f"building the kernel {source.name} failed:\n{log}") from error

    def _build(self, program: Any, more_options: str = "") -> Any:
        program._build((self._options + more_options).encode(), [self._handle])
        return program


def _in_memory(kernel: Any) -> tuple[int, ...]:
    names = [kernel.get_arg_info(k, pyopencl.kernel_arg_info.NAME) for k in range(kernel.num_args)]
    return tuple(k for k, name in enumerate(names) if name.endswith(IN_MEMORY))


def _interruptibly(build: Callable[..., Any], *args: Any) -> Any:
    """A driver's compiler ignores Ctrl-C, so it runs on a thread that can be left to finish."""
    outcomes: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def work() -> None:
        try:
            outcomes.put(build(*args))
        except BaseException as error:
            outcomes.put(error)

    try:
        threading.Thread(target=work, name="clarray build", daemon=False).start()
    except RuntimeError:  # no thread starts while the interpreter shuts down
        return build(*args)
    while True:
        # The signal may reach another thread, and then only a timeout wakes this one.
        with contextlib.suppress(queue.Empty):
            outcome = outcomes.get(timeout=0.1)
            break
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome
