"""Launching a user's own kernel on arrays."""

import operator
import re
from itertools import permutations
from typing import TYPE_CHECKING, Any

import numpy

from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, backend_for, check_writeable
from ..._array.make import copy_of, snapshot_if_lent
from ..._codegen.body import Source
from ..._codegen.user_code import marked
from ..._engine.access import readable, writable
from ..._meta.dtypes import C_TYPES, FLOAT16, DType, real_dtype
from ..._meta.layout import Shape, as_integers
from ..._meta.signals import HostData
from ..._runtime.devices import lock

if TYPE_CHECKING:
    from ..._runtime.backend import Backend
    from ..._runtime.compiler import Kernel as Compiled
    from ..._runtime.interop import Parameter

_DTYPES = {name: x for x, name in C_TYPES.items() if x.kind in "iuf" and x != FLOAT16}
_DTYPES["half"] = FLOAT16


class Kernel:
    """The kernel `name` of the OpenCL C `source`, which is built at its first call on a device.

    Call it as `kernel(global_size, local_size, *arguments)`.
    """

    def __init__(self, source: str, name: str) -> None:
        if not isinstance(source, str) or not isinstance(name, str):
            raise TypeError("the source and the kernel's name must be strings")
        self._source, self._name = source, name
        self._built: dict[Backend, tuple[Compiled, list[Parameter]]] = {}

    def __repr__(self) -> str:
        return f"<OpenCL kernel {self._name!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Kernel, (self._source, self._name)

    def __call__(self, global_size: Any, local_size: Any, /, *args: Any) -> None:
        sizes = _checked_sizes(global_size, local_size)
        backend = backend_for(*args)
        with lock:
            kernel, parameters = self._built.get(backend) or self._build(backend)
            if len(args) != len(parameters):
                names = ", ".join(parameter.name for parameter in parameters)
                raise TypeError(f"{self._name} takes ({names}), but got {len(args)} arguments")
            values = [_converted(*pair, backend) for pair in zip(args, parameters, strict=True)]
            written = [k for k, parameter in enumerate(parameters) if parameter.is_written]
            packed = [copy_of(x, order="C") if _needs_packing(x) else x for x in values]
            for k, other in permutations(written, 2):
                if packed[k] is not args[k] and numpy.may_share_memory(args[k], args[other]):
                    raise ValueError(
                        f"{parameters[k].name} must be passed as a copy, which would lose the "
                        f"writes to {parameters[other].name}, since they overlap"
                    )
            if 0 in sizes[0]:
                return
            arguments = [
                (writable if k in written else readable)(x) if isinstance(x, Array) else x
                for k, x in enumerate(packed)
            ]
            backend.launch(kernel, *sizes, arguments)
            for k in written:
                if packed[k] is not args[k]:
                    args[k][...] = packed[k]

    def _build(self, backend: "Backend") -> tuple["Compiled", list["Parameter"]]:
        from ..._runtime.interop import parameters_of

        source = Source(self._name, marked("source", self._source))
        kernels = backend.compiler.described_kernels(source)
        if self._name not in kernels:
            raise ValueError(f"the source has no kernel {self._name!r}; it has {list(kernels)}")
        self._built[backend] = kernels[self._name], parameters_of(kernels[self._name])
        return self._built[backend]


def _checked_sizes(global_size: Any, local_size: Any) -> tuple[Shape, Shape | None]:
    items = as_integers(global_size)
    if not 1 <= len(items) <= 3 or min(items) < 0:
        raise ValueError(f"global_size must be one to three counts, not {global_size!r}")
    group = None if local_size is None else as_integers(local_size)
    if group is not None and (
        len(group) != len(items) or min(group) < 1 or any(map(operator.mod, items, group))
    ):
        raise ValueError(f"local_size {local_size!r} must divide global_size {global_size!r}")
    return items, group


def _needs_packing(value: Any) -> bool:
    """A kernel's pointer can only be the start of a buffer, and has no strides."""
    return isinstance(value, Array) and (bool(value._offset) or not value._layout.c_contiguous)


def _element_of(parameter: "Parameter") -> tuple[DType | None, int]:
    """The dtype and the number of lanes of a built-in type; None for a struct or a typedef."""
    parts = re.fullmatch(r"([a-z]+)(\d*)", parameter.type_name)
    if parts is None or parts[1] not in _DTYPES:
        return None, 1
    return _DTYPES[parts[1]], int(parts[2] or 1)


def _converted(value: Any, parameter: "Parameter", backend: "Backend") -> Any:
    if parameter.space == "private":
        return _value_bytes(value, parameter)
    if parameter.space != "local":
        return _checked_array(value, parameter, backend)
    from ..._runtime.interop import LocalMemory

    nbytes = operator.index(value)
    if not 0 < nbytes <= backend.local_bytes:
        raise ValueError(f"{parameter.name} takes a size from 1 to {backend.local_bytes} bytes")
    return LocalMemory(nbytes)


def _checked_array(value: Any, parameter: "Parameter", backend: "Backend") -> Array:
    if parameter.is_written:
        if type(value) is not ndarray:
            raise TypeError(f"{parameter.name} is not const, so it takes a clarray.ndarray")
        check_writeable(value, f"{parameter.name} is not const, but its array")
    try:
        array = snapshot_if_lent(as_array(value, backend=backend))
    except HostData:
        raise TypeError(f"{parameter.name} takes a numeric array") from None
    dtype = _element_of(parameter)[0]
    is_bytes = array.dtype.kind == "b" and dtype is not None and dtype.itemsize == 1
    if dtype is not None and dtype != real_dtype(array.dtype) and not is_bytes:
        raise TypeError(f"{parameter.name} points to {parameter.type_name}, not to {array.dtype}")
    return array


def _value_bytes(value: Any, parameter: "Parameter") -> bytes:
    dtype, lanes = _element_of(parameter)
    if dtype is None:
        if not isinstance(value, (numpy.generic, numpy.ndarray, Array)):
            raise TypeError(f"{parameter.name} is a {parameter.type_name}: pass a NumPy scalar")
        return numpy.asarray(value).tobytes()
    host = numpy.asarray(value)
    if host.dtype.kind == "c" and not host.ndim and lanes == 2:
        host = numpy.array([host.real, host.imag])
    kinds = "biuf" if dtype.kind == "f" else "biu"
    if host.shape != ((lanes,) if lanes > 1 else ()) or host.dtype.kind not in kinds:
        raise TypeError(f"{parameter.name} is a {parameter.type_name}, which {value!r} is not")
    # As Python numbers, integers that do not fit raise. Three lanes take the room of four.
    return numpy.array(host.ravel().tolist() + [0] * (lanes == 3), dtype).tobytes()
