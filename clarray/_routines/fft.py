"""The functions of `numpy.fft`, with the Array API's `device=`."""

import operator
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from .._algorithms.fft.transform import Step, transform
from .._array.classes import Array
from .._array.convert import as_array, check_out, deliver
from .._array.elementwise import choose
from .._array.make import cast, counting
from .._meta.dtypes import FLOAT16
from .._meta.layout import as_integers, as_shape
from .._runtime.profiling import warn
from .common.operands import moved, target_backend
from .manipulation.rearranging import roll

__all__ = [
    "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifft2", "ifftn", "ifftshift",
    "ihfft", "irfft", "irfft2", "irfftn", "rfft", "rfft2", "rfftfreq", "rfftn",
]  # fmt: skip


def _step(
    a: Array, n: Any, axis: Any, norm: Any, inverse: bool, real_signal: bool, real_result: bool
) -> Step:
    """One checked transform. `inverse` is the sign of the exponent and the side of the norm."""
    axis = normalize_axis_index(axis, a.ndim)
    if n is None:
        n = 2 * (a.shape[axis] - 1) if real_result else a.shape[axis]
    if n < 1:
        raise ValueError(f"Invalid number of FFT data points ({n}) specified.")
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'Invalid norm value {norm}; should be "backward", "ortho" or "forward".')
    if real_signal and a.dtype.kind == "c":
        raise TypeError(f"a transform of real input cannot take an array of {a.dtype}")
    return Step(axis, operator.index(n), inverse, norm or "backward", real_signal, real_result)


def _lengths_and_axes(a: Array, s: Any, axes: Any) -> list[tuple[Any, Any]]:
    """The `s` and `axes` of a transform over several axes, in pairs."""
    if axes is None:
        if s is not None:
            message = "`axes` should not be `None` if `s` is not `None` (Deprecated in NumPy 2.0)"
            warn(message, DeprecationWarning)
        axes = range(-(a.ndim if s is None else len(s)), 0)
    if s is None:
        return [(a.shape[normalize_axis_index(axis, a.ndim)], axis) for axis in axes]
    if len(s) != len(axes):
        raise ValueError("Shape and axes have different lengths.")
    if any(n is None for n in s):
        warn("Passing `None` values in `s` is deprecated in NumPy 2.0", DeprecationWarning)
    return [(a.shape[k] if n == -1 else n, k) for n, k in zip(s, axes, strict=True)]


def _run(
    a: Array,
    pairs: list[tuple[Any, Any]],
    norm: Any,
    out: Any,
    *,
    inverse: bool = False,
    real_signal: bool = False,
    real_result: bool = False,
) -> Any:
    """The transforms in turn. Only the first can take a real signal, and the last give one."""
    if not pairs:
        if real_signal or real_result:
            raise IndexError("a real transform needs at least one axis")
        return a
    if out is not None:
        check_out(out)
    result, last = a, len(pairs) - 1
    for k, (n, axis) in enumerate(pairs):
        real_ends = real_signal and k == 0, real_result and k == last
        result = transform(result, _step(result, n, axis, norm, inverse, *real_ends))
    if a.dtype == FLOAT16 and real_result and not last and out is None:
        result = cast(result, FLOAT16)
    return deliver(result, out, "same_kind")


def fft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> Any:
    return _run(as_array(a), [(n, axis)], norm, out)


def ifft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> Any:
    return _run(as_array(a), [(n, axis)], norm, out, inverse=True)


def rfft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> Any:
    return _run(as_array(a), [(n, axis)], norm, out, real_signal=True)


def irfft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> Any:
    return _run(as_array(a), [(n, axis)], norm, out, inverse=True, real_result=True)


def hfft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> Any:
    return _run(as_array(a), [(n, axis)], norm, out, real_result=True)


def ihfft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> Any:
    return _run(as_array(a), [(n, axis)], norm, out, inverse=True, real_signal=True)


def fftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    return _run(a, _lengths_and_axes(a, s, axes)[::-1], norm, out)


def ifftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    return _run(a, _lengths_and_axes(a, s, axes)[::-1], norm, out, inverse=True)


def rfftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    return _run(a, _lengths_and_axes(a, s, axes)[::-1], norm, out, real_signal=True)


def irfftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    pairs = _lengths_and_axes(a, s, axes)
    if s is None:  # each axis gets the default of its own kind of transform
        pairs = [(None, axis) for _, axis in pairs]
    return _run(a, pairs, norm, out, inverse=True, real_result=True)


def fft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None, out: Any = None) -> Any:
    return fftn(a, s, axes, norm, out)


def ifft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None, out: Any = None) -> Any:
    return ifftn(a, s, axes, norm, out)


def rfft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None, out: Any = None) -> Any:
    return rfftn(a, s, axes, norm, out)


def irfft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None, out: Any = None) -> Any:
    return irfftn(a, s, axes, norm, out)


def _shifted(x: Any, axes: Any, direction: int) -> Array:
    x = as_array(x)
    axes = tuple(range(x.ndim)) if axes is None else as_integers(axes)
    return roll(x, [direction * (x.shape[axis] // 2) for axis in axes], axes)


def fftshift(x: Any, axes: Any = None) -> Any:
    return _shifted(x, axes, 1)


def ifftshift(x: Any, axes: Any = None) -> Any:
    return _shifted(x, axes, -1)


def _frequencies(n: Any, d: Any, device: Any, dtype: Any, one_sided: bool) -> Array:
    if not isinstance(n, (int, numpy.integer, Array)):
        raise ValueError("n should be an integer")
    n = operator.index(n)
    spacing = 1.0 / (n * d)
    backend = target_backend(device, d if isinstance(d, Array) else None)
    if isinstance(spacing, Array):
        spacing = moved(spacing, backend)
    index: Array = counting(backend, (max(0, n // 2 + 1),) if one_sided else as_shape(n), (1,))
    if not one_sided:
        index = choose(index < (n + 1) // 2, index, index - n)
    if dtype is not None and numpy.dtype(dtype).kind != "f":
        raise ValueError(f"dtype must be a real floating-point type, not {numpy.dtype(dtype)}")
    return as_array(index * spacing, dtype)


def fftfreq(n: Any, d: Any = 1.0, device: Any = None, *, dtype: Any = None) -> Any:
    return _frequencies(n, d, device, dtype, one_sided=False)


def rfftfreq(n: Any, d: Any = 1.0, device: Any = None, *, dtype: Any = None) -> Any:
    return _frequencies(n, d, device, dtype, one_sided=True)
