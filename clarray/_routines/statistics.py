"""Ranges, weighted averages and covariances."""

from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from .._array.classes import Array
from .._array.convert import as_array, as_arrays, check_cast, deliver, device_dtype
from .._array.dispatch import implements
from .._array.make import array_or_scalar, cast, constant, copy_of
from .._array.precision import held
from .._array.ufuncs import ufuncs
from .._meta.dtypes import FLOAT64
from .._meta.layout import Shape, dense
from .._runtime.profiling import warn
from . import reductions
from .elementwise import clip, complex_of, parts_of
from .joining import concatenate
from .moments import mean
from .products import dot
from .shapes import atleast_2d, broadcast_to, diagonal, reshape, squeeze, transpose


@implements
def ptp(a: Any, axis: Any = None, out: Any = None, keepdims: Any = False) -> Any:
    a = as_array(a)
    highest, lowest = (f(a, axis, None, keepdims) for f in (reductions.max, reductions.min))
    return deliver(ufuncs.subtract._array(highest, lowest), out, "same_kind")


@implements
def average(
    a: Any, axis: Any = None, weights: Any = None, returned: bool = False, *, keepdims: Any = False
) -> Any:
    a = as_array(a) if weights is None else as_arrays(a, weights)[0]
    axes = None if axis is None else normalize_axis_tuple(axis, a.ndim, "axis")
    if weights is None:
        result = mean(a, axes, keepdims=keepdims)
        total = constant(a._storage.backend, dense(result.dtype, ()), a.size / (result.size or 1))
    else:
        weights = aligned_weights(as_array(weights, backend=a._storage.backend), a, axes)
        dtype = numpy.result_type(a.dtype, weights.dtype, *[FLOAT64] * (a.dtype.kind in "biu"))
        dtype = held(a._storage.backend, dtype)
        total = reductions.sum(weights, axes, dtype, keepdims=keepdims)
        if not reductions.all(total):
            raise ZeroDivisionError("Weights sum to zero, can't be normalized")
        products = ufuncs.multiply._array(cast(a, dtype), weights)
        result = reductions.sum(products, axes, keepdims=keepdims) / total
    if not returned:
        return result
    return result, array_or_scalar(copy_of(broadcast_to(total, result.shape), order="C"))


def aligned_weights(weights: Array, a: Array, axes: Shape | None) -> Array:
    """Weights that are given for `axes` only, with their axes placed as in `a`."""
    if weights.shape == a.shape:
        return weights
    if axes is None:
        raise TypeError("Axis must be specified when shapes of a and weights differ.")
    if weights.shape != tuple(a.shape[axis] for axis in axes):
        raise ValueError(
            "Shape of weights must be consistent with shape of a along specified axis."
        )
    in_order = transpose(weights, [axes.index(axis) for axis in sorted(axes)])
    return reshape(in_order, [n if axis in axes else 1 for axis, n in enumerate(a.shape)])


@implements
def cov(
    m: Any,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Any = None,
    aweights: Any = None,
    *,
    dtype: Any = None,
) -> Array:
    if ddof is not None and ddof != int(ddof):
        raise ValueError("ddof must be integer")
    ddof = int(not bias) if ddof is None else ddof
    tables = as_arrays(m) if y is None else as_arrays(m, y)
    for name, table in zip("my", tables, strict=False):
        if table.ndim > 2:
            raise ValueError(f"{name} has more than 2 dimensions")
    dtype = numpy.result_type(*[x.dtype for x in tables], FLOAT64) if dtype is None else dtype
    dtype = device_dtype(dtype)

    rows = [atleast_2d(cast(table, dtype)) for table in tables]
    if not rowvar and tables[0].ndim != 1:
        rows[0] = transpose(rows[0])
    if not rowvar and y is not None and len(rows[1]) != 1:
        rows[1] = transpose(rows[1])
    if not len(rows[0]):
        return constant(rows[0]._storage.backend, dense(FLOAT64, (0, 0)), 0)
    variables = rows[0] if y is None else concatenate(rows)

    frequencies = _observation_weights("fweights", fweights, variables)
    importances = _observation_weights("aweights", aweights, variables)
    given = [w for w in (frequencies, importances) if w is not None]
    weights = given[0] * given[1] if len(given) == 2 else next(iter(given), None)
    means = average(variables, 1, weights, keepdims=True)
    check_cast(means.dtype, dtype, "same_kind")
    centred = cast(variables - means, dtype)
    freedom = variables.shape[1] - ddof
    if weights is not None:
        total = reductions.sum(weights)
        lost = 1 if importances is None else reductions.sum(weights * importances) / total
        freedom = float(total - ddof * lost)
    if freedom <= 0:
        warn("Degrees of freedom <= 0 for slice")
    weighted = centred if weights is None else centred * weights
    products = dot(centred, transpose(weighted).conj())
    scale = numpy.float64(1 / freedom if freedom > 0 else numpy.inf)
    return squeeze(cast(products * scale, products.dtype))


def _observation_weights(name: str, given: Any, variables: Array) -> Array | None:
    if given is None:
        return None
    weights = as_array(given, FLOAT64, variables._storage.backend)
    if name == "fweights" and reductions.any(weights != ufuncs.rint._array(weights)):
        raise TypeError("fweights must be integer")
    if weights.ndim != 1:
        raise RuntimeError(f"cannot handle multidimensional {name}")
    if weights.shape[0] != variables.shape[1]:
        raise RuntimeError(f"incompatible numbers of samples and {name}")
    if reductions.any(weights < 0):
        raise ValueError(f"{name} cannot be negative")
    return weights


@implements
def corrcoef(x: Any, y: Any = None, rowvar: bool = True, *, dtype: Any = None) -> Any:
    covariance = cov(x, y, rowvar, dtype=dtype)
    if not covariance.ndim:
        return deliver(ufuncs.divide._array(covariance, covariance))
    deviations = ufuncs.sqrt._array(diagonal(covariance).real)
    ratios = covariance / deviations[:, None] / deviations
    # Rounding can take a perfect correlation just beyond 1.
    if ratios.dtype.kind != "c":
        return clip(ratios, -1, 1)
    real, imag = (clip(part, -1, 1) for part in parts_of(ratios))
    return complex_of(real, imag, ratios.dtype)
