"""Whether, and how finely, a recursive filter's lines can be cut into chunks without harm."""

import functools

import numpy
import scipy.signal

from ...._algorithms.recursion import Chunks
from ...._meta.dtypes import DType

# The host works out a chunk's transition by running the filter over this many samples at most.
_LONGEST_RUN = 2**13


def chunks_for(sections: numpy.ndarray, shortest: int, length: int) -> Chunks | None:
    """None if the lines must be filtered whole. `sections` is as `filter_lines` takes them."""
    if shortest >= length:
        return None
    return _chunks(sections.tobytes(), sections.dtype, len(sections), shortest, length)


@functools.lru_cache(maxsize=64)
def _chunks(data: bytes, dtype: DType, count: int, shortest: int, length: int) -> Chunks | None:
    sections = numpy.frombuffer(data, dtype).reshape(count, 2, -1)
    order, run = sections.shape[2] - 1, min(shortest, _LONGEST_RUN)
    transition, growth = _free_response(sections.astype(numpy.result_type(dtype, float)), run)
    # A long polynomial may magnify rounding so much that only SciPy's own steps give its result.
    if order > 2 and not growth < numpy.finfo(dtype).eps ** (-1 / 3):
        return None
    chunk = run * (shortest // run)
    transition = numpy.linalg.matrix_power(transition, shortest // run)
    while 2 * chunk <= length:
        # Then an error in one chunk's state does not grow in the next.
        blocks = [transition[k : k + order, k : k + order] for k in range(0, count * order, order)]
        if all(abs(block).sum(1).max() <= 1 for block in blocks):
            return Chunks(chunk, transition)
        chunk, transition = 2 * chunk, transition @ transition
    return None


def _free_response(sections: numpy.ndarray, samples: int) -> tuple[numpy.ndarray, float]:
    """What each unit state becomes without input, and the largest output on the way."""
    count, order = len(sections), sections.shape[2] - 1
    units = numpy.eye(count * order, dtype=sections.dtype)
    signal, ends = numpy.zeros((len(units), samples), sections.dtype), []
    for (b, a), states in zip(sections, numpy.hsplit(units, count), strict=True):
        signal, end = scipy.signal.lfilter(b, a, signal, zi=states)
        ends.append(end)
    return numpy.hstack(ends).T, abs(signal).max()
