"""Arrays that are a function of the index. They stay pending, and fuse with what uses them."""

import math
import operator
from typing import Any

import numpy

from .._array.classes import Array, ndarray
from .._array.convert import device_dtype
from .._array.dispatch import implements
from .._array.elementwise import as_operands, choose, common_dtype
from .._array.make import cast, copy_of, counting
from .._array.ufuncs import ufuncs
from .._meta.dtypes import FLOAT16, FLOAT32, FLOAT64, INT64
from .._meta.layout import as_order, as_shape
from .._meta.signals import NoDevicePath
from .creation import moved, target_backend
from .operands import host_value
from .shapes import moveaxis, reshape


@implements
def arange(
    start: Any = None,
    stop: Any = None,
    step: Any = None,
    dtype: Any = None,
    *,
    device: Any = None,
    like: Any = None,
) -> Array:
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


@implements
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


@implements
def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: Any = float,
    order: str = "C",
    *,
    device: Any = None,
    like: Any = None,
) -> ndarray:
    dtype = FLOAT64 if dtype is None else device_dtype(dtype)
    shape = as_shape((N, N if M is None else M))
    on_diagonal = counting(target_backend(device, like), shape, (-1, 1)) == operator.index(k)
    return copy_of(on_diagonal, dtype, as_order(order, "C", "CF"))


@implements
def identity(n: int, dtype: Any = None, *, like: Any = None) -> ndarray:
    return eye(n, dtype=dtype, like=like)
