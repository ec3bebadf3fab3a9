"""What a DLPack capsule says of itself, which NumPy's importer does not look at."""

import ctypes
import struct

import numpy
import pytest

import clarray
from clarray._runtime.devices import backend_of
from clarray.opencl import to_pyopencl

IS_COPIED = 2
_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def exported(array, **options):
    """Whether the capsule is marked as a copy, the address of its data, and its device."""
    capsule = array.__dlpack__(max_version=(1, 0), **options)
    head = ctypes.string_at(_pointer_in(capsule, b"dltensor_versioned"), 48)
    *_, flags, address, kind, number = struct.unpack("2I2PQP2i", head)
    return bool(flags & IS_COPIED), address, (kind, number)


@pytest.mark.parametrize("copy", [None, False, True])
def test_the_flag_tells_a_copy_from_the_arrays_own_memory(copy):
    array = clarray.arange(6) * 2
    own = numpy.asarray(array).ctypes.data
    array += 1
    is_copied, address, device = exported(array, copy=copy, dl_device=array.__dlpack_device__())
    assert is_copied == bool(copy) == (address != own)
    assert device == array.__dlpack_device__()


def test_what_cannot_be_lent_is_marked_as_a_copy(monkeypatch):
    monkeypatch.setattr(backend_of(), "_queue_is_lent", False)
    shared = clarray.arange(6) * 2
    to_pyopencl(shared)
    for array in (shared, shared.sum()):
        assert exported(array)[::2] == (True, array.__dlpack_device__())
        assert numpy.from_dlpack(array).tolist() == array.tolist()
    with pytest.raises(BufferError):
        shared.__dlpack__(copy=False)
