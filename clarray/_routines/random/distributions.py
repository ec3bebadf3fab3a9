"""The device paths of the distributions, with the signatures of `Generator`'s methods.

Each raises `HostData`, before it has drawn anything, for a call that is NumPy's to answer: a stream
that cannot be reproduced in parallel, a single value, or arguments that NumPy will refuse.
"""

from typing import Any, NamedTuple

import numpy

from ..._algorithms import rng
from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, backend_for, copy_into
from ..._array.elementwise import choose
from ..._array.gateway import call_numpy
from ..._array.make import allocate, cast
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import FLOAT32, FLOAT64, INT64, UINT64, DType
from ..._meta.layout import Shape, as_shape, broadcast_shapes
from ..._meta.settings import settings
from ..._meta.signals import HostData
from ..logic import truth
from ..manipulation.shapes import transpose
from ..math import extrema

# NumPy checks the bounds of integers only when it draws some.
_SCRATCH = numpy.random.default_rng(0)
_BELOW_ONE = ("random", "random_sample", "rand")


class Stream(NamedTuple):
    """Where a call's random bits come from."""

    host: Any  # NumPy's own Generator or RandomState
    parallel: bool  # whether the values may differ from those that `host` would draw

    @property
    def bits(self) -> Any:
        return self.host._bit_generator

    def require_parallel(self) -> None:
        if not self.parallel:
            raise HostData

    def require_uniform(self) -> None:
        if type(self.bits) is not numpy.random.PCG64:
            self.require_parallel()


def by_numpy(host: Any, name: str, /, *args: Any, **kwargs: Any) -> Any:
    """A method of NumPy's generator `host`: counted if an array goes up, and never a gap."""
    draws = call_numpy(f"random.{name}", getattr(host, name), args, kwargs, HostData)
    is_narrowed = type(draws) is ndarray and settings.narrows_float64
    if name in _BELOW_ONE and is_narrowed and not draws._storage.backend.has_float64:
        ufuncs.minimum(draws, 1 - 2.0**-24, out=draws)  # narrowing may have rounded up to 1
    return draws


def _parameters(*values: Any, kinds: str = "biuf") -> list[Any]:
    """Each as a Python number, or as a device array with at least one axis."""
    backend = backend_for(*values)
    arrays = [x if isinstance(x, Array) else numpy.asarray(x) for x in values]
    if any(x.dtype.kind not in kinds or not x.size for x in arrays):
        raise HostData
    return [as_array(x, backend=backend) if x.ndim else x.item() for x in arrays]


def as_reals(*values: Any) -> list[Any]:
    reals = [cast(x, FLOAT64) if isinstance(x, Array) else float(x) for x in _parameters(*values)]
    if not backend_for(*reals).has_float64 and not all(map(_survives_narrowing, reals)):
        raise HostData
    return reals


def _survives_narrowing(real: Any) -> bool:
    return isinstance(real, Array) or not real or 2.0**-126 <= abs(real) < 2.0**127


def extremes(value: Any) -> tuple[Any, Any]:
    if not isinstance(value, Array):
        return value, value
    # The greatest shows a NaN, which must not hide a negative number from the least.
    numbers = choose(value == value, value, numpy.inf) if value.dtype.kind == "f" else value
    least, greatest = extrema.min(numbers), extrema.max(value)
    return least.item(), greatest.item()


def corners(*parameters: Any) -> set[tuple[Any, ...]]:
    """The least of each parameter, and the greatest of each."""
    return set(zip(*map(extremes, parameters), strict=True))


def _check(method: Any, *parameters: Any) -> None:
    """NumPy's `method` checks its parameters even if it draws nothing."""
    for corner in corners(*parameters):
        method(*corner, size=0)


def result_shape(size: Any, *parameters: Any) -> Shape:
    shapes = [x.shape for x in parameters if isinstance(x, Array)]
    shape = broadcast_shapes(shapes) if size is None else as_shape(size)
    if not shape or 0 in shape or broadcast_shapes([shape, *shapes]) != shape:
        raise HostData
    return shape


def _new_result(size: Any, dtype: DType, *parameters: Any) -> ndarray:
    return allocate(backend_for(*parameters), dtype, result_shape(size, *parameters))


def _new_for(out: Any, size: Any, dtype: Any, *parameters: Any) -> ndarray:
    """`_new_result` for a method with `dtype=` and `out=`, which NumPy fills in memory order."""
    dtype = numpy.dtype(dtype)
    if dtype not in (FLOAT32, FLOAT64):
        raise HostData
    if out is None:
        return _new_result(size, dtype, *parameters)
    if type(out) is not ndarray or out.dtype != dtype or not out._writeable:
        raise HostData
    if size is not None and as_shape(size) != out.shape:
        raise HostData
    if out._layout.c_contiguous:
        shape = out.shape
    elif out._layout.f_contiguous and not any(isinstance(x, Array) for x in parameters):
        shape = out.shape[::-1]
    else:
        raise HostData
    with out.device:
        return _new_result(shape, dtype, *parameters)


def _delivered(result: ndarray, out: Any) -> Array:
    if out is None:
        return result
    copy_into(out, result if out._layout.c_contiguous else transpose(result))
    return out


