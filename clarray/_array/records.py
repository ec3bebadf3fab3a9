"""Large arrays of records of numbers, whose fields are our arrays on one Storage.

NumPy reads its own array's memory without telling anyone, so the fields of that could never leave
the host. `Records` stands in its place. It takes fields itself, and for all else NumPy gets the
memory on loan, so each side sees the other's writes.
"""

import sys
from collections.abc import Callable
from types import WrapperDescriptorType
from typing import Any

import numpy

from .._engine.storage import FOR_LIFE
from .._meta.dtypes import on_device
from .._meta.settings import settings
from .._runtime.devices import Device
from .buffer_slot import completed
from .exports import array_interface, buffer_of, lent_for_life
from .wrapping import CLASSES, lend, new_array, new_view, replaced, set_records

# With fewer records, no work on a field is worth a device.
_LEAST_RECORDS = 2**15
# A program that needs more loans goes through its records one by one, which is NumPy's work.
_MOST_LOANS = 1000
# What involves no element.
_DESCRIPTION = frozenset(
    ["shape", "dtype", "ndim", "size", "itemsize", "nbytes", "strides", "flags", "setflags"]
)
_PROTOCOLS = "__array__", "__copy__", "__deepcopy__", "__format__", "__reduce_ex__"


def _has_plain_fields(dtype: Any) -> bool:
    """Whether numbers fill the record, each of them where a device can address it."""
    end = 0
    for field, offset, *title in (dtype.fields or {}).values():
        size = field.base.itemsize
        if title or offset != end or not on_device(field.base):
            return False
        if offset % size or dtype.itemsize % size:
            return False
        end += field.itemsize
    return 0 < end == dtype.itemsize


def adopted_records(host: numpy.ndarray, device: Device) -> Any:
    """For a new array that nothing else refers to. Most stay as they are."""
    is_large = host.size >= _LEAST_RECORDS and host.flags.c_contiguous and host.flags.writeable
    if not is_large or settings.narrows_float64 or not _has_plain_fields(host.dtype):
        return host
    return Records(host, device)


def _for_numpy(value: Any) -> Any:
    if type(value) is Records:
        return value._lent()
    return numpy.ndarray if value is CLASSES[numpy.ndarray] else value


def _on_loans(function: Callable[..., Any]) -> Callable[..., Any]:
    def method(*args: Any, **kwargs: Any) -> Any:
        named = {key: _for_numpy(value) for key, value in kwargs.items()}
        return function(*map(_for_numpy, args), **named)

    return method


def _with_numpys_methods(cls: type) -> type:
    """Those that it lacks: the public ones, the operators, and what copies or prints it."""
    for name, member in vars(numpy.ndarray).items():
        is_wanted = type(member) is WrapperDescriptorType or name[0] != "_" or name in _PROTOCOLS
        if is_wanted and callable(member) and name not in {*vars(cls), *_DESCRIPTION}:
            setattr(cls, name, _on_loans(member))
    return cls


class _State:
    __slots__ = ("_bytes", "_described", "_has_fields", "_loans", "__weakref__")


class Records(_State):
    """A large record array, with the behaviour of `numpy.ndarray`."""

    __slots__ = ()
    base = None
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, host: numpy.ndarray, device: Device) -> None:
        # Through a memoryview, so that this becomes the base of all that is cut from it.
        memory = numpy.frombuffer(host.ravel("K").view(numpy.uint8).data, numpy.uint8)
        self._bytes = new_array(memory, device)
        # Its elements are valid only while the Storage is on the host.
        self._described: Any = numpy.ndarray(host.shape, host.dtype, memory)
        self._has_fields, self._loans = _has_plain_fields(host.dtype), 0

    @property
    def _storage(self) -> Any:
        return self._bytes._storage

    @property
    def _writeable(self) -> bool:
        return bool(self._described.flags.writeable)

    def _lent(self) -> Any:
        """NumPy's array on this one's memory."""
        described, storage = self._described, self._bytes._storage
        if storage.loan is FOR_LIFE and storage.is_host_only:
            return described
        self._loans += 1
        if self._loans > _MOST_LOANS and not storage.is_shared:
            storage.lend_for_life()
        host = numpy.ndarray(
            described.shape, described.dtype, lend(self._bytes), 0, described.strides
        )
        if not described.flags.writeable:
            host.flags.writeable = False
        return host

    def __getitem__(self, key: Any) -> Any:
        if not (self._has_fields and isinstance(key, str)):
            return self._lent()[key]
        field = new_view(self._bytes, self._described[key])
        field._base = self
        return field

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._has_fields and isinstance(key, str):
            self[key][...] = value
        else:
            self._lent()[key] = _for_numpy(value)

    def __getattr__(self, name: str) -> Any:
        if name in _DESCRIPTION or not hasattr(numpy.ndarray, name):
            return getattr(self._described, name)
        return getattr(lent_for_life(self) if name == "ctypes" else self._lent(), name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _State.__slots__:
            object.__setattr__(self, name, value)
        else:
            setattr(self._described if name in _DESCRIPTION else self._lent(), name, value)
            self._has_fields = _has_plain_fields(self._described.dtype)

    def __len__(self) -> int:
        return len(self._described)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return numpy.ndarray

    def copy(self, order: Any = "C") -> Any:
        return adopted_records(self._lent().copy(order), self._storage.device)

    def resize(self, /, *new_shape: Any, refcheck: bool = True) -> None:
        resized = self._lent().copy()
        resized.resize(*new_shape, refcheck=False)
        if resized.size == self.size:
            self._described = self._described.reshape(resized.shape)
            return
        # Every field refers to the Storage, beside the bytes and this call.
        is_lent = self._storage.is_lent() and self._storage.loan is not FOR_LIFE
        if refcheck and (is_lent or sys.getrefcount(self._storage) > 2):
            raise ValueError(
                "cannot resize an array that references or is referenced by another array in "
                "this way. Use the np.resize function or refcheck=False"
            )
        Records.__init__(self, resized, self._storage.device)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        named = {key: replaced(value, _for_numpy) for key, value in kwargs.items()}
        return function(*replaced(args, _for_numpy), **named)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return array_interface(self)

    def __buffer__(self, flags: int, /) -> memoryview:
        return buffer_of(self, flags)

    def __release_buffer__(self, view: memoryview, /) -> None:
        """Its presence tells consumers to hold the buffer for as long as they use it."""


globals()["Records"] = completed(_with_numpys_methods(Records), type)
Records.__name__ = "ndarray"
set_records(Records, adopted_records)
