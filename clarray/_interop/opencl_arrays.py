"""Sharing memory with `pyopencl.array`."""

from typing import Any

from .._array.classes import ndarray
from .._array.convert import check_writeable
from .._array.make import allocate, view_of, wrap
from .._array.precision import refuse_double
from .._engine.sharing import exported, imported
from .._meta.dtypes import on_device
from .._meta.layout import strided
from .._runtime.devices import backend_of, lock


def queue(device: Any = None) -> Any:
    """The `pyopencl.CommandQueue` whose commands keep order with clarray's on `device`."""
    with lock:
        return backend_of(device).lend_queue()


def to_pyopencl(array: ndarray) -> Any:
    """A `pyopencl.array.Array` on the memory of `array`, so that each sees the other's writes."""
    from .._runtime.interop import pyopencl_array

    if type(array) is not ndarray:
        raise TypeError(f"expected a clarray.ndarray, not {type(array).__name__}")
    check_writeable(array, "pyopencl could write to the array, which")
    with lock:
        if array._storage.is_lent():
            raise BufferError("pyopencl cannot share an array while other code holds its memory")
        start = array._offset * array.itemsize
        return pyopencl_array(array._storage.backend, exported(array), array, start)


def from_pyopencl(array: Any) -> ndarray:
    """An array on the memory of a `pyopencl.array.Array` that was made on `queue()`."""
    from .._runtime.interop import backend_for_import

    with lock:
        backend = backend_for_import(array)
        dtype, shape = array.dtype, tuple(map(int, array.shape))
        if not on_device(dtype):
            raise TypeError(f"clarray has no device arrays of dtype {dtype}")
        refuse_double(backend, dtype)
        if not array.size:
            return allocate(backend, dtype, shape)
        if any(distance % dtype.itemsize for distance in (array.offset, *array.strides)):
            raise ValueError("the array's offset and strides must be whole elements")
        memory = wrap(imported(backend, array.base_data))
    offset, *strides = (int(x) // dtype.itemsize for x in (array.offset, *array.strides))
    layout = strided(dtype, shape, tuple(strides))
    low, high = layout.lowest, layout.highest
    if offset + low < 0 or (offset + high + 1) * dtype.itemsize > memory.nbytes:
        raise ValueError("the array reaches outside its buffer")
    return view_of(memory, layout, offset)
