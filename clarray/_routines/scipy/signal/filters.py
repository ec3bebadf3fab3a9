"""Digital filters along one axis, of any number of channels."""

import operator
from typing import Any

import numpy
import scipy.signal
from numpy.lib.array_utils import normalize_axis_index

from ...._algorithms.correlation import correlated
from ...._algorithms.recursion import MOST_STATES, as_lines, best_chunk_length, filter_lines
from ...._array.classes import Array
from ...._array.convert import as_array, copy_into
from ...._array.make import allocate, cast, constant, contiguous, from_host, stored
from ...._array.precision import held
from ...._array.reshaping import broadcast, reshaped
from ...._meta.dtypes import DType
from ...._meta.layout import dense
from ...manipulation.shapes import moveaxis
from ..inputs import cut, on_host, require
from .chunking import chunks_for

# Fewer whole lines than this leave a device idle, if they are long enough to matter.
_FEW_LINES, _LONG_LINE = 16, 2**16


class _Filter:
    """States have their own axis first, and then the signal's axes but the filtered one."""

    def __init__(self, sections: numpy.ndarray, is_cascade: bool) -> None:
        require(numpy.isfinite(sections).all())
        self._sections, self._is_cascade = sections, is_cascade
        self.dtype, self.states = sections.dtype, len(sections) * (sections.shape[2] - 1)

    def run(
        self, x: Array, axis: int, initial: Array | None, backwards: bool = False
    ) -> tuple[Array, Array]:
        """The filtered signal, and the final states."""
        backend, shape = x._storage.backend, (self.states, *x.shape[:axis], *x.shape[axis + 1 :])
        if initial is None:
            initial = constant(backend, dense(self.dtype, shape), 0)
        source, initial = as_lines(cast(x, self.dtype), axis), broadcast(initial, shape)
        result = allocate(backend, self.dtype, x.shape)
        step = -1 if backwards else 1
        source, target = source[:, ::step], as_lines(result, axis)[:, ::step]
        initial = reshaped(cast(initial, self.dtype), (self.states, *source.shape[::2]))
        return result, reshaped(self._apply(source, target, initial), shape)

    def _apply(self, source: Array, target: Array, initial: Array) -> Array:
        require(self.states <= MOST_STATES)
        backend, (outer, length, inner) = source._storage.backend, source.shape
        shortest = best_chunk_length(backend, outer * inner, length)
        chunks = chunks_for(self._sections, shortest, length)
        require(chunks or shortest == length or outer * inner >= _FEW_LINES or length < _LONG_LINE)
        require((chunks.length if chunks else length) <= backend.longest_walk)
        return filter_lines(self._sections, self._is_cascade, source, target, initial, chunks)


class _Convolution(_Filter):
    """A filter without a denominator. All lines are convolved as one, with zeros between them."""

    def _apply(self, source: Array, target: Array, initial: Array) -> Array:
        backend, (outer, length, inner) = source._storage.backend, source.shape
        spaced = allocate(backend, self.dtype, (outer, inner, length + self.states))
        copy_into(spaced[..., :length], source.mT)
        copy_into(spaced[..., length:], 0)
        taps = from_host(backend, self._sections[0, 0, ::-1].copy())
        flat = correlated(
            reshaped(spaced, (spaced.size,)), taps, spaced.size, self.states, self.dtype
        )
        full = reshaped(flat, spaced.shape)
        full[..., : self.states] += moveaxis(initial, 0, -1)
        copy_into(target, full[..., :length].mT)
        return contiguous(moveaxis(full[..., length:], -1, 0))


def _dtype_of(x: Array, *others: Any) -> DType:
    dtype = numpy.result_type(x.dtype, *(other.dtype for other in others if other is not None))
    require(dtype.char in "fdFD" and x.size)
    return held(x._storage.backend, dtype)


def _of_polynomials(b: numpy.ndarray, a: numpy.ndarray, dtype: DType) -> _Filter:
    require(b.ndim == a.ndim == 1 and b.size and a.size and max(b.size, a.size) > 1 and a[0])
    sections = numpy.zeros((1, 2, max(b.size, a.size)), dtype)
    sections[0, 0, : b.size], sections[0, 1, : a.size] = b, a
    sections /= sections[0, 1, 0]
    return (_Convolution if a.size == 1 else _Filter)(sections, False)


def _of_sections(sos: numpy.ndarray, dtype: DType) -> _Filter:
    require(sos.ndim == 2 and sos.shape[1] == 6 and sos.size and (sos[:, 3] == 1).all())
    return _Filter(sos.astype(dtype).reshape(-1, 2, 3), True)


