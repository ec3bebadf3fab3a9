"""The buffer protocol and the array interface, for `file.write`, `hashlib` and Pillow.

Both give a read-only copy. NumPy would prefer either to `__array__`, where alone it says whether it
may copy, so they are kept from it: unlike Python code, it does not ask for them by name.
"""

import ctypes
import sys
from types import FrameType
from typing import TYPE_CHECKING, Any

# From CPython's stable ABI.
_WRITABLE, _STRIDES, _FULL_READ_ONLY = 0x1, 0x18, 0x11C
_GET_BUFFER_SLOT, _BASE_TYPE = 1, 1 << 10
# These make the same request as NumPy does.
_FULL_READERS = frozenset(["memoryview", "bytes", "bytearray", "frombuffer"])


def _host_buffer(array: Any, flags: int, caller: FrameType) -> memoryview:
    if flags & _WRITABLE:
        raise BufferError("a device array has no writable buffer: use asnumpy(x)")
    if flags == _FULL_READ_ONLY and _FULL_READERS.isdisjoint(caller.f_code.co_names):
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

    slots = (_Slot * 2)(_Slot(_GET_BUFFER_SLOT, ctypes.cast(export, ctypes.c_void_p)))
    spec = _Spec(b"clarray._Exporter", 0, 0, _BASE_TYPE, slots)
    from_spec = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.POINTER(_Spec))
    exporter = from_spec(("PyType_FromSpec", ctypes.pythonapi))(spec)
    exporter._kept_alive = export, spec
    return exporter


if TYPE_CHECKING or sys.version_info >= (3, 12):

    class _Exporter:
        __slots__ = ()

        def __buffer__(self, flags: int, /) -> memoryview:
            return _host_buffer(self, flags, sys._getframe(1))

else:
    _Exporter = _exporter_through_the_c_api()


class BytesLike(_Exporter):
    __slots__ = ()

    @property
    def __array_interface__(self: Any) -> dict[str, Any]:
        # `hasattr` and NumPy name it by a string, and go on to `__array__`.
        if "__array_interface__" not in sys._getframe(1).f_code.co_names:
            raise AttributeError("__array_interface__")
        # Without "data", a consumer reads the object's buffer, which is in C order.
        dtype = self.dtype
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": dtype.str,
            "descr": dtype.descr,
            "strides": None,
        }
