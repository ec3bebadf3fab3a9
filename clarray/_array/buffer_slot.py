"""Gives the array's class what a compiled class cannot declare: a metaclass, and a buffer export.

Python 3.11 has no `__buffer__`, and there only a type made from C can export a buffer. Where there
is a compiler, `buffer_slot.pyx` takes the place of this module.
"""

import _thread
import ctypes
import opcode
import signal
import sys
from typing import Any

from .exports import buffer_of, forget_interrupt, note_interrupt

_GET_BUFFER_SLOT, _RELEASE_BUFFER_SLOT, _BASE_TYPE = 1, 2, 1 << 10
_SIGINT = signal.SIGINT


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


_GetBuffer = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p, ctypes.c_int)
_get_buffer = _GetBuffer(("PyObject_GetBuffer", ctypes.pythonapi))


class _Signals:
    """Python handles a pending signal after a call, but not after a subscript."""

    __getitem__ = staticmethod(_thread.interrupt_main)


_send = _Signals()


def _deaf_on_entry(function: Any) -> Any:
    """Python also handles signals as a function starts, where no `try` can catch what they raise.

    It does not as one resumes from `yield from`, which is RESUME with the argument 2.
    """
    code, resume = function.__code__, opcode.opmap["RESUME"]
    steps = code.co_code.replace(bytes([resume, 0]), bytes([resume, 2]), 1)
    function.__code__ = code.replace(co_code=steps)
    return function


@_deaf_on_entry
def _buffer(array: Any, flags: int, /) -> memoryview:
    """`__buffer__`, with no moment at which Ctrl-C would go unnoted."""
    try:
        return buffer_of(array, flags)
    except KeyboardInterrupt:
        note_interrupt(array)
        raise


@_deaf_on_entry
def _release_buffer(array: Any, view: memoryview, /) -> None:
    """Python ignores what this raises."""


@_GetBuffer
@_deaf_on_entry
def _export(array: Any, view: int, flags: int) -> int:
    """A callback must not raise. The consumer reports a failure, and Ctrl-C is sent again."""
    status = -1
    try:
        try:
            status = _get_buffer(array.__buffer__(flags), view, flags)
        except KeyboardInterrupt:
            try:
                forget_interrupt()
                if array._storage.is_on_host:  # or it would be waiting for the device again
                    status = _get_buffer(array.__buffer__(flags), view, flags)
            finally:
                _send[_SIGINT]
    except BaseException:
        pass
    return status


# Its presence tells consumers that the memory does not outlive their hold on the buffer.
_release = ctypes.PYFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(lambda array, view: None)
_slots = (_Slot * 3)(
    _Slot(_GET_BUFFER_SLOT, ctypes.cast(_export, ctypes.c_void_p)),
    _Slot(_RELEASE_BUFFER_SLOT, ctypes.cast(_release, ctypes.c_void_p)),
)
_spec = _Spec(b"clarray.Exporter", 0, 0, _BASE_TYPE, _slots)
_FromSpec = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.POINTER(_Spec))


def completed(cls: type, metaclass: type) -> type:
    bases = cls.__bases__
    if sys.version_info < (3, 12):
        bases += (_FromSpec(("PyType_FromSpec", ctypes.pythonapi))(_spec),)
    members = {
        "__module__": "clarray",
        "__buffer__": _buffer,
        "__release_buffer__": _release_buffer,
    }
    return metaclass(cls.__name__, bases, {**vars(cls), **members})
