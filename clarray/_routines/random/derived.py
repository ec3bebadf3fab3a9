"""Distributions that are a formula of uniform, normal, gamma and Poisson values.

They serve parallel streams only, and raise as `distributions` do. A formula stays pending.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy

from ..._array.classes import Array
from ..._array.convert import as_arrays, backend_for
from ..._array.elementwise import choose
from ..._array.make import cast
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import FLOAT64, INT64
from ..._meta.layout import as_shape
from ..._meta.signals import HostData
from ..linalg.decompositions import eigh
from ..logic import truth
from ..logic.closeness import allclose
from ..manipulation.joining import stack
from ..manipulation.shapes import transpose
from ..math import sums
from . import distributions
from .distributions import Stream, as_reals, corners, extremes, result_shape

# With more outcomes than this, a launch for each is slower than NumPy.
_MOST_OUTCOMES = 64

DEVICE_PATHS: dict[str, Callable[..., Array]] = {}


def _serves(function: Callable[..., Array]) -> Callable[..., Array]:
    DEVICE_PATHS[function.__name__] = function
    return function


class _Draws:
    """The source of independent values for one call."""

    def __init__(self, stream: Stream, size: Any, *parameters: Any) -> None:
        self._stream, self._shape = stream, result_shape(size, *parameters)
        self._device = backend_for(*parameters).device

    def of(self, distribution: Callable[..., Array], *parameters: Any) -> Any:
        try:
            with self._device:
                return distribution(self._stream, *parameters, size=self._shape)
        except ValueError:
            # The formula has led out of `distribution`'s range, as to a Poisson mean of 1e20.
            raise HostData from None

    def uniform(self) -> Any:
        """Above 0 and below 1."""
        draws = self.of(distributions.random)
        return ufuncs.maximum(draws, float(numpy.finfo(draws.dtype).epsneg) / 2)

    def exponential(self) -> Any:
        return -ufuncs.log(self.uniform())

    def normal(self) -> Any:
        return self.of(distributions.standard_normal)

    def chisquare(self, freedom: Any, offset: Any = None) -> Any:
        if offset is not None:
            freedom = freedom + 2 * self.of(distributions.poisson, offset / 2)
        return self.of(distributions.gamma, freedom / 2, 2)


def _start(stream: Stream, name: str, size: Any, *given: Any) -> tuple[Any, ...]:
    """The source for NumPy's method `name`, then each parameter as a float or a device array."""
    stream.require_parallel()
    parameters = as_reals(*given)
    for corner in corners(*parameters):
        if not all(map(math.isfinite, corner)):
            raise HostData
        getattr(stream.host, name)(*corner, size=0)
    return _Draws(stream, size, *parameters), *parameters


def _as_counts(values: Array) -> Array:
    return choose(values < 2.0**63, cast(values, INT64), 2**63 - 1)


