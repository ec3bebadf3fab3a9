"""The Fourier transforms. Unlike NumPy's, they keep single precision and give C order."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...._algorithms.fft.transform import Step, transform
from ...._array.classes import Array
from ...._array.make import contiguous
from ..inputs import inexact, require
from .arguments import Lengths, checked_norm, lengths_of, one_length


class Kind(NamedTuple):
    inverse: bool
    real_signal: bool = False
    real_result: bool = False


FFT, IFFT = Kind(False), Kind(True)
RFFT, IRFFT = Kind(False, real_signal=True), Kind(True, real_result=True)
HFFT, IHFFT = Kind(False, real_result=True), Kind(True, real_signal=True)


def transformed(x: Array, kind: Kind, lengths: Lengths, norm: str = "backward") -> Array:
    """The last of the axes is the one that a real transform halves."""
    *others, last = lengths
    for axis in [*others, last] if kind.real_result else [last, *reversed(others)]:
        real_ends = (kind.real_signal, kind.real_result) if axis == last else ()
        x = transform(x, Step(axis, lengths[axis], kind.inverse, norm, *real_ends))
    return x


def _checked(x: Array, kind: Kind, lengths: Lengths, norm: str, is_length_given: bool) -> Array:
    require(not kind.real_signal or x.dtype.kind != "c")
    if kind.real_result and not is_length_given:
        last = list(lengths)[-1]
        lengths[last] = 2 * (lengths[last] - 1)
        require(lengths[last])
    return contiguous(transformed(x, kind, lengths, norm))


def _of_one_axis(kind: Kind) -> Callable[..., Array]:
    def function(
        x: Any,
        n: Any = None,
        axis: Any = -1,
        norm: Any = None,
        overwrite_x: bool = False,
        workers: Any = None,
        *,
        plan: Any = None,
    ) -> Array:
        x, norm = inexact(x), checked_norm(norm, workers, plan)
        return _checked(x, kind, one_length(x, n, axis), norm, n is not None)

    return function


def _of_axes(kind: Kind, usual_axes: Any) -> Callable[..., Array]:
    def function(
        x: Any,
        s: Any = None,
        axes: Any = usual_axes,
        norm: Any = None,
        overwrite_x: bool = False,
        workers: Any = None,
        *,
        plan: Any = None,
    ) -> Array:
        x, norm = inexact(x), checked_norm(norm, workers, plan)
        return _checked(x, kind, lengths_of(x, s, axes), norm, s is not None)

    return function


_KINDS = FFT, IFFT, RFFT, IRFFT, HFFT, IHFFT
fft, ifft, rfft, irfft, hfft, ihfft = map(_of_one_axis, _KINDS)
fft2, ifft2, rfft2, irfft2, hfft2, ihfft2 = (_of_axes(kind, (-2, -1)) for kind in _KINDS)
fftn, ifftn, rfftn, irfftn, hfftn, ihfftn = (_of_axes(kind, None) for kind in _KINDS)
