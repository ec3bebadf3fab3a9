"""From whatever a user passes to device arrays, and writing into arrays."""

from typing import TYPE_CHECKING, Any

import numpy

from .._engine.access import node_of
from .._engine.transfer import download
from .._engine.write import assign
from .._meta.dtypes import FLOAT64, DType, on_device, scalar_bytes
from .._meta.layout import Shape, dense, shape_text, strided
from .._meta.signals import Foreign, HostData
from .._meta.views import index_layout
from .._runtime.devices import backend_of, check_same_device
from .classes import Array, ndarray
from .make import (
    allocate,
    array_or_scalar,
    cast,
    constant,
    from_host,
    view_of,
    warn_if_imaginary_is_lost,
)
from .wrapping import is_foreign, is_host_array

if TYPE_CHECKING:
    from .._runtime.backend import Backend

PYTHON_SCALARS = (bool, int, float, complex)


def device_dtype(dtype: Any) -> DType:
    dtype = numpy.dtype(dtype)
    if not on_device(dtype):
        raise HostData
    return dtype


def backend_for(*values: Any) -> "Backend":
    """The backend of the device arrays among `values`; without any, the current one."""
    backend = None
    for value in values:
        if isinstance(value, Array):
            backend = backend or value._storage.backend
            check_same_device(backend, value._storage.backend)
    return backend or backend_of()


def as_array(value: Any, dtype: Any = None, backend: "Backend | None" = None) -> Array:
    """`value` on the device, not copied if it is there already. Host data goes to `backend`."""
    if dtype is not None:
        dtype = device_dtype(dtype)
    if isinstance(value, Array):
        return value if dtype is None else cast(value, dtype)
    if is_foreign(value):
        raise Foreign
    if hasattr(type(value), "__array__") and not isinstance(value, (numpy.ndarray, numpy.generic)):
        # In code that imports clarray, this gives a device array, which NumPy would refuse.
        value = value.__array__()
        if isinstance(value, Array):
            return as_array(value, dtype)
    if isinstance(value, (list, tuple)) and (inside := first_array_in(value)) is not None:
        return _stack(value, dtype, backend or inside._storage.backend)
    host = numpy.asarray(value, None if is_host_array(value) else dtype)
    if not on_device(host.dtype):
        if dtype is None:
            raise HostData
        host = host.astype(dtype)
    backend = backend or backend_of()
    array = (
        from_host(backend, host) if host.ndim else constant(backend, dense(host.dtype, ()), host)
    )
    return array if dtype is None else cast(array, dtype)


def as_arrays(*values: Any) -> list[Array]:
    """`as_array` of each, all on one device."""
    if {*map(type, values)} == {ndarray}:
        backend_for(*values)
        return list(values)
    if any(map(is_foreign, values)):
        raise Foreign
    backend = backend_for(*values)
    return [as_array(value, backend=backend) for value in values]


def first_array_in(items: list[Any] | tuple[Any, ...], depth: int = 0) -> Array | None:
    if depth > 64 or set(map(type, items)).issubset(PYTHON_SCALARS):
        return None
    for item in items:
        found = first_array_in(item, depth + 1) if isinstance(item, (list, tuple)) else item
        if isinstance(found, Array):
            return found
    return None


def _stack(items: Any, dtype: DType | None, backend: "Backend") -> ndarray:
    parts = [as_array(numpy.asarray(x) if is_foreign(x) else x, dtype, backend) for x in items]
    backend_for(*parts)
    if any(part.shape != parts[0].shape for part in parts):
        raise ValueError(
            "setting an array element with a sequence. "
            "The requested array has an inhomogeneous shape."
        )
    dtype = numpy.result_type(*{part.dtype for part in parts})
    result = allocate(backend, dtype, (len(parts), *parts[0].shape))
    for index, part in enumerate(parts):
        copy_into(view_of(result, *index_layout(result._layout, (index,))), part)
    return result


def check_writeable(array: Array, role: str = "assignment destination") -> None:
    if not array._writeable:
        raise ValueError(f"{role} is read-only")


def host_element(value: Any, dtype: DType) -> numpy.ndarray:
    """A host scalar as a 0-d array, converted as NumPy converts it on assignment."""
    element = numpy.empty((), dtype)
    element[()] = value
    return element


def copy_into(target: Array, value: Any) -> None:
    """`target[...] = value`."""
    check_writeable(target)
    backend, dtype = target._storage.backend, target._present_layout().dtype
    if type(value) is float and dtype is FLOAT64:
        assign(target, scalar_bytes(value, dtype))
        return
    if not isinstance(value, Array):
        if isinstance(value, (*PYTHON_SCALARS, numpy.generic)):
            assign(target, scalar_bytes(host_element(value, dtype), dtype))
            return
        value = as_array(numpy.asarray(value) if is_foreign(value) else value, dtype, backend)
    source = fitted(value, target._present_layout().shape)
    if source._storage.device is not target._storage.device:
        check_same_device(backend, source._storage.backend)
    if not source._is_same_view(target):
        if source._present_layout().dtype is not dtype:
            warn_if_imaginary_is_lost(source._layout.dtype, dtype)
        assign(target, node_of(source))


def fitted(value: Array, shape: Shape) -> Array:
    """`value` without spare leading axes, once it is known to broadcast to `shape`."""
    layout = value._present_layout()
    if layout.shape == shape:
        return value
    spare = layout.ndim - len(shape)
    for axis, extent in enumerate(layout.shape):
        if extent != 1 and (axis < spare or extent != shape[axis - spare]):
            raise ValueError(
                f"could not broadcast input array from shape {shape_text(layout.shape)} "
                f"into shape {shape_text(shape)}"
            )
    if spare <= 0:
        return value
    return view_of(value, strided(layout.dtype, layout.shape[spare:], layout.strides[spare:]))


def check_out(out: Any) -> None:
    """Refuse an `out=` that cannot take a result, before anything is computed."""
    if type(out) is ndarray:
        check_writeable(out, "output array")
    elif is_foreign(out):
        raise Foreign
    elif not is_host_array(out):
        raise TypeError("return arrays must be of ArrayType")
    elif not on_device(out.dtype):
        raise HostData


def deliver(result: Array, out: Any = None, casting: Any = "unsafe") -> Any:
    """A routine's new `result` as its caller gets it: in `out`, or as a scalar if it is 0-d."""
    if out is None:
        return array_or_scalar(result)
    check_out(out)
    if out.shape != result.shape:
        raise ValueError(
            f"output array has the wrong shape: {shape_text(out.shape)}, "
            f"not {shape_text(result.shape)}"
        )
    check_cast(result.dtype, out.dtype, casting)
    if type(out) is ndarray:
        copy_into(out, result)
    else:
        out[...] = download(cast(result, out.dtype))
    return out


def check_cast(source: DType, target: DType, casting: Any) -> None:
    if not numpy.can_cast(source, target, casting):
        raise TypeError(
            f"Cannot cast array data from {source!r} to {target!r} "
            f"according to the rule {casting!r}"
        )
