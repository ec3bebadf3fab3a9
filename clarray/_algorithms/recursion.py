"""The launches of a recursive filter. kernels/signal/recursive.cl explains the chunks."""

import math
import struct
from typing import TYPE_CHECKING, NamedTuple

import numpy

from .._array.classes import Array
from .._array.make import allocate, contiguous, from_host
from .._array.reshaping import reshaped
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import ceil_div
from .._runtime.limits import replanned
from .._runtime.watchdog import weight_of

if TYPE_CHECKING:
    from .._runtime.backend import Backend

# A work-item holds the states and the coefficients in registers.
MOST_STATES = 48
_RADIX = 16
_GPU_ITEMS, _CPU_ITEMS_PER_UNIT = 2**17, 16
# Chunks whose length is a power of two would all fall on the same sets of a cache.
_SHORTEST_CHUNK = 248


class Chunks(NamedTuple):
    length: int
    transition: numpy.ndarray  # takes the state at a chunk's start to its end, without input


def best_chunk_length(backend: "Backend", lines: int, length: int) -> int:
    """To occupy the device. Chunks double the work, so fewer than four are not worth it."""
    items = _GPU_ITEMS if backend.gpu_schedules else _CPU_ITEMS_PER_UNIT * backend.compute_units
    chunk = ceil_div(length, ceil_div(items, lines) * _SHORTEST_CHUNK) * _SHORTEST_CHUNK
    return chunk if 4 * chunk <= length else length


@replanned
def filter_lines(
    sections: numpy.ndarray,
    is_cascade: bool,
    source: Array,
    target: Array,
    initial: Array,
    chunks: Chunks | None,
) -> Array:
    """Filters along the second of three axes, and returns the final states.

    `sections` is (sections, 2, order + 1), with numerators first. The states are (sections * order,
    outer, inner). All have one dtype.
    """
    backend, dtype, (outer, length, inner) = source._storage.backend, source.dtype, source.shape
    kernels = KernelFile(
        backend,
        "signal/recursive.cl",
        T=dtype,
        SECTIONS=len(sections),
        ORDER=sections.shape[2] - 1,
        IS_CASCADE=is_cascade,
        RADIX=_RADIX,
    )
    chunk_length = length if chunks is None else chunks.length
    lines, count = outer * inner, ceil_div(length, chunk_length)
    group = min(64 if backend.gpu_schedules else 8, backend.group_size)
    groups = ceil_div(lines * count, group)
    coefficients, initial = from_host(backend, sections), contiguous(initial)
    final = allocate(backend, dtype, initial.shape)
    ends = allocate(backend, dtype, (initial.shape[0], lines * count))

    def run_pass(is_last: bool) -> None:
        kernels.launch(
            "filter_chunks",
            groups,
            group,
            *(source, _strides_of(source), Written(target), _strides_of(target)),
            *(coefficients, initial, Written(ends), Written(final)),
            *(lines, inner, length, chunk_length, count, is_last),
            work=4 * source.size * sections.size * weight_of(dtype),
        )

    if chunks is not None:
        run_pass(False)
        spans = [_RADIX**k for k in range(math.ceil((count - 1).bit_length() / math.log2(_RADIX)))]
        powers = [numpy.linalg.matrix_power(chunks.transition, span) for span in spans]
        transitions = from_host(backend, numpy.array(powers, dtype))
        for k, span in enumerate(spans):
            sums = allocate(backend, dtype, ends.shape)
            sizes = lines * count, inner, count, span
            kernels.launch("carry", groups, group, ends, Written(sums), transitions[k], *sizes)
            ends = sums
    run_pass(True)
    return final


def as_lines(x: Array, axis: int) -> Array:
    """With one axis before this one, and one after it."""
    return reshaped(x, (math.prod(x.shape[:axis]), x.shape[axis], math.prod(x.shape[axis + 1 :])))


def _strides_of(lines: Array) -> bytes:
    return struct.pack("3q", *lines._layout.strides)
