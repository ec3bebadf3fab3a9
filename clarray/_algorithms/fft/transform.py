"""The discrete Fourier transform along one axis, of any length."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy

from ..._array.classes import Array
from ..._array.make import allocate, cast, constant, copy_of
from ..._meta.dtypes import DType, real_dtype
from ..._meta.layout import Layout, Shape, collapse, dense, fortran_order
from ..._meta.settings import settings
from ..._meta.signals import NoDevicePath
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
    def result_length(self) -> int:
        return self.length // 2 + 1 if self.real_signal else self.length


def transform(a: Array, step: Step) -> Array:
    backend = a._storage.backend
    source_dtype, result_dtype, shape, order = _types_and_order(a._layout, step)
    if not a.size:
        return constant(backend, dense(result_dtype, shape, order), 0)
    source, result = cast(a, source_dtype), allocate(backend, result_dtype, shape, order)

    tier = settings.tier if backend.gpu_schedules else "generic"
    plan = _plan(source._layout, result._layout, order, step, tier)
    if plan is None:
        source = copy_of(source)
        plan = _plan(source._layout, result._layout, order, step, tier)
        assert plan, "a copy is dense, and has the result's order"
    batch, reading, writing = plan
    run = passes.run if batch.length == step.length else _run_as_convolution
    run(batch, source, reading, result, writing, step.scale)
    return result


@lru_cache(maxsize=256)
def _types_and_order(source: Layout, step: Step) -> tuple[DType, DType, Shape, Shape]:
    """The dtype that a kernel reads, and the result's dtype, shape and order of axes."""
    complex_dtype = numpy.result_type(source.dtype, 1j)
    real = real_dtype(complex_dtype)
    order = source.axis_order()
    if source.c_contiguous or source.f_contiguous:
        order = tuple(range(source.ndim)) if source.c_contiguous else fortran_order(source.ndim)
    return (
        complex_dtype if source.dtype.kind == "c" else real,
        real if step.real_result else complex_dtype,
        (*source.shape[: step.axis], step.result_length, *source.shape[step.axis + 1 :]),
        order,
    )


@lru_cache(maxsize=256)
def _plan(
    source: Layout, result: Layout, order: Shape, step: Step, tier: str | None
) -> tuple[Batch, End, End] | None:
    """None if the source's axes on one side of the transformed one cannot be walked as one."""
    place, both = order.index(step.axis), (source.strides, result.strides)
    outer, outer_steps = collapse(source.shape, both, order[:place])
    inner, inner_steps = collapse(source.shape, both, order[place + 1 :])
    if len(outer) > 1 or len(inner) > 1:
        return None
    source_strides, result_strides = (
        (outer_steps[0][k] if outer else 0, both[k][step.axis], inner_steps[0][k] if inner else 0)
        for k in (0, 1)
    )

    n = step.length
    length = n if is_smooth(n) else convolution_length(n)
    elements = math.prod([*outer, length, *inner])
    if n > _MAX_LENGTH or elements > _MAX_ELEMENTS:
        raise NoDevicePath
    specialised = length > 1 and (tier == "fused" if tier else elements > _GENERIC_ELEMENTS)
    dtype = numpy.result_type(source.dtype, 1j)
    batch = Batch(dtype, math.prod(outer), length, math.prod(inner), n, specialised)

    reads = Option.NONE if source.dtype.kind == "c" else Option.REAL_SOURCE
    writes = Option.HERMITIAN_TARGET if step.real_signal else Option.NONE
    available = min(source.shape[step.axis], n // 2 + 1 if step.real_result else n)
    if step.real_result:
        reads, writes = reads | Option.HERMITIAN_SOURCE, Option.REAL_TARGET
    reading = End(source_strides, available, reads, step.inverse)
    return batch, reading, End(result_strides, step.result_length, writes, step.inverse)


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
