"""NumPy's functions with what the Array API standard, and `import clarray`, add to them.

These take the place of NumPy's own for work on the host. Under `clarray run` each does as NumPy's.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from .._meta.settings import settings
from .._runtime.devices import Device
from .wrapping import is_host_array

ON_HOST: dict[str, Callable[..., Any]] = {}

# From this length on, NumPy's quicksort and a repair of its ties beat its stable sort.
_LONG_SORT = 512
NO_VALUE: Any = numpy._NoValue  # type: ignore[attr-defined]
_MAY_BE_COMPLEX = (numpy.ndarray, numpy.complex64, numpy.complex128)


def _replaces(*names: str) -> Callable[[Any], Any]:
    def register(function: Any) -> Any:
        ON_HOST.update(dict.fromkeys(names, function))
        return function

    return register


def _conversion(convert: Callable[..., Any]) -> Callable[..., Any]:
    """With `import clarray`, converting NumPy's array gives one of ours, and so a copy."""

    def converted(source: Any, /, *args: Any, **kwargs: Any) -> Any:
        result = convert(source, *args, **kwargs)
        is_alias = result is source or numpy.may_share_memory(result, source) or not result.size
        if type(result) is not numpy.ndarray or not is_alias:
            return result
        if kwargs.get("copy") is False:
            raise ValueError("Unable to avoid copy while creating an array as requested.")
        return result.copy("K")

    return converted


def copying(convert: Callable[..., Any], source: Any) -> Callable[..., Any]:
    """The form of a conversion that suits its first argument."""
    is_copied = is_host_array(source) and not isinstance(source, numpy.memmap)
    return _conversion(convert) if is_copied and not settings.running_script else convert


@_replaces("expand_dims")
def expand_dims(a: Any, axis: Any = 0) -> Any:
    return numpy.expand_dims(a, axis)


@_replaces("clip")
def clip(
    a: Any,
    min: Any = NO_VALUE,
    max: Any = NO_VALUE,
    out: Any = None,
    *,
    a_min: Any = NO_VALUE,
    a_max: Any = NO_VALUE,
    **kwargs: Any,
) -> Any:
    return numpy.clip(a, clip_bound(min, a_min), clip_bound(max, a_max), out, **kwargs)


def clip_bound(by_standard_name: Any, by_numpy_name: Any) -> Any:
    """The bound, which has two names, or None."""
    if by_standard_name is NO_VALUE:
        return None if by_numpy_name is NO_VALUE else by_numpy_name
    if by_numpy_name is not NO_VALUE:
        raise ValueError("a bound of clip() was given twice")
    return by_standard_name


def _is_ordinary(z: Any) -> Any:
    return numpy.isfinite(z) & numpy.not_equal(z, 0)


def _needs_special_values(result: Any, args: Any, kwargs: Any) -> bool:
    if type(result) not in _MAY_BE_COMPLEX or result.dtype.kind != "c" or settings.running_script:
        return False
    return len(args) == 1 and not kwargs and not _is_ordinary(args[0]).all()


@_replaces("expm1")
def expm1(*args: Any, **kwargs: Any) -> Any:
    result = numpy.expm1(*args, **kwargs)
    if _needs_special_values(result, args, kwargs):
        return numpy.where(_is_ordinary(args[0]), result, numpy.exp(args[0]) - 1)[()]
    return result


@_replaces("tanh")
def tanh(*args: Any, **kwargs: Any) -> Any:
    result = numpy.tanh(*args, **kwargs)
    if _needs_special_values(result, args, kwargs):
        z, result = numpy.asarray(args[0]), numpy.array(result)
        numpy.copysign(result.imag, z.imag, out=result.imag, where=numpy.isinf(z.real))
        return result[()]
    return result


@_replaces("sort")
def sort(
    a: Any,
    axis: Any = -1,
    kind: Any = None,
    order: Any = None,
    *,
    stable: Any = None,
    descending: Any = None,
) -> Any:
    if not descending:
        return numpy.sort(a, axis, kind, order, stable=stable)
    a = numpy.asanyarray(a)
    places = argsort(a, axis, kind, order, stable=stable, descending=True)
    return numpy.take_along_axis(a, places, axis)


@_replaces("ndarray.sort")
def sort_in_place(a: Any, /, *args: Any, descending: Any = None, **kwargs: Any) -> None:
    if descending:
        a[...] = sort(a, *args, descending=True, **kwargs)
    else:
        a.sort(*args, **kwargs)


@_replaces("argsort", "ndarray.argsort")
def argsort(
    a: Any,
    axis: Any = -1,
    kind: Any = None,
    order: Any = None,
    *,
    stable: Any = None,
    descending: Any = None,
) -> Any:
    is_chosen = kind is not None or order is not None or stable is not None
    if not descending and (is_chosen or settings.running_script):
        return numpy.argsort(a, axis, kind, order, stable=stable)
    a = numpy.asanyarray(a)
    if axis is None or not a.ndim:
        a, axis = a.ravel(), -1 if axis is None else axis
    if descending:
        numpy.empty(0, a.dtype).argsort(-1, kind, order, stable=stable)  # for NumPy's errors
        return _descending_order(a, axis)
    if a.size < _LONG_SORT or a.itemsize < 4 or a.dtype.kind not in "iuf":
        return a.argsort(axis, "stable")
    return _stable_order(a, normalize_axis_index(axis, a.ndim))


def _stable_order(a: Any, axis: int) -> Any:
    order = a.argsort(axis)
    rows = order.swapaxes(axis, -1)
    values = numpy.sort(a, axis).swapaxes(axis, -1)
    starts_run = (values[..., 1:] != values[..., :-1]) & (values[..., :-1] == values[..., :-1])
    if not starts_run.all():
        # Number the runs of equal values, and sort the positions within each.
        runs = starts_run.cumsum(-1) * rows.shape[-1]
        rows[..., 1:] += runs
        rows.sort(-1)
        rows[..., 1:] -= runs
    return order


def _descending_order(a: Any, axis: int) -> Any:
    """Stable, with NaN last as in ascending order."""
    if a.dtype.kind in "biu":
        return (~a).argsort(axis, "stable")
    return (-a).argsort(axis, "stable")


def _frequencies(function: Any, n: Any, d: Any = 1.0, device: Any = None, dtype: Any = None) -> Any:
    values = function(n, d, None if isinstance(device, Device) else device)
    return values if dtype is None else values.astype(dtype)


ON_HOST["fft.fftfreq"] = functools.partial(_frequencies, numpy.fft.fftfreq)
ON_HOST["fft.rfftfreq"] = functools.partial(_frequencies, numpy.fft.rfftfreq)


def _complex(values: Any) -> Any:
    """Eigenvalues and vectors are complex even if all are real, as from NumPy 2.5 on."""
    if settings.running_script:
        return values
    return values.astype(numpy.promote_types(values.dtype, numpy.complex64), copy=False)


@_replaces("linalg.eig")
def eig(a: Any) -> Any:
    result: Any = numpy.linalg.eig(a)
    return result._make(map(_complex, result))


@_replaces("linalg.eigvals")
def eigvals(a: Any) -> Any:
    return _complex(numpy.linalg.eigvals(a))


@_replaces("ndarray.to_device")
def to_device(a: Any, /, *, stream: Any = None) -> Any:
    """The caller copies the result to its new home, if that is another."""
    return a.to_device("cpu", stream=stream)