def _plain(
    stream: Stream, result: ndarray, kind: str, shift: Any = 0, scale: Any = 1, drawn: Any = FLOAT64
) -> Any:
    """`shift + scale * draws`. NumPy would draw them in the dtype `drawn`."""
    if isinstance(shift, Array) or isinstance(scale, Array):
        return shift + scale * _plain(stream, result, kind)
    if stream.parallel:
        rng.fill_plain(result, stream.bits, kind, shift, scale)
    else:
        rng.fill_from_pcg64(result, stream.bits, shift, scale, numpy.dtype(drawn))
    return result


def random(stream: Stream, size: Any = None, dtype: Any = FLOAT64, out: Any = None) -> Array:
    stream.require_uniform()
    return _delivered(_plain(stream, _new_for(out, size, dtype), "uniform", drawn=dtype), out)


def uniform(stream: Stream, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Array:
    stream.require_uniform()
    low, high = as_reals(low, high)
    width = high - low
    _check(stream.host.uniform, 0, width)
    return _plain(stream, _new_result(size, FLOAT64, width), "uniform", low, width)


def standard_normal(
    stream: Stream, size: Any = None, dtype: Any = FLOAT64, out: Any = None
) -> Array:
    stream.require_parallel()
    return _delivered(_plain(stream, _new_for(out, size, dtype), "normal"), out)


def normal(stream: Stream, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Array:
    stream.require_parallel()
    loc, scale = as_reals(loc, scale)
    _check(stream.host.normal, 0, scale)
    return _plain(stream, _new_result(size, FLOAT64, loc, scale), "normal", loc, scale)


def standard_exponential(
    stream: Stream, size: Any = None, dtype: Any = FLOAT64, method: Any = "zig", out: Any = None
) -> Array:
    """`method` chooses between two of NumPy's streams; in parallel, both are by inversion."""
    stream.require_parallel()
    return _delivered(_plain(stream, _new_for(out, size, dtype), "exponential"), out)


def exponential(stream: Stream, scale: Any = 1.0, size: Any = None) -> Array:
    stream.require_parallel()
    (scale,) = as_reals(scale)
    _check(stream.host.exponential, scale)
    return _plain(stream, _new_result(size, FLOAT64, scale), "exponential", 0, scale)


def standard_gamma(
    stream: Stream, shape: Any, size: Any = None, dtype: Any = FLOAT64, out: Any = None
) -> Array:
    stream.require_parallel()
    (shape,) = _parameters(shape)
    _check(stream.host.standard_gamma, shape)
    result = _new_for(out, size, dtype, shape)
    rng.fill_gamma(result, stream.bits, shape, 1)
    return _delivered(result, out)


def gamma(stream: Stream, shape: Any, scale: Any = 1.0, size: Any = None) -> Array:
    stream.require_parallel()
    shape, scale = as_reals(shape, scale)
    _check(stream.host.gamma, shape, scale)
    result = _new_result(size, FLOAT64, shape, scale)
    rng.fill_gamma(result, stream.bits, shape, scale)
    return result


def beta(stream: Stream, a: Any, b: Any, size: Any = None) -> Array:
    stream.require_parallel()
    a, b = as_reals(a, b)
    _check(stream.host.beta, a, b)
    result = _new_result(size, FLOAT64, a, b)
    rng.fill_beta(result, stream.bits, a, b)
    return result


def _require_float64(*parameters: Any) -> None:
    """The tests that accept or reject a count are too fine for float32."""
    if not backend_for(*parameters).has_float64:
        raise HostData


def poisson(stream: Stream, lam: Any = 1.0, size: Any = None) -> Array:
    stream.require_parallel()
    _require_float64(lam)
    (lam,) = as_reals(lam)
    _check(stream.host.poisson, lam)
    result = _new_result(size, INT64, lam)
    rng.fill_poisson(result, stream.bits, lam)
    return result


def binomial(stream: Stream, n: Any, p: Any, size: Any = None) -> Array:
    stream.require_parallel()
    _require_float64(n, p)
    n, p = _parameters(n, p)
    if isinstance(n, Array) and not numpy.can_cast(n.dtype, INT64):
        raise HostData
    _check(stream.host.binomial, n, p)
    result = _new_result(size, INT64, n, p)
    rng.fill_binomial(result, stream.bits, n, p)
    return result


def integers(
    stream: Stream,
    low: Any,
    high: Any = None,
    size: Any = None,
    dtype: Any = INT64,
    endpoint: Any = False,
) -> Array:
    stream.require_parallel()
    low, high = (0, low) if high is None else (low, high)
    if not endpoint and isinstance(high, int):
        high, endpoint = high - 1, True  # 2**64 itself fits no dtype
    low, high = _parameters(low, high, kinds="biu")
    dtype, beyond = numpy.dtype(dtype), int(not endpoint)
    if dtype.kind not in "biu" or not dtype.isnative:
        raise HostData
    result = _new_result(size, dtype, low, high)
    is_empty = low > high if endpoint else low >= high
    if truth.any(is_empty) if isinstance(is_empty, Array) else is_empty:
        raise HostData
    _SCRATCH.integers(int(extremes(low)[0]), extremes(high)[1] - beyond, None, dtype, True)
    low, high = (cast(x, UINT64) if isinstance(x, Array) else x % 2**64 for x in (low, high))
    width = high - low - beyond
    rng.fill_integers(
        result, stream.bits, low, width if isinstance(width, Array) else width % 2**64
    )
    return result
