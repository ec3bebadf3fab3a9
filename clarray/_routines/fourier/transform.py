"""The discrete Fourier transform along one axis, of any length."""

import math
from functools import partial
from typing import NamedTuple

import numpy

from ..._array.classes import Array
from ..._array.convert import NoDevicePath
from ..._array.host_choice import host_is_free, on_host
from ..._array.make import allocate, cast, constant, copy_of
from ..._meta.dtypes import real_dtype
from ..._meta.layout import Layout, Shape, collapse, dense, fortran_order
from ..._meta.settings import settings
from . import passes, tables
from .factors import convolution_length, is_smooth
from .passes import Batch, End, Option

# Up to this many elements, the generic kernel takes about as long as its launch.
_GENERIC_ELEMENTS = 2**18
# Kernels count positions and lines in 32 bits.
_MAX_LENGTH = 2**29
_MAX_ELEMENTS = 2**32 - 2**8


class Step(NamedTuple):
    """A transform along `axis`, whose input is cut or padded to `length`."""

    axis: int
    length: int
    inverse: bool
    norm: str
    real_signal: bool = False  # the result is the first half of the spectrum
    real_result: bool = False  # the input is the first half of a spectrum

    @property
    def scale(self) -> float:
        if self.norm == "ortho":
            return 1 / math.sqrt(self.length)
        return 1 / self.length if self.inverse == (self.norm == "backward") else 1

    @property
    def name(self) -> str:
        """Of the function of `numpy.fft` that takes this step."""
        if self.real_signal:
            return "ihfft" if self.inverse else "rfft"
        if self.real_result:
            return "irfft" if self.inverse else "hfft"
        return "ifft" if self.inverse else "fft"

    @property
    def result_length(self) -> int:
        return self.length // 2 + 1 if self.real_signal else self.length

    def result_shape(self, shape: Shape) -> Shape:
        return (*shape[: self.axis], self.result_length, *shape[self.axis + 1 :])


def transform(a: Array, step: Step) -> Array:
    backend = a._storage.backend
    dtype = numpy.result_type(a.dtype, 1j)
    order = _result_order(a._layout)
    result_dtype = real_dtype(dtype) if step.real_result else dtype
    if not a.size:
        return constant(backend, dense(result_dtype, step.result_shape(a.shape), order), 0)
    source = cast(a, dtype if a.dtype.kind == "c" else real_dtype(dtype))
    result = allocate(backend, result_dtype, step.result_shape(a.shape), order)
    if host_is_free(backend):
        on_host(f"fft.{step.name}", partial(_with_numpy, step), source, out=result)
    else:
        _with_kernels(step, source, result, order)
    return result


def _with_numpy(step: Step, source: numpy.ndarray, out: numpy.ndarray) -> None:
    result = getattr(numpy.fft, step.name)(source, step.length, step.axis, step.norm, out)
    if result is not out:  # NumPy 2.4's hfft ignores it
        out[...] = result


def _with_kernels(step: Step, source: Array, result: Array, order: Shape) -> None:
    backend, dtype = source._storage.backend, numpy.result_type(source.dtype, 1j)
    if not _grouped(source._layout, result._layout, order, step.axis):
        source = copy_of(source)
    grouped = _grouped(source._layout, result._layout, order, step.axis)
    assert grouped, "a copy is dense, and has the result's order"
    outer, inner, source_strides, target_strides = grouped

    n = step.length
    length = n if is_smooth(n) else convolution_length(n)
    elements = outer * length * inner
    if n > _MAX_LENGTH or elements > _MAX_ELEMENTS:
        raise NoDevicePath
    is_large = settings.tier == "fused" if settings.tier else elements > _GENERIC_ELEMENTS
    specialised = is_large and backend.gpu_schedules and length > 1
    batch = Batch(dtype, outer, length, inner, n, specialised)

    reads = Option.NONE if source.dtype.kind == "c" else Option.REAL_SOURCE
    writes = Option.HERMITIAN_TARGET if step.real_signal else Option.NONE
    available = min(source.shape[step.axis], n // 2 + 1 if step.real_result else n)
    if step.real_result:
        reads, writes = reads | Option.HERMITIAN_SOURCE, Option.REAL_TARGET
    reading = End(source_strides, available, reads, step.inverse)
    writing = End(target_strides, step.result_length, writes, step.inverse)
    run = passes.run if length == n else _run_as_convolution
    run(batch, source, reading, result, writing, step.scale)


def _run_as_convolution(
    batch: Batch, source: Array, reading: End, target: Array, writing: End, scale: float
) -> None:
    """Bluestein's algorithm: conj(chirp) * convolve(conj(chirp) * source, chirp)."""
    backend = source._storage.backend
    chirp = tables.table(backend, batch.dtype, tables.chirp, batch.period)
    spectrum = tables.table(backend, batch.dtype, tables.chirp_spectrum, batch.period)
    product, plain = batch.scratch(backend), batch.scratch_end()
    reading = reading._replace(options=reading.options | Option.WEIGHTED_SOURCE)
    # The transform back is a forward one between two conjugations.
    filtered = plain._replace(options=Option.WEIGHTED_TARGET, conjugated=True)
    writing = writing._replace(
        options=writing.options | Option.WEIGHTED_TARGET, conjugated=not writing.conjugated
    )
    passes.run(batch, source, reading, product, filtered, before=chirp, after=spectrum)
    passes.run(batch, product, plain, target, writing, scale, after=chirp)


def _result_order(source: Layout) -> Shape:
    if source.c_contiguous:
        return tuple(range(source.ndim))
    return fortran_order(source.ndim) if source.f_contiguous else source.axis_order()


Strides = tuple[int, int, int]


def _grouped(
    source: Layout, target: Layout, order: Shape, axis: int
) -> tuple[int, int, Strides, Strides] | None:
    """The extents outside and inside `axis` and both arrays' strides, if each side is one axis."""
    place, both = order.index(axis), (source.strides, target.strides)
    outer, outer_steps = collapse(source.shape, both, order[:place])
    inner, inner_steps = collapse(source.shape, both, order[place + 1 :])
    if len(outer) > 1 or len(inner) > 1:
        return None
    first, second = (
        (outer_steps[0][k] if outer else 0, both[k][axis], inner_steps[0][k] if inner else 0)
        for k in (0, 1)
    )
    return math.prod(outer), math.prod(inner), first, second
