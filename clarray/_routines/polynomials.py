"""Polynomials as arrays of coefficients, the highest power first."""

import operator
from typing import Any

import numpy

from .._array.classes import Array, ndarray
from .._array.convert import as_array, as_arrays, copy_into
from .._array.functions import routine
from .._array.make import cast, constant, copy_of, counting
from .._array.ufuncs import ufuncs
from .._array.wrapping import is_foreign
from .._meta.dtypes import FLOAT64
from .._meta.layout import dense
from .._meta.signals import Foreign, HostData
from .._runtime.profiling import warn
from .common.operands import all_host_scalars, as_value
from .creation.filled import zeros_like
from .creation.matrices import eye, vander
from .linalg.least_squares import lstsq
from .linalg.solving import inv
from .logic.closeness import array_equal, isclose
from .manipulation.editing import trim_zeros
from .manipulation.joining import concatenate
from .manipulation.padding import pad
from .manipulation.shapes import atleast_1d, transpose
from .math import sums
from .math.complex_numbers import real
from .math.convolution import convolve
from .sorting import searching
from .sorting.sorts import sort

__all__ = [
    "poly", "polyadd", "polyder", "polydiv", "polyfit", "polyint", "polymul", "polysub", "polyval",
    "roots",
]  # fmt: skip


def _coefficients(*polynomials: Any) -> list[Any]:
    if any(isinstance(p, numpy.poly1d) for p in polynomials):
        raise Foreign  # the result is a poly1d too
    return [atleast_1d(p) for p in as_arrays(*polynomials)]


def _inexact(a: Array) -> Array:
    return cast(a, numpy.result_type(a.dtype, 1.0))


def polyval(p: Any, x: Any) -> Any:
    if isinstance(x, numpy.poly1d):
        raise Foreign
    if isinstance(p, Array):
        terms: Any = [p[k, ...] for k in range(p.shape[0])]
    elif all_host_scalars(x):
        raise HostData
    else:
        # Host coefficients reach the kernel by value.
        terms = numpy.asarray(p)
    x = as_value(as_arrays(x, p)[0] if isinstance(p, Array) else x)
    result = zeros_like(x)
    for term in terms:
        result = result * x + term
    return result


def _aligned(first: Any, second: Any) -> list[Array]:
    pair = _coefficients(first, second)
    length = max(map(len, pair))
    return [p if len(p) == length else pad(p, {0: (length - len(p), 0)}) for p in pair]


def polyadd(a1: Any, a2: Any) -> ndarray:
    return operator.add(*_aligned(a1, a2))


def polysub(a1: Any, a2: Any) -> ndarray:
    return operator.sub(*_aligned(a1, a2))


def _without_leading_zeros(p: Array) -> Array:
    if p.ndim > 1:
        raise ValueError("Polynomial must be 1d only.")
    trimmed = trim_zeros(p, "f")
    return trimmed if trimmed.size else zeros_like(p, shape=1)


def polymul(a1: Any, a2: Any) -> ndarray:
    return convolve(*map(_without_leading_zeros, _coefficients(a1, a2)))


def polydiv(u: Any, v: Any) -> tuple[ndarray, ndarray]:
    u, v = map(_inexact, _coefficients(u, v))
    dtype = numpy.result_type(u.dtype, v.dtype)
    if not u.size or not v.size:
        raise IndexError("index 0 is out of bounds for axis 0 with size 0")
    steps = len(u) - len(v) + 1
    quotient, rest, scale = zeros_like(u, dtype, shape=max(steps, 1)), copy_of(u, dtype), 1 / v[:1]
    for k in range(steps):
        quotient[k : k + 1] = scale * rest[k : k + 1]
        rest[k : k + len(v)] -= quotient[k : k + 1] * v
    significant = ~isclose(rest, 0, rtol=1e-14)
    significant[-1] = True
    return quotient, rest[int(searching.argmax(significant)) :]


def _powers(p: Array, count: int) -> Array:
    """`count`, `count - 1` and so on, down to 1."""
    return counting(p._storage.backend, (max(count, 0),), (-1,), count)


def polyder(p: Any, m: int = 1) -> ndarray:
    (p,) = _coefficients(p)
    if int(m) < 0:
        raise ValueError("Order of derivative must be positive (see polyint)")
    for _ in range(int(m)):
        p = p[:-1] * _powers(p, len(p) - 1)
    return p


