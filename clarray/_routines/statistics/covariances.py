"""Covariances and correlation coefficients."""

from typing import Any

import numpy

from ..._array.classes import Array, ndarray
from ..._array.complex_parts import complex_of, parts_of
from ..._array.convert import as_array, as_arrays, check_cast, deliver, device_dtype
from ..._array.make import cast, constant
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import FLOAT64
from ..._meta.layout import dense
from ..._runtime.profiling import warn
from ..indexing.diagonals import diagonal
from ..linalg.products import dot
from ..logic import truth
from ..manipulation.joining import concatenate
from ..manipulation.shapes import atleast_2d, squeeze, transpose
from ..math import sums
from ..math.extrema import clip
from .moments import average

__all__ = ["corrcoef", "cov"]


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
) -> ndarray:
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
        total = sums.sum(weights)
        lost = 1 if importances is None else sums.sum(weights * importances) / total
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
    if name == "fweights" and truth.any(weights != ufuncs.rint._array(weights)):
        raise TypeError("fweights must be integer")
    if weights.ndim != 1:
        raise RuntimeError(f"cannot handle multidimensional {name}")
    if weights.shape[0] != variables.shape[1]:
        raise RuntimeError(f"incompatible numbers of samples and {name}")
    if truth.any(weights < 0):
        raise ValueError(f"{name} cannot be negative")
    return weights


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
