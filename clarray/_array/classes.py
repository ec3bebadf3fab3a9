"""The array and its scalars, with every member that they have.

A member does at once what the host can do at NumPy's speed, and gives the rest to a `Routine`.
"""

import math
import numbers
import operator
import sys
from collections.abc import Iterator
from types import GenericAlias
from typing import Any

import numpy

from .._engine.storage import View, device_view, host_storage, host_view
from .._meta.dtypes import DEVICE_DTYPES, DType
from .._meta.layout import Layout, Shape, strided
from .._meta.primitives import extent_of, rank_of
from .._meta.settings import settings
from .._meta.views import index_layout
from .._runtime.devices import Device
from . import costs
from .buffer_slot import completed
from .calls import Routine, host_is_open, host_operand
from .exports import array_interface, buffer_of, dask_token, lent_for_life
from .flags import Flags
from .flat import flatiter
from .functions import routine, scalar_method
from .host_classes import ArrayType
from .placement import reads_in_place
from .protocols import (
    API_VERSIONS,
    PICKLE_FORMAT,
    _unpickle,
    dispatched,
    is_other_duck_array,
    wraps_arrays,
)
from .resizing import resize_in_place
from .ufunc import UFUNCS, of_library
from .wrapping import (
    PLAIN,
    adopted_from,
    is_foreign,
    lend,
    new_array,
    new_scalar,
    new_view,
    set_classes,
)

Axes = int | tuple[int, ...] | None

_HostArray = numpy.ndarray
_INTEGERS = frozenset([dtype.type for dtype in DEVICE_DTYPES if dtype.kind in "iu"])
_DLPACK_CPU = (1, 0)

# Called whenever code asks an array for its class.
class_watchers: list[Any] = []

_COPY = costs.COPY
_METHODS: dict[str, Routine] = {}
_OPERATORS: dict[str, Routine] = {}
# A view with more elements than its memory is mostly reshaped by a copy, which is work.
_RESHAPE_WINDOWS = Routine("ndarray.reshape", _HostArray.reshape, _COPY)
# NumPy multiplies a square out.
_SQUARE = Routine("ndarray.__pow__", operator.pow, costs.CHEAP)
_GET_VIEW = Routine("ndarray.__getitem__", operator.getitem, costs.VIEW)
_GET_ELEMENT = Routine("ndarray.__getitem__", operator.getitem, costs.ELEMENT)
_GET_SELECTION = Routine("ndarray.__getitem__", operator.getitem, costs.SELECTION)
_SET_VIEW = Routine("ndarray.__setitem__", operator.setitem, costs.ASSIGNMENT)
_SET_PART = Routine(
    "ndarray.__assign__", lambda a, value: a.__setitem__(..., value), costs.PART_ASSIGNMENT
)
_SET_SELECTION = Routine("ndarray.__setitem__", operator.setitem, costs.SCATTER)


def _operator(name: str) -> Routine:
    found = _OPERATORS.get(name)
    if found is None:
        python = divmod if name == "divmod" else getattr(operator, f"__{name}__")
        found = _OPERATORS[name] = Routine(f"ndarray.__{name}__", python, costs.of_operator(name))
    return found


def _binary(name: str, array: View, other: Any, is_reflected: bool) -> Any:
    if not (isinstance(other, View) or type(other) in PLAIN) and wraps_arrays(other):
        return NotImplemented
    if is_reflected:
        return _operator(name).binary(other, array, array._storage.device)
    return _operator(name).binary(array, other, array._storage.device)


