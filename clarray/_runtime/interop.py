"""pyopencl's view of our memory and kernels, and ours of its arrays. Callers hold the lock."""

from typing import Any, NamedTuple

import pyopencl
import pyopencl.array

from .._codegen.adaptations import LOOP_ALARM
from .backend import Backend
from .buffer import Buffer
from .compiler import Kernel
from .devices import open_backends

_SPACES = {
    pyopencl.kernel_arg_address_qualifier.GLOBAL: "global",
    pyopencl.kernel_arg_address_qualifier.CONSTANT: "constant",
    pyopencl.kernel_arg_address_qualifier.LOCAL: "local",
    pyopencl.kernel_arg_address_qualifier.PRIVATE: "private",
}


class Parameter(NamedTuple):
    name: str
    space: str
    type_name: str  # of the value, or of what a pointer points to
    is_written: bool  # whether it points to global memory that is not const


def parameters_of(kernel: Kernel) -> list[Parameter]:
    info, parameters = pyopencl.kernel_arg_info, []
    for position in range(kernel.handle.num_args):
        name, space, type_name, qualifiers = (
            kernel.handle.get_arg_info(position, what)
            for what in (info.NAME, info.ADDRESS_QUALIFIER, info.TYPE_NAME, info.TYPE_QUALIFIER)
        )
        is_const = qualifiers & pyopencl.kernel_arg_type_qualifier.CONST
        type_name = type_name.rstrip("* ").replace("unsigned ", "u")
        is_written = _SPACES[space] == "global" and not is_const
        if name != LOOP_ALARM:
            parameters.append(Parameter(name, _SPACES[space], type_name, is_written))
    return parameters


class LocalMemory:
    """Takes a Buffer's place among the arguments of a launch."""

    def __init__(self, nbytes: int) -> None:
        self.handle = pyopencl.LocalMemory(nbytes)
        self.nbytes = nbytes


def pyopencl_array(backend: Backend, buffer: Buffer, array: Any, start: int) -> Any:
    """A pyopencl array like `array`, whose first element is at the byte `start` of `buffer`."""
    # A reference of its own, so that releasing it leaves ours valid.
    data = pyopencl.Buffer.from_int_ptr(buffer.handle.int_ptr, retain=True)
    return pyopencl.array.Array(
        backend.lend_queue(), array.shape, array.dtype, "C", None, data, start, array.strides
    )


def backend_for_import(array: Any) -> Backend:
    """The backend that can use the memory of a pyopencl array, after that array's own events."""
    if not isinstance(array, pyopencl.array.Array):
        raise TypeError(f"expected a pyopencl.array.Array, not {type(array).__name__}")
    backend = next((x for x in open_backends() if x._context == array.context), None)
    if backend is None:
        raise ValueError(
            "the array is in another OpenCL context: make it on clarray.opencl.queue()"
        )
    queue = backend.lend_queue()
    if array.queue is not None and array.queue != queue:
        raise ValueError(
            "work on the array's queue would not keep order with clarray's: finish that queue, "
            "and go on with array.with_queue(clarray.opencl.queue())"
        )
    if array.base_data is not None and not _is_plain_buffer(array.base_data):
        raise ValueError(
            "only a plain read-write buffer can be shared: "
            "not SVM, a sub-buffer or USE_HOST_PTR memory"
        )
    if array.events:
        pyopencl.enqueue_barrier(queue, wait_for=array.events)
    return backend


def _is_plain_buffer(data: Any) -> bool:
    """The other kinds overlap memory without our knowing, or may be unaligned."""
    if not isinstance(data, pyopencl.MemoryObjectHolder):
        return False
    flags: Any = pyopencl.mem_flags
    refused = flags.USE_HOST_PTR | flags.READ_ONLY | flags.WRITE_ONLY
    is_part = data.get_info(pyopencl.mem_info.ASSOCIATED_MEMOBJECT) is not None
    return not is_part and not data.get_info(pyopencl.mem_info.FLAGS) & refused
