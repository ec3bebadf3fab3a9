"""Handing out an array's memory: the buffer protocol, addresses, and Dask's tokens."""

import importlib
import sys
from threading import get_ident
from typing import Any

import numpy

from .wrapping import is_records, lend

# From CPython's stable ABI.
_WRITABLE, _STRIDES, _ANY_CONTIGUOUS = 0x1, 0x18, 0x98
# For a thread whose latest export met Ctrl-C, the id of that array.
_interrupted: dict[int, int] = {}


def _lent(array: Any) -> Any:
    return array._lent() if is_records(array) else lend(array)


def lent_for_life(array: Any) -> numpy.ndarray:
    """For whoever takes the memory's address as a number, whose use of it cannot be followed."""
    host = numpy.asarray(_lent(array))
    if array._storage.is_shared:
        raise AttributeError("an array that pyopencl shares has no address on the host")
    array._storage.lend_for_life()
    return host


def array_interface(array: Any) -> dict[str, Any]:
    """NumPy swallows an error from the buffer, and then asks for this: raise Ctrl-C again."""
    if _interrupted.pop(get_ident(), None) == id(array):
        raise KeyboardInterrupt
    return lent_for_life(array).__array_interface__


def note_interrupt(array: Any) -> None:
    _interrupted[get_ident()] = id(array)


def forget_interrupt() -> None:
    _interrupted.pop(get_ident(), None)


def buffer_of(array: Any, flags: int) -> memoryview:
    try:
        forget_interrupt()
        # This request is `numpy.ndarray(buffer=x)`, which uses the memory after releasing it.
        host = lent_for_life(array) if flags & ~_WRITABLE == _ANY_CONTIGUOUS else _lent(array)
    except KeyboardInterrupt:
        note_interrupt(array)
        raise
    if not flags & _WRITABLE and flags & _STRIDES != _STRIDES and not host.flags.c_contiguous:
        host = host.copy(order="C")
        host.flags.writeable = False
    return host.data


def dask_token(array: Any) -> tuple[Any, ...]:
    import hashlib

    # Dask asks for a token whenever it is handed an array, so this is the moment to register.
    if "dask.array" in sys.modules:
        importlib.import_module("clarray.dask")
    digest = hashlib.sha1(array.tobytes(), usedforsecurity=False).hexdigest()
    return type(array).__qualname__, "clarray", array.dtype.str, array.shape, digest
