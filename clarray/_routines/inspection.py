"""The Array API's questions about the namespace and its dtypes."""

from types import GenericAlias
from typing import Any

import numpy

from .._array.classes import Array
from .._array.stand_ins import Extension, pickled_as
from .._meta.dtypes import SINGLE_OF, DType
from .._meta.settings import settings
from .._runtime.devices import Device, current_device, devices, find_device

_MAX_DIMENSIONS = 64


class _Info:
    """What `__array_namespace_info__()` returns."""

    def __reduce__(self) -> tuple[Any, ...]:
        return __array_namespace_info__, ()

    def capabilities(self) -> dict[str, Any]:
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": _MAX_DIMENSIONS,
        }

    def default_device(self) -> Device:
        return current_device()

    def devices(self) -> tuple[Device, ...]:
        return devices()

    def default_dtypes(self, *, device: Any = None) -> dict[str, numpy.dtype]:
        found: Any = numpy.__array_namespace_info__().default_dtypes()
        lacking = _lacking(device)
        return {kind: lacking.get(dtype, dtype) for kind, dtype in found.items()}

    def dtypes(self, *, device: Any = None, kind: Any = None) -> dict[str, numpy.dtype]:
        found: Any = numpy.__array_namespace_info__().dtypes(kind=kind)
        lacking = _lacking(device)
        return {name: dtype for name, dtype in found.items() if dtype not in lacking}


def _lacking(device: Any) -> dict[DType, DType]:
    """The dtypes that the device lacks, each with the one that takes its place."""
    home = current_device() if device is None else find_device(device)
    return SINGLE_OF if settings.narrows_float64 and not home._open().has_float64 else {}


def __array_namespace_info__() -> _Info:
    """The capabilities, devices and dtypes of this namespace, as the Array API defines them."""
    return _Info()


__array_namespace_info__.__module__ = "clarray"


def _dtype_of(value: Any) -> Any:
    return value.dtype if isinstance(value, (Array, numpy.ndarray)) else value


class iinfo(numpy.iinfo, metaclass=Extension):
    """As `numpy.iinfo`, of a dtype or an array."""

    def __init__(self, int_type: Any) -> None:
        super().__init__(_dtype_of(int_type))


class finfo:
    """As `numpy.finfo`, of a dtype or an array.

    The Array API wants fields of type `float`. With host scalars they are NumPy's scalars.
    """

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __init__(self, dtype: Any) -> None:
        self._limits = numpy.finfo(_dtype_of(dtype))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(self._limits, name)
        is_narrow = isinstance(value, (numpy.float16, numpy.float32))
        return float(value) if is_narrow and not settings.host_scalars else value

    def __eq__(self, other: object) -> bool:
        return self._limits is getattr(other, "_limits", other)

    def __hash__(self) -> int:
        return hash(self._limits)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled_as(self._limits) if settings.running_script else (finfo, (self.dtype,))

    def __repr__(self) -> str:
        return repr(self._limits)

    def __str__(self) -> str:
        return str(self._limits)