def _beside(x: Array, value: Any) -> Array | None:
    return None if value is None else as_array(value, backend=x._storage.backend)


def lfilter(b: Any, a: Any, x: Any, axis: Any = -1, zi: Any = None) -> Any:
    x, (b, a) = as_array(x), numpy.atleast_1d(on_host(b), on_host(a))
    axis, zi = normalize_axis_index(axis, x.ndim), _beside(x, zi)
    line_filter = _of_polynomials(b, a, _dtype_of(x, b, a, zi))
    if zi is None:
        return line_filter.run(x, axis, None)[0]
    require(zi.ndim == x.ndim and zi.shape[axis] == line_filter.states)
    y, final = line_filter.run(x, axis, moveaxis(zi, axis, 0))
    return y, contiguous(moveaxis(final, 0, axis))


def sosfilt(sos: Any, x: Any, axis: Any = -1, zi: Any = None) -> Any:
    x, sos = as_array(x), numpy.atleast_2d(on_host(sos))
    axis, zi = normalize_axis_index(axis, x.ndim), _beside(x, zi)
    cascade = _of_sections(sos, _dtype_of(x, sos, zi))
    if zi is None:
        return cascade.run(x, axis, None)[0]
    require(zi.shape == (len(sos), *x.shape[:axis], 2, *x.shape[axis + 1 :]))
    pairs = moveaxis(zi, axis + 1, 1)
    y, final = cascade.run(x, axis, reshaped(pairs, (cascade.states, *pairs.shape[2:])))
    return y, contiguous(moveaxis(reshaped(final, pairs.shape), 1, axis + 1))


def _margins(x: Array, axis: int, padtype: Any, count: int) -> tuple[Array, Array]:
    """Both run away from the signal."""
    first, last = cut(x, axis, 1), cut(x, axis, -1, None)
    before, after = cut(x, axis, 1, count + 1), cut(cut(x, axis, -2, None, -1), axis, count)
    if padtype == "constant":
        return broadcast(first, before.shape), broadcast(last, after.shape)
    return (before, after) if padtype == "even" else (2 * first - before, 2 * last - after)


def _there_and_back(
    line_filter: _Filter, steady: numpy.ndarray, x: Array, axis: int, padtype: Any, padlen: int
) -> Array:
    """The margins are filtered apart, which spares a padded copy of the signal."""
    count = 0 if padtype is None else operator.index(padlen)
    require(padtype in ("odd", "even", "constant", None) and 0 <= count < x.shape[axis])
    x, backend = stored(x), x._storage.backend
    unit = as_array(steady.reshape(-1, *[1] * (x.ndim - 1)), backend=backend)

    def settled_at(signal: Array, position: int) -> Array:
        return unit * moveaxis(signal, axis, 0)[position, ...]

    if not count:
        y, _ = line_filter.run(x, axis, settled_at(x, 0))
        return line_filter.run(y, axis, settled_at(y, -1), backwards=True)[0]
    before, after = _margins(x, axis, padtype, count)
    _, states = line_filter.run(before, axis, settled_at(before, -1), backwards=True)
    y, states = line_filter.run(x, axis, states)
    after, _ = line_filter.run(after, axis, states)
    _, states = line_filter.run(after, axis, settled_at(after, -1), backwards=True)
    return line_filter.run(y, axis, states, backwards=True)[0]


def sosfiltfilt(
    sos: Any, x: Any, axis: Any = -1, padtype: Any = "odd", padlen: Any = None
) -> Array:
    x, sos = as_array(x), numpy.atleast_2d(on_host(sos))
    steady = scipy.signal.sosfilt_zi(sos)
    cascade = _of_sections(sos, _dtype_of(x, sos, steady))
    if padlen is None:
        first_order_sections = int((sos[:, [2, 5]] == 0).sum(0).min())
        padlen = 3 * (cascade.states + 1 - first_order_sections)
    return _there_and_back(cascade, steady, x, normalize_axis_index(axis, x.ndim), padtype, padlen)


def filtfilt(
    b: Any,
    a: Any,
    x: Any,
    axis: Any = -1,
    padtype: Any = "odd",
    padlen: Any = None,
    method: Any = "pad",
    irlen: Any = None,
) -> Array:
    require(method == "pad" and irlen is None)
    x, (b, a) = as_array(x), numpy.atleast_1d(on_host(b), on_host(a))
    steady = scipy.signal.lfilter_zi(b, a)
    line_filter = _of_polynomials(b, a, _dtype_of(x, b, a, steady))
    padlen = 3 * (line_filter.states + 1) if padlen is None else padlen
    axis = normalize_axis_index(axis, x.ndim)
    return _there_and_back(line_filter, steady, x, axis, padtype, padlen)
