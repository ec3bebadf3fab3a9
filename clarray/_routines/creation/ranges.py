"""Evenly spaced values. They stay pending, and fuse with what uses them."""

import math
import operator
from typing import Any

import numpy

from ..._array.classes import Array
from ..._array.convert import as_array, device_dtype
from ..._array.elementwise import as_operands, choose, common_dtype
from ..._array.make import cast, counting
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import FLOAT16, FLOAT32, FLOAT64, INT64
from ..._meta.signals import NoDevicePath
from ..common.axes import positions
from ..common.operands import host_value, moved, target_backend
from ..manipulation.shapes import moveaxis, reshape

__all__ = ["arange", "geomspace", "linspace", "logspace"]


def arange(
    start: Any = None,
    stop: Any = None,
    step: Any = None,
    dtype: Any = None,
    *,
    device: Any = None,
    like: Any = None,
) -> Any:
    if stop is None:
        start, stop = None, start
    if stop is None:
        raise TypeError("arange() requires stop to be specified.")
    given = (0 if start is None else start, stop, 1 if step is None else step)
    start, stop, step = map(host_value, given)
    types = [device_dtype(numpy.asarray(x).dtype) for x in (start, stop, step)]
    dtype = numpy.result_type(INT64, *types) if dtype is None else device_dtype(dtype)
    if dtype.kind == "b" or any(kind.kind == "c" for kind in types):
        raise NoDevicePath
    length = _length(start, stop, step)
    backend = target_backend(device, like)

    # As NumPy does: the first two elements are converted, and the others follow from them.
    head = numpy.zeros(2, dtype)
    for k, value in enumerate([start, start + step][:length]):
        head[k] = value
    first, second = head.astype(FLOAT32) if dtype == FLOAT16 else head
    with numpy.errstate(all="ignore"):
        delta = second - first
        exact = first + delta == second and numpy.isfinite(delta) and not _is_negative_zero(first)
    if dtype == INT64 and max(abs(int(first)), abs(int(delta)) * length) < 2**62:
        return counting(backend, (length,), (int(delta),), int(first))
    result = cast(counting(backend, (length,), (1,)), first.dtype) * delta + first
    if not exact:
        index = counting(backend, (length,), (1,))
        result = choose(index > 1, result, choose(index, second, first))
    return cast(result, dtype)


def _is_negative_zero(value: Any) -> bool:
    return bool(value == 0 and numpy.signbit(value.real))


def _length(start: Any, stop: Any, step: Any) -> int:
    if all(isinstance(x, (int, numpy.integer)) for x in (start, stop, step)):
        start, stop, step = int(start), int(stop), int(step)
    steps = float((stop - start) / step)
    if math.isnan(steps):
        raise ValueError("arange: cannot compute length")
    if abs(steps) >= 2**63:
        raise ValueError("Maximum allowed size exceeded")
    if steps == 0 and stop != start:  # the quotient underflowed
        return int(math.copysign(1, steps) > 0)
    return max(0, math.ceil(steps))


def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
    axis: int = 0,
    *,
    device: Any = None,
) -> Any:
    num = operator.index(num)
    if num < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    backend, ends = as_operands([start, stop])
    backend = backend if device is None else target_backend(device)
    working = common_dtype(*ends, 1.0)
    dtype = working if dtype is None else device_dtype(dtype)
    start, stop = (
        cast(moved(x, backend), working) if isinstance(x, Array) else working.type(x) for x in ends
    )
    delta, intervals = stop - start, num - 1 if endpoint else num
    index = reshape(counting(backend, (num,), (1,)), (num,) + (1,) * delta.ndim)
    samples, step = cast(index, working), math.nan
    if intervals > 0:
        step = delta / intervals
        # A step that underflows is applied in two parts.
        samples = samples / intervals * delta if (step == 0).any() else samples * step
    else:
        samples = samples * delta
    samples = samples + start
    if endpoint and num > 1:
        samples = choose(index == num - 1, stop, samples)
    del index
    samples = cast(ufuncs.floor(samples) if dtype.kind in "iu" else samples, dtype)
    samples = moveaxis(samples, 0, axis) if axis else samples
    return (samples, step) if retstep else samples


def logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: Any = 10.0,
    dtype: Any = None,
    axis: int = 0,
) -> Any:
    dtype = None if dtype is None else device_dtype(dtype)
    _, (start, stop, base) = as_operands([start, stop, base])
    exponents = linspace(start, stop, num, endpoint)
    if isinstance(base, Array):
        # The samples run along an axis of their own, whichever operand has the most axes.
        rank = max(base.ndim + 1, exponents.ndim)
        exponents = exponents[(slice(None),) + (None,) * (rank - exponents.ndim)]
        base = moveaxis(base[(None,) * (rank - base.ndim)], 0, axis)
    samples = ufuncs.power._array(base, moveaxis(exponents, 0, axis) if axis else exponents)
    return samples if dtype is None else cast(samples, dtype)


def geomspace(
    start: Any, stop: Any, num: int = 50, endpoint: bool = True, dtype: Any = None, axis: int = 0
) -> Any:
    num = operator.index(num)
    backend, ends = as_operands([start, stop])
    if any(bool(numpy.any(end == 0)) for end in ends):
        raise ValueError("Geometric sequence cannot include zero")
    ends = [end if isinstance(end, Array) else numpy.asarray(end)[()] for end in ends]
    working = common_dtype(*ends, 1.0, FLOAT64 if dtype is None else device_dtype(dtype))
    start, stop = (as_array(end, working, backend) for end in ends)

    # Turned so that it starts on the positive real axis, the sequence crosses no branch cut.
    direction = ufuncs.sign._array(start)
    first, last = (ufuncs.divide._array(end, direction) for end in (start, stop))
    samples = logspace(ufuncs.log10._array(first), ufuncs.log10._array(last), num, endpoint)
    index = positions(backend, num, 0, samples.ndim)
    if endpoint:
        samples = choose(index == num - 1, last, samples)
    samples = choose(index == 0, first, samples) * direction
    samples = samples if dtype is None else cast(samples, device_dtype(dtype))
    return moveaxis(samples, 0, axis) if axis else samples