@_serves
def lognormal(stream: Stream, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Array:
    draws, mean, sigma = _start(stream, "lognormal", size, mean, sigma)
    return ufuncs.exp(mean + sigma * draws.normal())


@_serves
def standard_cauchy(stream: Stream, size: Any = None) -> Array:
    (draws,) = _start(stream, "standard_cauchy", size)
    return ufuncs.tan(math.pi * (draws.uniform() - 0.5))


@_serves
def standard_t(stream: Stream, df: Any, size: Any = None) -> Array:
    draws, df = _start(stream, "standard_t", size, df)
    return draws.normal() * ufuncs.sqrt(df / draws.chisquare(df))


@_serves
def chisquare(stream: Stream, df: Any, size: Any = None) -> Array:
    draws, df = _start(stream, "chisquare", size, df)
    return draws.chisquare(df)


@_serves
def noncentral_chisquare(stream: Stream, df: Any, nonc: Any, size: Any = None) -> Array:
    draws, df, nonc = _start(stream, "noncentral_chisquare", size, df, nonc)
    return draws.chisquare(df, nonc)


@_serves
def f(stream: Stream, dfnum: Any, dfden: Any, size: Any = None) -> Array:
    draws, dfnum, dfden = _start(stream, "f", size, dfnum, dfden)
    return draws.chisquare(dfnum) * dfden / (draws.chisquare(dfden) * dfnum)


@_serves
def noncentral_f(stream: Stream, dfnum: Any, dfden: Any, nonc: Any, size: Any = None) -> Array:
    draws, dfnum, dfden, nonc = _start(stream, "noncentral_f", size, dfnum, dfden, nonc)
    return draws.chisquare(dfnum, nonc) * dfden / (draws.chisquare(dfden) * dfnum)


@_serves
def gumbel(stream: Stream, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Array:
    draws, loc, scale = _start(stream, "gumbel", size, loc, scale)
    return loc - scale * ufuncs.log(draws.exponential())


@_serves
def laplace(stream: Stream, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Array:
    draws, loc, scale = _start(stream, "laplace", size, loc, scale)
    u = draws.uniform()
    return loc + scale * ufuncs.copysign(ufuncs.log(2 * ufuncs.minimum(u, 1 - u)), u - 0.5)


@_serves
def logistic(stream: Stream, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Array:
    draws, loc, scale = _start(stream, "logistic", size, loc, scale)
    u = draws.uniform()
    return loc + scale * ufuncs.log(u / (1 - u))


@_serves
def pareto(stream: Stream, a: Any, size: Any = None) -> Array:
    draws, a = _start(stream, "pareto", size, a)
    return ufuncs.expm1(draws.exponential() / a)


@_serves
def power(stream: Stream, a: Any, size: Any = None) -> Array:
    draws, a = _start(stream, "power", size, a)
    return ufuncs.exp(-draws.exponential() / a)


@_serves
def weibull(stream: Stream, a: Any, size: Any = None) -> Array:
    draws, a = _start(stream, "weibull", size, a)
    return choose(a == 0, 0, ufuncs.exp(ufuncs.log(draws.exponential()) / a))


@_serves
def rayleigh(stream: Stream, scale: Any = 1.0, size: Any = None) -> Array:
    draws, scale = _start(stream, "rayleigh", size, scale)
    return scale * ufuncs.sqrt(2 * draws.exponential())


@_serves
def wald(stream: Stream, mean: Any, scale: Any, size: Any = None) -> Array:
    """Michael, Schucany and Haas: one of the two roots of a quadratic, which are mean * r**±1."""
    draws, mean, scale = _start(stream, "wald", size, mean, scale)
    half = ufuncs.square(draws.normal()) * (mean / (2 * scale))
    ratio = 1 + half + ufuncs.sqrt(half * (half + 2))
    return choose(draws.uniform() * (ratio + 1) <= ratio, mean / ratio, mean * ratio)


@_serves
def triangular(stream: Stream, left: Any, mode: Any, right: Any, size: Any = None) -> Array:
    draws, left, mode, right = _start(stream, "triangular", size, left, mode, right)
    rising, falling, width = mode - left, right - mode, right - left
    if truth.any((rising < 0) | (falling < 0) | (width == 0)):
        raise HostData
    area = draws.uniform() * width
    return choose(
        area <= rising,
        left + ufuncs.sqrt(area * rising),
        right - ufuncs.sqrt((width - area) * falling),
    )


def _log_of_complement(p: Any) -> Any:
    with numpy.errstate(divide="ignore"):
        return ufuncs.log1p(-p)


@_serves
def geometric(stream: Stream, p: Any, size: Any = None) -> Array:
    draws, p = _start(stream, "geometric", size, p)
    return _as_counts(1 + ufuncs.floor(-draws.exponential() / _log_of_complement(p)))


@_serves
def logseries(stream: Stream, p: Any, size: Any = None) -> Array:
    """Kemp: geometric, with (1 - p) to a uniform power as the chance of success."""
    draws, p = _start(stream, "logseries", size, p)
    chance = ufuncs.exp(draws.uniform() * _log_of_complement(p))
    return _as_counts(1 + ufuncs.floor(-draws.exponential() / _log_of_complement(chance)))


@_serves
def negative_binomial(stream: Stream, n: Any, p: Any, size: Any = None) -> Array:
    draws, n, p = _start(stream, "negative_binomial", size, n, p)
    if not isinstance(p, Array) and not p:  # only a RandomState takes that
        raise HostData
    return draws.of(distributions.poisson, draws.of(distributions.gamma, n, (1 - p) / p))


def _vectors(size: Any, length: int) -> tuple[int, ...]:
    if size is None:
        raise HostData
    return (*as_shape(size), length)


@_serves
def dirichlet(stream: Stream, alpha: Any, size: Any = None) -> Array:
    stream.require_parallel()
    (alpha,) = as_reals(alpha)
    # Where every concentration is small, all the gamma values could underflow together.
    small = 0.1 if getattr(alpha, "dtype", FLOAT64) == FLOAT64 else 0.8
    least, greatest = extremes(alpha)
    if numpy.ndim(alpha) != 1 or not greatest >= small:
        raise HostData
    stream.host.dirichlet([least], 0)  # a Generator takes a zero, and a RandomState does not
    gammas = distributions.gamma(stream, alpha, 1, _vectors(size, alpha.size))
    return gammas / sums.sum(gammas, -1, keepdims=True)


@_serves
def multinomial(stream: Stream, n: Any, pvals: Any, size: Any = None) -> Array:
    """Each outcome takes a binomial share of the trials that those before it have left."""
    stream.require_parallel()
    if numpy.ndim(n) or numpy.ndim(pvals) != 1 or not 1 < len(pvals) <= _MOST_OUTCOMES:
        raise HostData
    shape, chances = _vectors(size, len(pvals))[:-1], numpy.asarray(pvals)
    stream.host.multinomial(n, chances, 0)
    left: Any = int(n)
    chance_left, counts = 1.0, []
    for chance in chances[:-1].tolist():
        share = chance / chance_left if chance < chance_left else float(chance > 0)
        counts.append(distributions.binomial(stream, left, share, shape))
        left, chance_left = left - counts[-1], chance_left - chance
    return stack([*counts, left], -1)


@_serves
def multivariate_normal(
    stream: Stream,
    mean: Any,
    cov: Any,
    size: Any = None,
    check_valid: str = "warn",
    tol: float = 1e-8,
    **options: Any,
) -> Array:
    """`method` chooses among NumPy's streams; in parallel, the factor comes from `eigh`."""
    stream.require_parallel()
    # On a case of no size, NumPy checks the options.
    stream.host.multivariate_normal([0], [[1]], 0, check_valid, tol, **options)
    mean, cov = as_arrays(*as_reals(mean, cov))
    if mean.ndim != 1 or cov.shape != mean.shape * 2 or options.get("method") == "cholesky":
        raise HostData
    shape = _vectors(size, mean.size)
    if not truth.all(ufuncs.isfinite(cov)):
        raise HostData
    variances, axes = eigh(cov)
    factor = axes * ufuncs.sqrt(ufuncs.maximum(variances, 0))
    if not allclose(factor @ transpose(factor), cov, tol, tol):
        raise HostData  # it is no covariance, and `check_valid` says what NumPy does about that
    with mean.device:
        return mean + distributions.standard_normal(stream, shape) @ transpose(factor)
