"""The cosine and sine transforms, as Fourier transforms of rearranged signals.

Types 2 and 3 follow Makhoul (1980), and need one real transform of the signal's own length.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy

from ...._algorithms.fft import tables
from ...._algorithms.fft.transform import Step, transform
from ...._array.classes import Array
from ...._array.complex_parts import complex_of, parts_of
from ...._array.convert import copy_into
from ...._array.elementwise import choose
from ...._array.make import allocate, contiguous, counting
from ...manipulation.joining import concatenate
from ...manipulation.padding import pad
from ..inputs import cut, inexact, require
from .arguments import Lengths, checked_norm, lengths_of, one_length

_ROOT_OF_TWO = math.sqrt(2)


def _quarter_turns(n: int) -> numpy.ndarray:
    return numpy.exp(-0.5j * numpy.pi * (numpy.arange(n) / n))


class _Lines:
    """Unnormalised transforms of real arrays of one shape along one axis, times `scale`."""

    def __init__(self, like: Array, axis: int, scale: float) -> None:
        self._like, self._axis, self._scale = like, axis, scale
        self._backend, self._n = like._storage.backend, like.shape[axis]
        self._complex = numpy.result_type(like.dtype, 1j)
        self._trailing = (1,) * (like.ndim - 1 - axis)

    def _cut(self, x: Array, *bounds: int | None) -> Array:
        return cut(x, self._axis, *bounds)

    def _new(self) -> Array:
        return allocate(self._backend, self._like.dtype, self._like.shape)

    def _turns(self, count: int) -> Array:
        table = tables.table(self._backend, self._complex, _quarter_turns, self._n)
        return table[(slice(count), *[None] * len(self._trailing))]

    def _positions(self, count: int) -> Array:
        return counting(self._backend, (count, *self._trailing), (1, *[0] * len(self._trailing)))

    def _half_spectrum(self, x: Array) -> Array:
        step = Step(self._axis, x.shape[self._axis], False, "backward", real_signal=True)
        return transform(x, step)

    def reversed(self, x: Array) -> Array:
        return self._cut(x, None, None, -1)

    def alternating(self, x: Array) -> Array:
        return choose(self._positions(self._n) & 1, -x, x)

    def weighted(self, x: Array, factor: float, *ends: int) -> Array:
        for end in ends:
            x = choose(self._positions(self._n) == end % self._n, x * factor, x)
        return x

    def cosine_1(self, x: Array) -> Array:
        mirrored = concatenate([x, self._cut(x, -2, 0, -1)], self._axis)
        return parts_of(self._half_spectrum(mirrored))[0] * self._scale

    def sine_1(self, x: Array) -> Array:
        zero = choose(False, self._cut(x, 1), 0)
        mirrored = concatenate([zero, x, zero, -self.reversed(x)], self._axis)
        return parts_of(self._cut(self._half_spectrum(mirrored), 1, -1))[1] * -self._scale

    def cosine_2(self, x: Array) -> Array:
        n, folded, result = self._n, self._new(), self._new()
        copy_into(self._cut(folded, (n + 1) // 2), self._cut(x, 0, None, 2))
        copy_into(self._cut(self.reversed(folded), n // 2), self._cut(x, 1, None, 2))
        spectrum = self._half_spectrum(folded)

        def part(which: int, start: int, stop: int) -> Array:
            turns = self._turns(stop)[start:]
            return parts_of(self._cut(spectrum, start, stop) * turns)[which] * (2 * self._scale)

        copy_into(self._cut(result, n // 2 + 1), part(0, 0, n // 2 + 1))
        copy_into(self._cut(self.reversed(result), (n - 1) // 2), -part(1, 1, (n + 1) // 2))
        return result

    def cosine_3(self, x: Array) -> Array:
        n, half, result = self._n, self._n // 2 + 1, self._new()
        shape = (*x.shape[: self._axis], half, *x.shape[self._axis + 1 :])
        spectrum = allocate(self._backend, self._complex, shape)
        copy_into(self._cut(spectrum, 1), self._cut(x, 1))
        real, imag = self._cut(x, 1, half), self._cut(self.reversed(x), half - 1)
        copy_into(
            self._cut(spectrum, 1, None),
            (complex_of(real, imag, self._complex) * self._turns(half)[1:]).conj(),
        )
        folded = transform(spectrum, Step(self._axis, n, True, "forward", real_result=True))
        evens, odds = self._cut(folded, (n + 1) // 2), self._cut(self.reversed(folded), n // 2)
        copy_into(self._cut(result, 0, None, 2), evens * self._scale)
        copy_into(self._cut(result, 1, None, 2), odds * self._scale)
        return result

    def cosine_4(self, x: Array) -> Array:
        n = self._n
        spectrum = transform(x * self._turns(n), Step(self._axis, 2 * n, False, "backward"))
        factor = 2 * self._scale * complex(numpy.exp(-0.25j * numpy.pi / n))
        return parts_of(self._cut(spectrum, n) * (self._turns(n) * factor))[0]


def _along_one(x: Array, axis: int, sine: bool, kind: int, power: float, orthogonal: bool) -> Array:
    """Divided by this `power` of the period."""
    n = x.shape[axis]
    period = 2 * (n + (kind == 1) * (1 if sine else -1))
    require(period)
    lines = _Lines(x, axis, period**-power)
    if sine and kind == 1:
        return lines.sine_1(x)
    # The other sine transforms are cosine transforms with one side reversed and one alternating.
    if sine:
        x = lines.alternating(x) if kind == 2 else lines.reversed(x)
    inputs, outputs = {1: ((0, -1), (0, -1)), 2: ((), (0,)), 3: ((0,), ()), 4: ((), ())}[kind]
    x = lines.weighted(x, _ROOT_OF_TWO, *inputs * orthogonal)
    x = (lines.cosine_1, lines.cosine_2, lines.cosine_3, lines.cosine_4)[kind - 1](x)
    x = lines.weighted(x, 1 / _ROOT_OF_TWO, *outputs * orthogonal)
    if sine:
        x = lines.reversed(x) if kind == 2 else lines.alternating(x)
    return x


def _transformed(
    x: Array, sine: bool, inverse: bool, kind: Any, lengths: Lengths, norm: str, orthogonalize: Any
) -> Array:
    require(kind in (1, 2, 3, 4) and type(kind) is int and orthogonalize in (None, False, True))
    if x.dtype.kind == "c":
        require(orthogonalize is None)  # which SciPy drops for complex input
        real, imag = (
            _transformed(a, sine, inverse, kind, lengths, norm, None) for a in parts_of(x)
        )
        return complex_of(real, imag, x.dtype)
    kind = 5 - kind if inverse and kind in (2, 3) else kind
    power = 0.5 if norm == "ortho" else float(inverse == (norm == "backward"))
    orthogonal = norm == "ortho" if orthogonalize is None else bool(orthogonalize)
    for axis, n in lengths.items():
        if n > x.shape[axis]:
            x = pad(x, [(0, n - size if k == axis else 0) for k, size in enumerate(x.shape)])
        x = _along_one(cut(x, axis, n), axis, sine, kind, power, orthogonal)
    return contiguous(x)


def _of_one_axis(sine: bool, inverse: bool) -> Callable[..., Array]:
    def function(
        x: Any,
        type: Any = 2,
        n: Any = None,
        axis: Any = -1,
        norm: Any = None,
        overwrite_x: bool = False,
        workers: Any = None,
        orthogonalize: Any = None,
    ) -> Array:
        x, norm = inexact(x), checked_norm(norm, workers)
        return _transformed(x, sine, inverse, type, one_length(x, n, axis), norm, orthogonalize)

    return function


def _of_axes(sine: bool, inverse: bool) -> Callable[..., Array]:
    def function(
        x: Any,
        type: Any = 2,
        s: Any = None,
        axes: Any = None,
        norm: Any = None,
        overwrite_x: bool = False,
        workers: Any = None,
        orthogonalize: Any = None,
    ) -> Array:
        x, norm = inexact(x), checked_norm(norm, workers)
        return _transformed(x, sine, inverse, type, lengths_of(x, s, axes), norm, orthogonalize)

    return function


_VARIANTS = (False, False), (False, True), (True, False), (True, True)
dct, idct, dst, idst = (_of_one_axis(*variant) for variant in _VARIANTS)
dctn, idctn, dstn, idstn = (_of_axes(*variant) for variant in _VARIANTS)
