"""Making arrays, views and scalars out of the engine's parts."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy

from .._engine.access import node_of, table_of
from .._engine.defer import defer
from .._engine.graph import iota, new_leaf, nodes_below
from .._engine.record import force
from .._engine.rules.rolls import wrapped
from .._engine.storage import Storage, device_storage, device_view
from .._engine.transfer import download, upload
from .._meta.dtypes import INT64, DType, scalar_bytes
from .._meta.layout import Layout, Shape, dense, dense_like, strided
from .._meta.operations import copy_as, gather_of
from .._meta.settings import settings
from .._meta.views import rearrange_layout
from .._runtime.devices import check_same_device, lock
from .._runtime.profiling import warn
from .classes import SCALAR_CLASSES, Array, ndarray, scalar
from .precision import held
from .wrapping import same_sequence

if TYPE_CHECKING:
    from .._runtime.backend import Backend

_TINY_BUFFER = 256


def wrap(storage: Storage, kind: Any = ndarray) -> Any:
    """The array that owns `storage`."""
    return device_view(kind, storage, storage.present_node().layout, 0, None, True)


def view_of(array: Array, layout: Layout, shift: int = 0, writeable: bool = True) -> ndarray:
    """A view with `layout`, starting `shift` elements after `array` does."""
    if type(array) is not ndarray:  # a scalar
        array = copy_of(array)
    owner = array if array._base is None else array._base
    writeable = writeable and (array._may_write if array._host is None else array._writeable)
    view: ndarray = device_view(
        ndarray, array._storage, layout, array._offset + shift, owner, writeable
    )
    return view


def rearranged(array: Array, rearrange: Callable[[Any], Any], writeable: bool = True) -> ndarray:
    """The view that the NumPy function `rearrange` would make. It sees a shape and no data."""
    return view_of(array, *rearrange_layout(array._layout, rearrange), writeable)


def allocate(backend: "Backend", dtype: DType, shape: Shape, order: Shape | None = None) -> ndarray:
    """An uninitialised array."""
    if not backend.has_float64:
        dtype = held(backend, dtype)
    with lock:
        return wrap(device_storage(backend, new_leaf(backend, dense(dtype, shape, order))))


def from_host(backend: "Backend", host: numpy.ndarray) -> ndarray:
    if not backend.has_float64:
        host = host.astype(held(backend, host.dtype), copy=False)
    return wrap(upload(backend, host))


def snapshot(array: Array) -> Array:
    """A copy on the device of an array that stays on the host. A write to it would be lost."""
    twin = from_host(array._storage.backend, numpy.asarray(array._host_view()))
    twin._writeable = False
    return twin if type(array) is ndarray else array_or_scalar(twin)


def snapshot_if_lent(array: Array) -> Array:
    """For kernels that NumPy cannot stand in for."""
    return snapshot(array) if array._storage.is_lent() else array


def constant(backend: "Backend", layout: Layout, value: Any) -> ndarray:
    """A pending array of one host value."""
    if not backend.has_float64:
        layout = strided(held(backend, layout.dtype), layout.shape, layout.strides)
    return defer(
        backend, copy_as(layout.dtype), (scalar_bytes(value, layout.dtype),), layout, ndarray
    )


def counting(backend: "Backend", shape: Shape, strides: Shape, start: int = 0) -> ndarray:
    """The pending int64 array whose element at an index is `start + dot(index, strides)`."""
    source = iota(strided(INT64, shape, strides), start)
    return defer(backend, copy_as(INT64), (source,), dense(INT64, shape), ndarray)


def gathered(source: Array, offsets: Array) -> ndarray:
    """The pending array of the elements that lie `offsets` elements after `source`'s first.

    Nothing checks the offsets: each must be one that `source`'s strides can reach.
    """
    check_same_device(source._storage.backend, offsets._storage.backend)
    layout = dense_like(offsets._layout, source.dtype)
    args = (table_of(source), node_of(offsets))
    return defer(source._storage.backend, gather_of(source.dtype), args, layout, ndarray)


def rolled(array: Array, axis: int, shift: int) -> ndarray:
    """The pending roll by 0 < `shift` < the extent of `axis`."""
    layout = dense_like(array._layout, array.dtype)
    return defer(array._storage.backend, *wrapped(array, axis, shift), layout, ndarray)


def copy_of(array: Array, dtype: DType | None = None, order: str = "K") -> ndarray:
    """A pending copy, cast to `dtype`."""
    if dtype is None:
        dtype = array._layout.dtype
    else:
        dtype = held(array._storage.backend, dtype)
        warn_if_imaginary_is_lost(array._layout.dtype, dtype)
    layout = dense_like(array._layout, dtype, order)
    return defer(array._storage.backend, copy_as(dtype), (node_of(array),), layout, ndarray)


def laid_out(array: Array, layout: Layout) -> Array:
    """`array` itself if it has the strides of the dense `layout`, else such a pending copy."""
    if array._layout.strides == layout.strides:
        return array
    return defer(array._storage.backend, copy_as(layout.dtype), (node_of(array),), layout, ndarray)


def cast(array: Array, dtype: DType) -> Array:
    own = array._present_layout().dtype
    if own is dtype or own == dtype or own == held(array._storage.backend, dtype):
        return array
    return copy_of(array, dtype)


def contiguous(array: Array, dtype: DType | None = None) -> Array:
    """`array` itself if it is in C order and has `dtype`, else such a copy."""
    if array._layout.c_contiguous:
        return array if dtype is None else cast(array, dtype)
    return copy_of(array, dtype, "C")


def stored(array: Array) -> Array:
    """`array`, no longer pending: for a value that several kernels are about to read."""
    force(array._storage)
    return array


def as_scalar(array: Array) -> scalar:
    """A snapshot of a 0-d array. It keeps no large buffer alive."""
    backend, dtype = array._storage.backend, array._layout.dtype
    kind = SCALAR_CLASSES[dtype.kind]
    result = defer(backend, copy_as(dtype), (node_of(array),), dense(dtype, ()), kind)
    if any(
        n.layout.size > 1 or _is_large(n.buffer)
        for n in nodes_below(result._storage.present_node())
    ):
        force(result._storage)
    return result


def _is_large(buffer: Any) -> bool:
    return buffer is not None and buffer.nbytes > _TINY_BUFFER


def array_or_scalar(result: Array) -> Array:
    """A new result as NumPy returns it: a scalar if it is 0-d."""
    if result._present_layout().ndim or isinstance(result, scalar):
        return result
    node = result._storage.present_node()
    if not node.args and node.layout is result._layout and result._base is None:
        return wrap(result._storage, SCALAR_CLASSES[result.dtype.kind])
    return as_scalar(result)


def for_user(result: Any) -> Any:
    """The one place that decides which kind of scalar a user gets."""
    if not settings.host_scalars:
        return result
    if isinstance(result, scalar):
        return result._on_host() if result._storage.is_on_host else download(result)[()]
    if isinstance(result, (tuple, list)) and any(isinstance(item, scalar) for item in result):
        return same_sequence(result, map(for_user, result))
    return result


def warn_if_imaginary_is_lost(source: DType, target: DType) -> None:
    if source.kind == "c" and target.kind not in "cb":
        message = "Casting complex values to real discards the imaginary part"
        warn(message, numpy.exceptions.ComplexWarning)
