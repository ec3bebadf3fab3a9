"""Small copies and fills, such as those of a grid's edges, which wait to share a launch.

The backend sends them before any other command, so nothing can tell that they have waited.
"""

from typing import TYPE_CHECKING, Any

import pyopencl

from .._codegen.handwritten import handwritten_source
from .._meta.dtypes import DType, same_size_dtype
from .._meta.primitives import pack_indices, pack_long
from .buffer import Buffer
from .limits import GroupTooLarge, replanned

if TYPE_CHECKING:
    from .backend import Backend

# A matrix in a buffer: its first element, and its strides along rows and columns.
Place = tuple[Buffer, int, int, int]

_MAX_PATCHES, _MAX_BUFFERS = 8, 4
_PATCH_BYTES = 96


class Patches:
    def __init__(self, backend: "Backend", context: Any) -> None:
        self.waiting: list[bytes] = []
        self.kernel: Any = None
        self.may_wait = True  # until another library, which would not send them, shares the queue
        self._backend = backend
        self._itemsize = 0
        # These stand-ins let a buffer go back to the pool in the meantime.
        self._buffers: list[Buffer] = []
        self._sent = 0
        flags = pyopencl.mem_flags.COPY_HOST_PTR
        self._applied = Buffer(pyopencl.Buffer(context, flags, hostbuf=bytes(8)), 8)

    def add(self, dtype: DType, size: int, columns: int, to: Place, source: Any) -> None:
        """Copy `size` elements from a Place that does not overlap, or fill them with bytes."""
        if dtype.itemsize != self._itemsize:
            self.flush()
            self._choose_kernel(dtype)
        elif len(self.waiting) == _MAX_PATCHES:
            self.flush()
        target = self._number_of(to[0])
        origin = -1 if type(source) is bytes else self._number_of(source[0])
        if max(target, origin) == _MAX_BUFFERS:
            self.flush()
            self.add(dtype, size, columns, to, source)
            return
        if type(source) is bytes:
            fields, value = [target, to[1], to[2], to[3], origin, 0, 0, 0], source
        else:
            fields, value = (
                [target, to[1], to[2], to[3], origin, source[1], source[2], source[3]],
                b"",
            )
        self.waiting.append(pack_indices(fields + [size, columns], True) + value.ljust(16, b"\0"))
        if not self.may_wait:
            self.flush()

    def flush(self) -> None:
        count = len(self.waiting)
        if count:
            try:
                self._launch(count)
            except GroupTooLarge:
                replanned(self._launch)(count)
        # No call comes between these, so Ctrl-C cannot.
        self._sent += count
        self.waiting, self._buffers = [], []

    def _launch(self, count: int) -> None:
        backend, buffers = self._backend, self._buffers
        group = (backend.group_size if backend.gpu_schedules else 1,)
        arguments: list[Any] = buffers + buffers[:1] * (_MAX_BUFFERS - len(buffers))
        patches = b"".join(self.waiting).ljust(_MAX_PATCHES * _PATCH_BYTES, b"\0")
        arguments += self._applied, pack_long(self._sent), pack_long(count), patches
        backend.launch(self.kernel, group, group, arguments)

    def _choose_kernel(self, dtype: DType) -> None:
        parameters = ("T", same_size_dtype(dtype)), ("PATCHES", _MAX_PATCHES)
        compiler = self._backend.compiler
        program = compiler.program(handwritten_source, "elementwise/patches.cl", parameters)
        self.kernel, self._itemsize = program.kernels["apply_patches"], dtype.itemsize

    def _number_of(self, buffer: Buffer) -> int:
        """Its place among the kernel's arguments, or `_MAX_BUFFERS` if none is left."""
        for number in range(len(self._buffers)):
            known = self._buffers[number]
            if known.address == buffer.address:
                return number
        number = len(self._buffers)
        if number < _MAX_BUFFERS:
            self._buffers.append(Buffer(buffer.handle, buffer.nbytes))
        return number
