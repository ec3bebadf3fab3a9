"""The buffer protocol and the array interface, for `file.write`, `hashlib` and Pillow.

Both give a read-only copy. NumPy would prefer either to `__array__`, where alone it says whether it
may copy, so they are kept from it: unlike Python code, it does not ask for them by name.
"""

import ctypes
import sys
from types import FrameType
from typing import TYPE_CHECKING, Any

import numpy

# From CPython's stable ABI.
_WRITABLE, _STRIDES, _ANY_CONTIGUOUS, _FULL_READ_ONLY = 0x1, 0x18, 0x98, 0x11C
_GET_BUFFER_SLOT, _RELEASE_BUFFER_SLOT, _BASE_TYPE = 1, 2, 1 << 10
# These make the same request as NumPy does.
_FULL_READERS = frozenset(["memoryview", "bytes", "bytearray", "frombuffer"])


def _host_buffer(array: Any, flags: int, caller: FrameType) -> memoryview:
    if flags & _WRITABLE:
        raise BufferError("a device array has no writable buffer: use asnumpy(x)")
    is_conversion = flags == _FULL_READ_ONLY and _FULL_READERS.isdisjoint(caller.f_code.co_names)
    # The second is `numpy.ndarray(buffer=x)`, which would use the copy after releasing it.
    if is_conversion or flags == _ANY_CONTIGUOUS:
        raise BufferError("a device array has no buffer for this use: use asnumpy(x)")
    host = array.to_numpy()
    if flags & _STRIDES != _STRIDES and not host.flags.c_contiguous:
        host = host.copy(order="C")
    return memoryview(host).toreadonly()


class _Slot(ctypes.Structure):
    _fields_ = (("slot", ctypes.c_int), ("function", ctypes.c_void_p))


class _Spec(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("basicsize", ctypes.c_int),
        ("itemsize", ctypes.c_int),
        ("flags", ctypes.c_uint),
        ("slots", ctypes.POINTER(_Slot)),
    )


def _exporter_through_the_c_api() -> Any:
    """Python 3.11 has no `__buffer__`: only a type made from C can export a buffer."""
    signature = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p, ctypes.c_int)
    get_buffer = signature(("PyObject_GetBuffer", ctypes.pythonapi))

    @signature
    def export(array: Any, view: int, flags: int) -> int:
        try:
            return int(get_buffer(_host_buffer(array, flags, sys._getframe(1)), view, flags))
        except BaseException:  # a callback cannot raise; the consumer reports the failure
            return -1

    # Its presence tells consumers that the memory does not outlive their hold on the buffer.
    release = ctypes.PYFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(lambda array, view: None)
    slots = (_Slot * 3)(
        _Slot(_GET_BUFFER_SLOT, ctypes.cast(export, ctypes.c_void_p)),
        _Slot(_RELEASE_BUFFER_SLOT, ctypes.cast(release, ctypes.c_void_p)),
    )
    spec = _Spec(b"clarray._Exporter", 0, 0, _BASE_TYPE, slots)
    from_spec = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.POINTER(_Spec))
    exporter = from_spec(("PyType_FromSpec", ctypes.pythonapi))(spec)
    exporter._kept_alive = export, release, spec
    return exporter


if TYPE_CHECKING or sys.version_info >= (3, 12):

    class _Exporter:
        __slots__ = ()

        def __buffer__(self, flags: int, /) -> memoryview:
            return _host_buffer(self, flags, sys._getframe(1))

        def __release_buffer__(self, view: memoryview, /) -> None:
            """Its presence tells consumers to hold the buffer for as long as they use it."""

else:
    _Exporter = _exporter_through_the_c_api()


class BytesLike(_Exporter):
    __slots__ = ()

    @property
    def __array_interface__(self: Any) -> dict[str, Any]:
        # `hasattr` and NumPy name it by a string, and go on to `__array__`.
        if "__array_interface__" not in sys._getframe(1).f_code.co_names:
            raise AttributeError("__array_interface__")
        host = _host_buffer(self, 0, sys._getframe(1))
        return numpy.asarray(host).__array_interface__ | {"data": host}
