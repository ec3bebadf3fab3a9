"""Which side, and which device, an operand belongs on."""

from typing import TYPE_CHECKING, Any

import numpy

from ..._array.classes import Array, ndarray, scalar
from ..._array.convert import PYTHON_SCALARS, as_array, check_writeable
from ..._array.make import array_or_scalar, as_scalar, from_host
from ..._array.wrapping import same_sequence
from ..._meta.signals import Foreign, HostData
from ..._runtime.devices import backend_of

if TYPE_CHECKING:
    from ..._runtime.backend import Backend


def as_value(x: Any) -> Array:
    """`x` on the device, where operators and ufuncs keep it even if users get host scalars."""
    x = as_array(x)
    return x if x.ndim or isinstance(x, scalar) else as_scalar(x)


def host_value(x: Any) -> Any:
    """An argument that decides a size or an edge, and so is needed on the host."""
    return x._on_host()[()] if isinstance(x, Array) else x


def all_host_scalars(*values: Any) -> bool:
    return all(x is None or isinstance(x, (*PYTHON_SCALARS, numpy.generic)) for x in values)


def leave_host_scalars_to_numpy(*values: Any) -> None:
    """Hand over an elementwise call that has no array among its arguments."""
    if all_host_scalars(*values):
        raise HostData


def target_backend(device: Any, like: Any = None) -> "Backend":
    """The backend that `device=` and `like=` ask for. Another library's `like` goes to NumPy."""
    if like is not None and not isinstance(like, Array):
        raise Foreign
    return backend_of(like.device if device is None and like is not None else device)


def moved(array: Array, backend: "Backend") -> Array:
    return array if array._storage.backend is backend else from_host(backend, array.to_numpy())


def same_kind(result: Array, source: Array) -> Array:
    """A method of a scalar gives a scalar."""
    return array_or_scalar(result) if isinstance(source, scalar) else result


def as_target(a: Any, role: str) -> ndarray:
    """The array that a function writes to. NumPy writes to, or refuses, anything else."""
    if type(a) is not ndarray:
        raise HostData
    check_writeable(a, role)
    return a


def hollow(value: Any) -> Any:
    """For a device array, a host object of the same shape and dtype that takes no memory."""
    if isinstance(value, (list, tuple)) and any(isinstance(x, (Array, list, tuple)) for x in value):
        return same_sequence(value, map(hollow, value))
    if not isinstance(value, Array):
        return value
    zero = value.dtype.type(0)
    return zero if isinstance(value, scalar) else numpy.broadcast_to(zero, value.shape)


def viewable(a: Any) -> Array:
    """The array to take a view of. Others' memory must be viewed where it is."""
    if isinstance(a, Array):
        return a
    if not isinstance(a, (list, tuple, range, numpy.generic, *PYTHON_SCALARS)):
        raise Foreign
    return as_array(a)