def _method(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if type(args[0]) is not ndarray:
        found = scalar_method(f"ndarray.{name}")
    elif (found := _METHODS.get(name)) is None:  # type: ignore[assignment]
        found = _METHODS[name] = routine(f"ndarray.{name}")
    return found.call(args, kwargs)


def _function(name: str, array: View) -> Any:
    found = routine(name)
    return found.call((array,), {})


def _dispatched_ufunc(original: Any, method: str, inputs: Any, kwargs: dict[str, Any]) -> Any:
    for x in inputs + kwargs["out"] if "out" in kwargs else inputs:
        is_known = isinstance(x, View) or type(x) in PLAIN or not is_foreign(x)
        if not is_known and hasattr(x, "__array_ufunc__") and is_other_duck_array(type(x)):
            return NotImplemented
    function = UFUNCS.get(original) or of_library(original)
    if method == "__call__":
        return function.apply(inputs, kwargs)
    return function.method(method).call(inputs, kwargs)


def _is_at_hand(array: View) -> bool:
    """Whether NumPy can take a view of this array, and nothing else needs to be asked."""
    return type(array._host) is _HostArray and array._storage.is_on_host and host_is_open()


def _length(array: View) -> int:
    host = array._host
    if host is not None and rank_of(host):
        return extent_of(host, 0)
    if host is not None or not array._present_layout().ndim:
        raise TypeError("len() of unsized object")
    return array._known_layout.shape[0]


def _is_basic(key: Any) -> bool:
    """Whether the key holds only integers, slices, None and Ellipsis."""
    if type(key) is not tuple:
        return _is_basic_item(key)
    for item in key:  # noqa: SIM110  (a generator would cost more than the indexing)
        if not _is_basic_item(item):
            return False
    return True


def _is_basic_item(item: Any) -> bool:
    kind = type(item)
    return kind is int or kind is slice or item is None or item is Ellipsis or kind in _INTEGERS


def _with_host_integers(key: Any) -> Any:
    if type(key) is tuple:
        return tuple([_with_host_integers(item) for item in key])
    return operator.index(key) if type(key) is integer_scalar else key


def _picks_element(key: Any, ndim: int) -> bool:
    """For a basic key."""
    if type(key) is not tuple:
        key = (key,)
    for item in key:
        if type(item) is slice or item is None or item is Ellipsis:
            return False
    return len(key) == ndim


def _is_small_index(array: View, key: Any) -> bool:
    """Whether the key is one array, and NumPy can be asked at once."""
    if not (isinstance(key, View) and _is_at_hand(array)):
        return False
    index = key
    is_small = array._size + index._size < _SET_SELECTION._cost.limit
    return is_small and host_operand(index, array._storage.device) is not None


def _item(array: View, key: Any) -> Any:
    """`array[key]`, where NumPy cannot simply be asked."""
    if _is_small_index(array, key):
        return adopted_from(array._host[host_operand(key, array._storage.device)], array)
    if not _is_basic(key):
        key = _with_host_integers(key)
        if not _is_basic(key):
            return _GET_SELECTION.call((array, key), {})
    if _picks_element(key, array._present_layout().ndim):
        return _GET_ELEMENT.call((array, key), {})
    if array._storage.is_on_host or type(array) is not ndarray:
        return _GET_VIEW.call((array, key), {})
    return _view_on_device(array, key)


def _view_on_device(array: View, key: Any) -> Any:
    """For a basic key."""
    layout, shift = index_layout(array._present_layout(), key if type(key) is tuple else (key,))
    return _view_with(array, layout, shift)


def _transposed(array: View) -> Any:
    if array._storage.is_on_host or type(array) is not ndarray:
        return _function("transpose", array)
    layout = array._present_layout()
    return _view_with(array, strided(layout.dtype, layout.shape[::-1], layout.strides[::-1]), 0)


def _view_with(array: View, layout: Layout, shift: int) -> Any:
    base = array if array._base is None else array._base
    writeable = array._may_write if array._host is None else array._writeable
    return device_view(ndarray, array._storage, layout, array._start + shift, base, writeable)


def _assign(array: View, key: Any, value: Any) -> None:
    """`array[key] = value`, where NumPy cannot simply be asked."""
    if not _is_basic(key):
        key = _with_host_integers(key)
    if not _is_basic(key):
        _SET_SELECTION.call((array, key, value), {})
    elif _is_assigned_on_device(array, key, value):
        part = _view_on_device(array, key)
        # `a[i:] += b` ends by assigning the part to itself.
        if not (isinstance(value, View) and part._may_write and part._is_same_view(value)):
            _SET_PART.in_place(part, value)
    else:
        _SET_VIEW.call((array, key, value), {})


def _is_assigned_on_device(array: View, key: Any, value: Any) -> bool:
    """Whether a basic key can be applied on the device, and the value be assigned to that view."""
    if array._storage.is_on_host or type(array) is not ndarray:
        return False
    is_plain = isinstance(value, View) or type(value) is float or type(value) is int
    return is_plain and not _picks_element(key, array._present_layout().ndim)


class Array(View):
    """What arrays and scalars have in common."""

    __slots__ = ()

    # Above NumPy's array, so that Dask computes on mixed chunks here, and below its subclasses.
    __array_priority__ = 1.0

    # Attributes

    @property
    def shape(self) -> Shape:
        return (self._present_layout() if self._host is None else self._host).shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        try:
            reshaped = self.reshape(shape, copy=False)
        except ValueError:
            self.reshape(shape)  # raises if the size is wrong
            reshaped = None
        if reshaped is None or type(self) is not ndarray:
            raise AttributeError(
                "Incompatible shape for in-place modification. "
                "Use `.reshape()` to make a copy with the desired shape."
            )
        self._become(reshaped)

    @property
    def dtype(self) -> DType:
        return (self._present_layout() if self._host is None else self._host).dtype

    @dtype.setter
    def dtype(self, dtype: Any) -> None:
        reinterpreted = self.view(dtype) if numpy.dtype(dtype) in DEVICE_DTYPES else None
        if reinterpreted is None or reinterpreted._storage is not self._storage:
            raise AttributeError(f"this array's dtype cannot be changed in place to {dtype}")
        self._become(reinterpreted)

    @property
    def ndim(self) -> int:
        if type(self._host) is _HostArray:
            return rank_of(self._host)
        return 0 if self._host is not None else self._present_layout().ndim

    @property
    def size(self) -> int:
        return self._present_layout().size if self._host is None else self._size

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @property
    def strides(self) -> Shape:
        if self._host is not None:
            return self._host.strides
        return tuple([stride * self.itemsize for stride in self._present_layout().strides])

    @property
    def base(self) -> "ndarray | None":
        return self._base

    @property
    def flags(self) -> Flags:
        return Flags(self)

    @property
    def device(self) -> Device:
        return self._storage.device

    @property
    def T(self) -> Any:
        return new_view(self, self._host.T) if _is_at_hand(self) else _transposed(self)

    @property
    def mT(self) -> Any:
        return _function("matrix_transpose", self)

    @property
    def real(self) -> Any:
        return _function("real", self)

    @real.setter
    def real(self, value: Any) -> None:
        self.real[...] = value

    @property
    def imag(self) -> Any:
        return _function("imag", self)

    @imag.setter
    def imag(self, value: Any) -> None:
        if self.dtype.kind != "c":
            raise TypeError("array does not have imaginary part to set")
        self.imag[...] = value

    @property
    def flat(self) -> flatiter:
        return flatiter(self if type(self) is ndarray else self[...])

    @flat.setter
    def flat(self, value: Any) -> None:
        self.flat[...] = value

    @property
    def data(self) -> memoryview:
        return memoryview(lend(self))

    @property
    def ctypes(self) -> Any:
        return lent_for_life(self).ctypes

    # Values on the host

    def _on_host(self) -> Any:
        """The NumPy object that this one stands for, to be read at once and not kept."""
        storage = self._storage
        if not storage.is_on_host:
            if reads_in_place(self):
                return self._as_numpy_has_it(self.to_numpy())
            storage.bring_to_host()
        return self._host_view() if self._host is None else self._host

    def _only_element(self) -> Any:
        """Like `_on_host`, for conversions that NumPy refuses by the shape alone."""
        if self.size == 1:
            return self._on_host()
        return numpy.broadcast_to(numpy.zeros((), self.dtype), self.shape)

    def to_numpy(self) -> numpy.ndarray:
        """A writable copy on the host."""
        if self._storage.is_on_host or sys.is_finalizing():  # when nothing can be imported
            self._storage.bring_to_host()
            return numpy.array(self._host_view(), order="K")
        from .._engine.transfer import download

        try:
            return download(self)
        except MemoryError:
            if settings.forces_device:
                raise
        self._storage.bring_to_host()
        return self.to_numpy()

    def get(self, stream: Any = None, order: Any = "C", out: Any = None) -> numpy.ndarray:
        """CuPy's name for a copy on the host: a new NumPy array in this order, or else `out`."""
        if stream is not None:
            raise ValueError("clarray has no streams: call get() without one")
        if out is None:
            order = ("F" if self.flags.fnc else "C") if order == "A" else order
            return numpy.asarray(self.to_numpy(), order=order)
        if (out.shape, out.dtype) != (self.shape, self.dtype):
            raise ValueError(f"out must have the shape {self.shape} and the dtype {self.dtype}")
        out[...] = self.to_numpy()
        return out

    def tolist(self) -> Any:
        return self._on_host().tolist()

    def item(self, *args: Any) -> Any:
        return self._host.item(*args) if _is_at_hand(self) else _method("item", (self, *args), {})

    def tobytes(self, order: str | None = "C") -> bytes:
        if order == "A":
            order = "F" if self.flags.fnc else "C"
        return self._on_host().tobytes(order)

    def tofile(self, fid: Any, /, sep: str = "", format: str = "%s") -> None:
        self._on_host().tofile(fid, sep, format)

    def dump(self, file: Any) -> None:
        self._on_host().dump(file)

    def dumps(self) -> bytes:
        return self._on_host().dumps()

    def __bool__(self) -> bool:
        return bool(self._only_element())

    def __int__(self) -> int:
        return int(self._only_element())

    def __float__(self) -> float:
        return float(self._only_element())

    def __complex__(self) -> complex:
        return complex(self._only_element())

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError("only integer scalar arrays can be converted to a scalar index")
        return operator.index(self._on_host())

    def __repr__(self) -> str:
        return repr(self._on_host())

    def __str__(self) -> str:
        return str(self._on_host())

    def __format__(self, specification: str) -> str:
        return format(self._on_host(), specification)

    # Indexing

    def __getitem__(self, key: Any) -> Any:
        if _is_at_hand(self) and _is_basic(key):
            item = self._host[key]
            if type(item) is _HostArray:
                return new_view(self, item)
            return item if settings.host_scalars else new_scalar(item, self._storage.device)
        return _item(self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        storage = self._storage
        given = host_operand(value, storage.device)
        if (
            given is not None
            and _is_at_hand(self)
            and (_is_basic(key) or _is_small_index(self, key))
        ):
            storage.writers += 1
            try:
                if storage.is_host_only:
                    self._host[
                        host_operand(key, storage.device) if isinstance(key, View) else key
                    ] = given
                    return
            finally:
                storage.writers -= 1
        _assign(self, key, value)

    def __delitem__(self, key: Any) -> None:
        raise ValueError("cannot delete array elements")

    # Operators

    def __neg__(self) -> Any:
        return _operator("neg").unary(self)

    def __pos__(self) -> Any:
        return _operator("pos").unary(self)

    def __abs__(self) -> Any:
        return _operator("abs").unary(self)

    def __invert__(self) -> Any:
        return _operator("invert").unary(self)

    def __eq__(self, other: Any) -> Any:
        return _binary("eq", self, other, False)

    def __ne__(self, other: Any) -> Any:
        return _binary("ne", self, other, False)

    def __lt__(self, other: Any) -> Any:
        return _binary("lt", self, other, False)

    def __le__(self, other: Any) -> Any:
        return _binary("le", self, other, False)

    def __gt__(self, other: Any) -> Any:
        return _binary("gt", self, other, False)

    def __ge__(self, other: Any) -> Any:
        return _binary("ge", self, other, False)

    def __add__(self, other: Any) -> Any:
        return _binary("add", self, other, False)

    def __radd__(self, other: Any) -> Any:
        return _binary("add", self, other, True)

    def __sub__(self, other: Any) -> Any:
        return _binary("sub", self, other, False)

    def __rsub__(self, other: Any) -> Any:
        return _binary("sub", self, other, True)

    def __mul__(self, other: Any) -> Any:
        return _binary("mul", self, other, False)

    def __rmul__(self, other: Any) -> Any:
        return _binary("mul", self, other, True)

    def __truediv__(self, other: Any) -> Any:
        return _binary("truediv", self, other, False)

    def __rtruediv__(self, other: Any) -> Any:
        return _binary("truediv", self, other, True)

    def __floordiv__(self, other: Any) -> Any:
        return _binary("floordiv", self, other, False)

    def __rfloordiv__(self, other: Any) -> Any:
        return _binary("floordiv", self, other, True)

    def __mod__(self, other: Any) -> Any:
        return _binary("mod", self, other, False)

    def __rmod__(self, other: Any) -> Any:
        return _binary("mod", self, other, True)

    def __divmod__(self, other: Any) -> Any:
        return _binary("divmod", self, other, False)

    def __rdivmod__(self, other: Any) -> Any:
        return _binary("divmod", self, other, True)

    def __pow__(self, other: Any) -> Any:
        if type(other) is int and other == 2:
            return _SQUARE.binary(self, other, self._storage.device)
        return _binary("pow", self, other, False)

    def __rpow__(self, other: Any) -> Any:
        return _binary("pow", self, other, True)

    def __matmul__(self, other: Any) -> Any:
        return _binary("matmul", self, other, False)

    def __rmatmul__(self, other: Any) -> Any:
        return _binary("matmul", self, other, True)

    def __and__(self, other: Any) -> Any:
        return _binary("and", self, other, False)

    def __rand__(self, other: Any) -> Any:
        return _binary("and", self, other, True)

    def __or__(self, other: Any) -> Any:
        return _binary("or", self, other, False)

    def __ror__(self, other: Any) -> Any:
        return _binary("or", self, other, True)

    def __xor__(self, other: Any) -> Any:
        return _binary("xor", self, other, False)

    def __rxor__(self, other: Any) -> Any:
        return _binary("xor", self, other, True)

    def __lshift__(self, other: Any) -> Any:
        return _binary("lshift", self, other, False)

    def __rlshift__(self, other: Any) -> Any:
        return _binary("lshift", self, other, True)

    def __rshift__(self, other: Any) -> Any:
        return _binary("rshift", self, other, False)

    def __rrshift__(self, other: Any) -> Any:
        return _binary("rshift", self, other, True)

    # Views and copies

    def reshape(self, /, *shape: Any, **options: Any) -> Any:
        if self._size > _COPY.limit and self.nbytes > self._storage.byte_count():
            return _RESHAPE_WINDOWS(self, *shape, **options)
        if _is_at_hand(self) and not (options or self._storage.is_wanted_on_device):
            return adopted_from(self._host.reshape(*shape), self)
        return _method("reshape", (self, *shape), options)

    def ravel(self, order: str | None = "C") -> Any:
        if _is_at_hand(self) and not self._storage.is_wanted_on_device:
            return adopted_from(self._host.ravel(order), self)
        return _method("ravel", (self, order), {})

    def transpose(self, /, *axes: Any) -> Any:
        if _is_at_hand(self):
            return new_view(self, self._host.transpose(*axes))
        return _method("transpose", (self, *axes), {})

    def view(self, /, *args: Any, **options: Any) -> Any:
        return _method("view", (self, *args), options)

    def copy(self, order: str | None = "C") -> Any:
        if _is_at_hand(self) and self._size < _COPY.limit:
            host = self._host.copy() if order == "C" else self._host.copy(order)
            return new_array(host, self._storage.device)
        return _method("copy", (self, order), {})

    def to_device(self, device: Any, /, *, stream: Any = None) -> Any:
        if device is None:
            raise ValueError("Device not understood: None")
        is_home = device is self._storage.device or (settings.running_script and device == "cpu")
        if is_home and stream is None:
            return self
        return _method("to_device", (self,), {"device": device, "stream": stream})

    def astype(self, dtype: Any, *args: Any, **options: Any) -> Any:
        return _method("astype", (self, dtype, *args), options)

    def flatten(self, order: str | None = "C") -> Any:
        return _method("flatten", (self, order), {})

    def swapaxes(self, axis1: int, axis2: int, /) -> Any:
        if _is_at_hand(self):
            return new_view(self, self._host.swapaxes(axis1, axis2))
        return _method("swapaxes", (self, axis1, axis2), {})

    def squeeze(self, axis: Axes = None) -> Any:
        if _is_at_hand(self):
            return adopted_from(self._host.squeeze(axis), self)
        return _method("squeeze", (self, axis), {})

    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
        if _is_at_hand(self):
            return new_view(self, self._host.diagonal(offset, axis1, axis2))
        return _method("diagonal", (self, offset, axis1, axis2), {})

    def getfield(self, dtype: Any, offset: int = 0) -> Any:
        return _method("getfield", (self, dtype, offset), {})

    def byteswap(self, inplace: bool = False) -> Any:
        return _method("byteswap", (self, inplace), {})

    def repeat(self, repeats: Any, /, axis: int | None = None) -> Any:
        return _method("repeat", (self, repeats, axis), {})

    def conj(self, out: Any = None, /) -> Any:
        return self.conjugate(out)

    def conjugate(self, out: Any = None, /) -> Any:
        if out is None and self.dtype.kind != "c":
            return self
        conjugate = UFUNCS[numpy.conjugate]
        return conjugate(self) if out is None else conjugate(self, out)

    # Changes in place

    def fill(self, value: Any) -> None:
        _method("fill", (self, value), {})

    def put(self, indices: Any, values: Any, /, mode: str = "raise") -> None:
        _method("put", (self, indices, values, mode), {})

    def setfield(self, val: Any, /, dtype: Any, offset: int = 0) -> None:
        _method("setfield", (self, val, dtype, offset), {})

    def sort(self, axis: int = -1, *args: Any, **options: Any) -> None:
        _method("sort", (self, axis, *args), options)

    def partition(self, kth: Any, /, axis: int = -1, *args: Any, **options: Any) -> None:
        _method("partition", (self, kth, axis, *args), options)

    def resize(self, /, *new_shape: Any, refcheck: bool = True) -> None:
        resize_in_place(self, new_shape, refcheck)

    def setflags(self, write: Any = None, align: Any = None, uic: Any = None) -> None:
        if uic or (align is not None and not align):
            raise ValueError("only the WRITEABLE flag of this array can be changed")
        if write is not None:
            self.flags.writeable = write

    # Reductions

    def sum(self, axis: Axes = None, *args: Any, **options: Any) -> Any:
        return _method("sum", (self, axis, *args), options)

    def prod(self, axis: Axes = None, *args: Any, **options: Any) -> Any:
        return _method("prod", (self, axis, *args), options)

    def mean(self, axis: Axes = None, *args: Any, **options: Any) -> Any:
        return _method("mean", (self, axis, *args), options)

    def var(self, axis: Axes = None, *args: Any, **options: Any) -> Any:
        return _method("var", (self, axis, *args), options)

    def std(self, axis: Axes = None, *args: Any, **options: Any) -> Any:
        return _method("std", (self, axis, *args), options)

    def max(self, axis: Axes = None, *args: Any, **options: Any) -> Any:
        return _method("max", (self, axis, *args), options)

    def min(self, axis: Axes = None, *args: Any, **options: Any) -> Any:
        return _method("min", (self, axis, *args), options)

    def any(self, axis: Axes = None, *args: Any, **options: Any) -> Any:
        return _method("any", (self, axis, *args), options)

    def all(self, axis: Axes = None, *args: Any, **options: Any) -> Any:
        return _method("all", (self, axis, *args), options)

    def argmax(self, axis: int | None = None, *args: Any, **options: Any) -> Any:
        return _method("argmax", (self, axis, *args), options)

    def argmin(self, axis: int | None = None, *args: Any, **options: Any) -> Any:
        return _method("argmin", (self, axis, *args), options)

    def cumsum(self, axis: int | None = None, *args: Any, **options: Any) -> Any:
        return _method("cumsum", (self, axis, *args), options)

    def cumprod(self, axis: int | None = None, *args: Any, **options: Any) -> Any:
        return _method("cumprod", (self, axis, *args), options)

    def trace(self, offset: int = 0, *args: Any, **options: Any) -> Any:
        return _method("trace", (self, offset, *args), options)

    # Other computations

    def dot(self, other: Any, /, *args: Any, **options: Any) -> Any:
        return _method("dot", (self, other, *args), options)

    def clip(self, min: Any = None, max: Any = None, *args: Any, **options: Any) -> Any:
        return _method("clip", (self, min, max, *args), options)

    def round(self, decimals: int = 0, *args: Any, **options: Any) -> Any:
        return _method("round", (self, decimals, *args), options)

    def take(self, indices: Any, /, axis: int | None = None, *args: Any, **options: Any) -> Any:
        return _method("take", (self, indices, axis, *args), options)

    def choose(self, *choices: Any, **options: Any) -> Any:
        return _method("choose", (self, *choices), options)

    def compress(self, condition: Any, axis: int | None = None, *args: Any, **options: Any) -> Any:
        return _method("compress", (self, condition, axis, *args), options)

    def nonzero(self) -> Any:
        return _method("nonzero", (self,), {})

    def argsort(self, axis: int | None = -1, *args: Any, **options: Any) -> Any:
        return _method("argsort", (self, axis, *args), options)

    def argpartition(self, kth: Any, /, axis: int | None = -1, *args: Any, **options: Any) -> Any:
        return _method("argpartition", (self, kth, axis, *args), options)

    def searchsorted(self, v: Any, /, *args: Any, **options: Any) -> Any:
        return _method("searchsorted", (self, v, *args), options)

    # Other libraries

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> numpy.ndarray:
        if copy:
            return numpy.asarray(self.to_numpy(), dtype)
        return numpy.asarray(lend(self), dtype, copy=copy if type(self) is ndarray else None)

    def __array_ufunc__(self, original: Any, method: str, /, *inputs: Any, **kwargs: Any) -> Any:
        return _dispatched_ufunc(original, method, inputs, kwargs)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return dispatched(self, function, types, args, kwargs)

    def __array_namespace__(self, /, *, api_version: str | None = None) -> Any:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ValueError(f'Version "{api_version}" of the Array API Standard is not supported.')
        return sys.modules["clarray"]

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if stream is not None:
            raise ValueError("the stream argument of __dlpack__ must be None")
        if dl_device is not None and tuple(dl_device) != _DLPACK_CPU:
            raise BufferError("an array can be exported only to the host")
        if self._storage.is_shared and copy is False:
            raise BufferError("memory that pyopencl shares can be exported only as a copy")
        # Neither that nor a scalar can be lent. NumPy marks the copies that it makes itself.
        copy = True if self._storage.is_shared or type(self) is not ndarray else copy
        host = numpy.asarray(self._on_host() if copy else lend(self))
        return host.__dlpack__(max_version=max_version, copy=copy)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        return _DLPACK_CPU

    def __dask_tokenize__(self) -> tuple[Any, ...]:
        return dask_token(self)

    @property
    def _typ(self) -> str:
        """pandas takes a mask only from its own types, which it knows by this attribute.

        This kind is its wrapper around a NumPy array, which it opens with `to_numpy()`.
        """
        if settings.running_script or self.ndim != 1 or self.dtype.kind != "b":
            raise AttributeError("_typ")
        return "npy_extension"

    def __copy__(self) -> Any:
        return self.copy("K")

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy("K")

    def __reduce__(self) -> Any:
        if settings.running_script:  # whose files must open without clarray
            return self._on_host().__reduce__()
        return _unpickle, (PICKLE_FORMAT, self._as_numpy_has_it(self.to_numpy()))


class ndarray(Array):
    """An array that lives where its work is, with the behaviour of `numpy.ndarray`."""

    __slots__ = ()
    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Under `clarray run`, `isinstance(x, numpy.ndarray)` holds, for libraries too."""
        for watch in class_watchers:
            watch()
        return _HostArray if settings.running_script else type(self)

    def __len__(self) -> int:
        return _length(self)

    def __iter__(self) -> Iterator[Any]:
        if not self.ndim:
            raise TypeError("iteration over a 0-d array")
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    def __buffer__(self, flags: int, /) -> memoryview:
        return buffer_of(self, flags)

    def __release_buffer__(self, view: memoryview, /) -> None:
        """Its presence tells consumers to hold the buffer for as long as they use it."""

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return array_interface(self)

    # Scalars have no in-place operators, so `+=` rebinds them.

    def __iadd__(self, other: Any) -> Any:
        return _operator("iadd").in_place(self, other)

    def __isub__(self, other: Any) -> Any:
        return _operator("isub").in_place(self, other)

    def __imul__(self, other: Any) -> Any:
        return _operator("imul").in_place(self, other)

    def __itruediv__(self, other: Any) -> Any:
        return _operator("itruediv").in_place(self, other)

    def __ifloordiv__(self, other: Any) -> Any:
        return _operator("ifloordiv").in_place(self, other)

    def __imod__(self, other: Any) -> Any:
        return _operator("imod").in_place(self, other)

    def __ipow__(self, other: Any) -> Any:
        return _operator("ipow").in_place(self, other)

    def __imatmul__(self, other: Any) -> Any:
        return _operator("imatmul").call((self, other), {})

    def __iand__(self, other: Any) -> Any:
        return _operator("iand").in_place(self, other)

    def __ior__(self, other: Any) -> Any:
        return _operator("ior").in_place(self, other)

    def __ixor__(self, other: Any) -> Any:
        return _operator("ixor").in_place(self, other)

    def __ilshift__(self, other: Any) -> Any:
        return _operator("ilshift").in_place(self, other)

    def __irshift__(self, other: Any) -> Any:
        return _operator("irshift").in_place(self, other)


globals()["ndarray"] = completed(ndarray, ArrayType)


class scalar(Array):
    """A single value, where NumPy would return a scalar. It may still be on the device."""

    __slots__ = ()
    # Python would otherwise iterate through __getitem__.
    __iter__ = None

    def _as_numpy_has_it(self, host: numpy.ndarray) -> Any:
        return host[()]

    def __hash__(self) -> int:
        return hash(self._on_host())

    def __setitem__(self, key: Any, value: Any) -> None:
        changed = self[...]
        changed[key] = value
        if changed._storage.is_on_host:
            host = changed._on_host()[()]
            changed = host_view(type(self), host_storage(self.device, host), host, None)
        self._become(changed)


class real_scalar(scalar):
    __slots__ = ()

    def __round__(self, ndigits: int | None = None) -> Any:
        return round(self._on_host()) if ndigits is None else self.round(ndigits)

    def __trunc__(self) -> int:
        return math.trunc(self.item())

    def __floor__(self) -> int:
        return math.floor(self.item())

    def __ceil__(self) -> int:
        return math.ceil(self.item())

    def is_integer(self) -> bool:
        return bool(self._on_host().is_integer())

    def as_integer_ratio(self) -> tuple[int, int]:
        numerator, denominator = self.item().as_integer_ratio()
        return numerator, denominator


class integer_scalar(real_scalar):
    __slots__ = ()
    denominator = 1

    @property
    def numerator(self) -> int:
        return int(self)

    def bit_count(self) -> int:
        return int(self).bit_count()

    # A sequence times an integer is the sequence repeated.

    def __mul__(self, other: Any) -> Any:
        is_sequence = isinstance(other, (list, tuple, str, bytes))
        return NotImplemented if is_sequence else _binary("mul", self, other, False)

    def __rmul__(self, other: Any) -> Any:
        is_sequence = isinstance(other, (list, tuple, str, bytes))
        return NotImplemented if is_sequence else _binary("mul", self, other, True)


class complex_scalar(scalar):
    __slots__ = ()


numbers.Real.register(real_scalar)
numbers.Integral.register(integer_scalar)
numbers.Complex.register(complex_scalar)

SCALAR_CLASSES: dict[str, type[scalar]] = {
    "b": scalar,
    "i": integer_scalar,
    "u": integer_scalar,
    "f": real_scalar,
    "c": complex_scalar,
}
_NUMBERS = map(numpy.dtype, "?bBhHiIlLqQefdFD")
set_classes(ndarray, {dtype.type: SCALAR_CLASSES[dtype.kind] for dtype in _NUMBERS})
# Dask pickles these classes. Those of the first release are found under `_array.classes`.
for _kind in SCALAR_CLASSES.values():
    _kind.__module__, _kind.__qualname__ = "clarray", f"_{_kind.__name__}"
for _name, _member in vars(Array).items():
    if callable(_member) and _name[0] != "_":
        _member.__module__, _member.__qualname__ = "clarray", f"ndarray.{_name}"
