"""The device array and the device scalar."""

import math
import numbers
import operator
from collections.abc import Iterator
from types import GenericAlias
from typing import Any

import numpy

from .._engine.graph import View
from .._engine.transfer import download
from .._meta.dtypes import DType
from .._meta.layout import Shape, as_integers
from .._meta.views import reshape_layout, resolve_shape
from .._runtime.devices import Device
from .attached import Attached
from .flags import Flags
from .host_buffer import BytesLike
from .host_classes import ArrayType


class Array(View, Attached):
    """What arrays and scalars have in common."""

    __slots__ = ("__weakref__",)

    _base: "ndarray | None"
    # Above NumPy's array, so that Dask computes on mixed chunks here, and below its subclasses.
    __array_priority__ = 1.0

    @property
    def shape(self) -> Shape:
        return self._layout.shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        layout = reshape_layout(self._layout, resolve_shape(self.size, as_integers(shape)))
        if layout is None or isinstance(self, scalar):
            raise AttributeError(
                "Incompatible shape for in-place modification. "
                "Use `.reshape()` to make a copy with the desired shape."
            )
        self._layout = layout

    @property
    def dtype(self) -> DType:
        return self._layout.dtype

    @property
    def ndim(self) -> int:
        return self._layout.ndim

    @property
    def size(self) -> int:
        return self._layout.size

    @property
    def itemsize(self) -> int:
        return self._layout.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self._layout.nbytes

    @property
    def strides(self) -> Shape:
        return tuple([stride * self.itemsize for stride in self._layout.strides])

    @property
    def base(self) -> "ndarray | None":
        return self._base

    @property
    def flags(self) -> Flags:
        return Flags(self)

    @property
    def device(self) -> Device:
        return self._storage.backend.device

    def to_numpy(self) -> numpy.ndarray:
        """A writable copy on the host."""
        return download(self)

    def tolist(self) -> Any:
        return download(self).tolist()

    def _on_host(self) -> Any:
        """The NumPy object that this one stands for."""
        return download(self)

    def _only_element(self) -> Any:
        """Like `_on_host`, for conversions that NumPy refuses by the shape alone."""
        if self.size == 1:
            return self._on_host()
        return numpy.broadcast_to(numpy.zeros((), self.dtype), self.shape)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> numpy.ndarray:
        if copy is False:
            raise ValueError("a device array cannot become a NumPy array without a copy")
        host = download(self)
        if dtype is not None:
            host = host.astype(dtype, copy=False)
        # A write to this copy would never reach the device, so it must fail.
        host.flags.writeable = bool(copy)
        return host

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


class ndarray(Array, BytesLike, metaclass=ArrayType):
    """An array in the memory of an OpenCL device, with the behaviour of `numpy.ndarray`."""

    __slots__ = ()
    __module__ = "clarray"
    __hash__ = None  # type: ignore[assignment]
    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __len__(self) -> int:
        if not self._layout.ndim:
            raise TypeError("len() of unsized object")
        return self._layout.shape[0]

    def __iter__(self) -> Iterator[Any]:
        if not self._layout.ndim:
            raise TypeError("iteration over a 0-d array")
        return (self[index] for index in range(len(self)))

    def __contains__(self, value: Any) -> bool:
        equal: Any = self == value
        return bool(equal.any())


class scalar(Array):
    """A single value on the device, where NumPy would return a scalar."""

    __slots__ = ()
    __module__ = "clarray"
    # Python would otherwise iterate through __getitem__.
    __iter__ = None

    def _on_host(self) -> Any:
        return download(self)[()]

    def __hash__(self) -> int:
        return hash(self._on_host())


class real_scalar(scalar):
    __slots__ = ()
    __module__ = "clarray"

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
    __module__ = "clarray"
    denominator = 1

    @property
    def numerator(self) -> int:
        return int(self)

    def bit_count(self) -> int:
        return int(self).bit_count()


class complex_scalar(scalar):
    __slots__ = ()
    __module__ = "clarray"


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
# `clarray` does not export these classes, so tell pickle the way from there. Dask pickles them.
for _kind in SCALAR_CLASSES.values():
    _kind.__qualname__ = f"_array.classes.{_kind.__name__}"
