"""The functions of `numpy.fft`, with the Array API's `device=`."""

import operator
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from ..._array.classes import Array
from ..._array.convert import as_array, check_out, deliver
from ..._array.dispatch import implements
from ..._array.elementwise import choose
from ..._array.make import cast, counting, warn
from ..._meta.dtypes import FLOAT16
from ..._meta.layout import as_integers, as_shape
from ..creation import moved, target_backend
from ..joining import roll
from .transform import Step, transform


def _step(a: Array, n: Any, axis: Any, norm: Any, inverse: bool, **kind: bool) -> Step:
    """One checked transform. `inverse` is the sign of the exponent and the side of the norm."""
    axis = normalize_axis_index(axis, a.ndim)
    if n is None:
        n = 2 * (a.shape[axis] - 1) if kind.get("real_result") else a.shape[axis]
    if n < 1:
        raise ValueError(f"Invalid number of FFT data points ({n}) specified.")
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'Invalid norm value {norm}; should be "backward", "ortho" or "forward".')
    if kind.get("real_signal") and a.dtype.kind == "c":
        raise TypeError(f"a transform of real input cannot take an array of {a.dtype}")
    return Step(axis, operator.index(n), inverse, norm or "backward", **kind)


def _lengths_and_axes(a: Array, s: Any, axes: Any) -> list[tuple[Any, Any]]:
    """The `s` and `axes` of a transform over several axes, in pairs."""
    if axes is None:
        if s is not None:
            message = "`axes` should not be `None` if `s` is not `None` (Deprecated in NumPy 2.0)"
            warn(message, DeprecationWarning)
        axes = range(-(a.ndim if s is None else len(s)), 0)
    if s is None:
        return [(None, axis) for axis in axes]
    if len(s) != len(axes):
        raise ValueError("Shape and axes have different lengths.")
    if any(n is None for n in s):
        warn("Passing `None` values in `s` is deprecated in NumPy 2.0", DeprecationWarning)
    return [(a.shape[k] if n == -1 else n, k) for n, k in zip(s, axes, strict=True)]


def _complex_steps(a: Array, pairs: list[tuple[Any, Any]], norm: Any, inverse: bool) -> list[Step]:
    return [_step(a, n, axis, norm, inverse) for n, axis in pairs]


def _run(a: Array, steps: list[Step], out: Any) -> Any:
    if not steps:
        return a
    if out is not None:
        check_out(out)
    result = a
    for step in steps:
        result = transform(result, step)
    if a.dtype == FLOAT16 and steps[0].real_result and out is None:
        result = cast(result, FLOAT16)
    return deliver(result, out, "same_kind")


@implements("fft.fft")
def fft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    return _run(a, [_step(a, n, axis, norm, False)], out)


@implements("fft.ifft")
def ifft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    return _run(a, [_step(a, n, axis, norm, True)], out)


@implements("fft.rfft")
def rfft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    return _run(a, [_step(a, n, axis, norm, False, real_signal=True)], out)


@implements("fft.irfft")
def irfft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    return _run(a, [_step(a, n, axis, norm, True, real_result=True)], out)


@implements("fft.hfft")
def hfft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    return _run(a, [_step(a, n, axis, norm, False, real_result=True)], out)


@implements("fft.ihfft")
def ihfft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    return _run(a, [_step(a, n, axis, norm, True, real_signal=True)], out)


@implements("fft.fftn")
def fftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    return _run(a, _complex_steps(a, _lengths_and_axes(a, s, axes)[::-1], norm, False), out)


@implements("fft.ifftn")
def ifftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    return _run(a, _complex_steps(a, _lengths_and_axes(a, s, axes)[::-1], norm, True), out)


@implements("fft.rfftn")
def rfftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    pairs = _lengths_and_axes(a, s, axes)
    first = _step(a, *pairs[-1], norm, False, real_signal=True)
    return _run(a, [first, *_complex_steps(a, pairs[-2::-1], norm, False)], out)


@implements("fft.irfftn")
def irfftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> Any:
    a = as_array(a)
    pairs = _lengths_and_axes(a, s, axes)
    last = _step(a, *pairs[-1], norm, True, real_result=True)
    return _run(a, [*_complex_steps(a, pairs[:-1], norm, True), last], out)


@implements("fft.fft2")
def fft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None, out: Any = None) -> Any:
    return fftn(a, s, axes, norm, out)


@implements("fft.ifft2")
def ifft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None, out: Any = None) -> Any:
    return ifftn(a, s, axes, norm, out)


@implements("fft.rfft2")
def rfft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None, out: Any = None) -> Any:
    return rfftn(a, s, axes, norm, out)


@implements("fft.irfft2")
def irfft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None, out: Any = None) -> Any:
    return irfftn(a, s, axes, norm, out)


def _shifted(x: Any, axes: Any, direction: int) -> Array:
    x = as_array(x)
    axes = tuple(range(x.ndim)) if axes is None else as_integers(axes)
    return roll(x, [direction * (x.shape[axis] // 2) for axis in axes], axes)


@implements("fft.fftshift")
def fftshift(x: Any, axes: Any = None) -> Array:
    return _shifted(x, axes, 1)


@implements("fft.ifftshift")
def ifftshift(x: Any, axes: Any = None) -> Array:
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


@implements("fft.fftfreq")
def fftfreq(n: Any, d: Any = 1.0, device: Any = None, *, dtype: Any = None) -> Array:
    return _frequencies(n, d, device, dtype, one_sided=False)


@implements("fft.rfftfreq")
def rfftfreq(n: Any, d: Any = 1.0, device: Any = None, *, dtype: Any = None) -> Array:
    return _frequencies(n, d, device, dtype, one_sided=True)