def polyint(p: Any, m: int = 1, k: Any = None) -> ndarray:
    m = int(m)
    if m < 0:
        raise ValueError("Order of integral must be positive (see polyder)")
    p, constants = _coefficients(p, [0.0] if k is None else k)
    if len(constants) == 1 and m > 1:
        constants = constants * constant(p._storage.backend, dense(FLOAT64, (m,)), 1)
    if len(constants) < m:
        raise ValueError("k must be a scalar or a rank-1 array of length 1 or >m.")
    for step in range(m):
        p = concatenate([p / _powers(p, len(p)), constants[step : step + 1]])
    return p


def poly(seq_of_zeros: Any) -> Any:
    zeros = atleast_1d(as_array(seq_of_zeros))
    if zeros.ndim == 2 and zeros.shape[0] == zeros.shape[1] != 0:
        zeros = routine("linalg.eigvals")(zeros)
    elif zeros.ndim != 1:
        raise ValueError("input must be 1d or non-empty square 2d array.")
    if not zeros.size:
        return 1.0
    zeros = cast(zeros, numpy.dtype(numpy.mintypecode(zeros.dtype.char)))
    p = zeros_like(zeros, shape=zeros.shape[0] + 1)
    p[0] = 1
    for k in range(zeros.shape[0]):
        p[1 : k + 2] -= zeros[k : k + 1] * p[: k + 1]
    if zeros.dtype.kind == "c" and array_equal(sort(zeros), sort(zeros.conj())):
        return copy_of(real(p))
    return p


def roots(p: Any) -> ndarray:
    p = atleast_1d(as_array(numpy.asarray(p) if is_foreign(p) else p))
    if p.ndim != 1:
        raise ValueError("Input must be a rank-1 array.")
    p = trim_zeros(p, "f")
    core = _inexact(trim_zeros(p, "b"))
    with p.device:
        found = as_array([])
        if core.shape[0] > 1:
            companion = eye(core.shape[0] - 1, k=-1, dtype=core.dtype)
            copy_into(companion[0], -core[1:] / core[:1])
            found = routine("linalg.eigvals")(companion)
            if core.dtype.kind != "c" and not found.imag.any():
                found = found.real
    return pad(found, (0, p.shape[0] - core.shape[0]))


def polyfit(
    x: Any,
    y: Any,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: Any = None,
    cov: bool | str = False,
) -> Any:
    given = [numpy.asarray(a) if is_foreign(a) else a for a in (x, y, w) if a is not None]
    x, y, *weights = map(_inexact, as_arrays(*given))
    _check_fit(x, y, deg, weights)
    unknowns = int(deg) + 1
    rcond = x.size * numpy.finfo(x.dtype).eps if rcond is None else rcond

    def by_row(vector: Array) -> Array:
        return vector if y.ndim == 1 else vector[:, None]

    design: Array = vander(x, unknowns)
    if weights:
        design, y = cast(design * weights[0][:, None], design.dtype), y * by_row(weights[0])
    # Columns of one length make the system much better conditioned.
    lengths = ufuncs.sqrt(sums.sum(design * design, 0))
    design = design / lengths
    solution, residuals, rank, singular_values = lstsq(design, y, rcond)
    coefficients = solution / by_row(lengths)
    if full:
        return coefficients, residuals, rank, singular_values, rcond
    if rank != unknowns:
        warn("Polyfit may be poorly conditioned", numpy.exceptions.RankWarning)
    if not cov:
        return coefficients

    if cov != "unscaled" and x.size <= unknowns:
        raise ValueError(
            "the number of data points must exceed order to scale the covariance matrix"
        )
    variance = 1 if cov == "unscaled" else residuals / (x.size - unknowns)
    covariance = inv(transpose(design) @ design) / (lengths[:, None] * lengths)
    return coefficients, (covariance if y.ndim == 1 else covariance[..., None]) * variance


def _check_fit(x: Array, y: Array, deg: int, weights: list[Array]) -> None:
    if deg < 0:
        raise ValueError("expected deg >= 0")
    if x.ndim != 1:
        raise TypeError("expected 1D vector for x")
    if not x.size:
        raise TypeError("expected non-empty vector for x")
    if y.ndim not in (1, 2):
        raise TypeError("expected 1D or 2D array for y")
    if y.shape[0] != x.size:
        raise TypeError("expected x and y to have same length")
    if weights and weights[0].ndim != 1:
        raise TypeError("expected a 1-d array for weights")
    if weights and weights[0].size != x.size:
        raise TypeError("expected w and y to have the same length")
