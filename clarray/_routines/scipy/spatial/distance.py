"""`cdist` and `pdist` for the Minkowski family, the cosine and the correlation."""

import math
from typing import Any

import numpy

from ...._algorithms.pairwise import Metric, pair_distances
from ...._array.classes import Array
from ...._array.convert import as_arrays, check_out, deliver
from ...._array.make import cast, from_host
from ...._array.precision import held
from ...._meta.dtypes import FLOAT64
from ...._meta.signals import NoDevicePath
from ...manipulation.joining import concatenate
from ...math import sums
from ..inputs import require
from ..ndimage.arguments import real_number, require_many, small

_FEWEST_PAIRS = 4096
# With fewer, laying out the other set for the kernel takes longer than SciPy does.
_FEWEST_POINTS_ON_CPU = 48
_POWERS = {1: Metric.CITYBLOCK, 2: Metric.EUCLIDEAN, math.inf: Metric.CHEBYSHEV}
_CENTRED = ("correlation", "co")
_METRICS = {
    name: metric
    for metric, names in {
        Metric.CITYBLOCK: "cityblock cblock cb c",
        Metric.SQUARED_EUCLIDEAN: "sqeuclidean sqeuclid sqe",
        Metric.EUCLIDEAN: "euclidean euclid eu e",
        Metric.CHEBYSHEV: "chebyshev chebychev cheby cheb ch",
        Metric.MINKOWSKI: "minkowski mi m pnorm",
        Metric.COSINE: "cosine cos correlation co",
    }.items()
    for name in names.split()
}


def cdist(XA: Any, XB: Any, metric: Any = "euclidean", *, out: Any = None, **kwargs: Any) -> Any:
    return _distances(as_arrays(XA, XB), metric, out, **kwargs)


def pdist(X: Any, metric: Any = "euclidean", *, out: Any = None, **kwargs: Any) -> Any:
    return _distances(as_arrays(X), metric, out, **kwargs)


def _distances(sets: list[Array], name: Any, out: Any, w: Any = None, **options: Any) -> Any:
    if not isinstance(name, str) or (name := name.lower()) not in _METRICS:
        raise NoDevicePath
    metric, power, backend = _METRICS[name], 0.0, sets[0]._storage.backend
    if metric == Metric.MINKOWSKI:
        power = real_number(options.pop("p", 2.0))
        require(power > 0)
        metric = _POWERS.get(power, metric)
    require(not options and all(x.ndim == 2 and x.size and x.dtype.kind != "c" for x in sets))
    require(sets[0].shape[1] == sets[-1].shape[1] and (len(sets) > 1 or sets[0].shape[0] > 1))
    counts = sets[0].shape[0], sets[-1].shape[0]
    require_many(math.prod(counts), _FEWEST_PAIRS)
    require_many(min(counts), _FEWEST_POINTS_ON_CPU if backend.is_cpu else 1)
    working, weights = held(backend, FLOAT64), None
    if w is not None:
        if metric == Metric.COSINE:
            raise NoDevicePath
        w = small(w)
        require(w.shape == sets[0].shape[1:] and numpy.can_cast(w.dtype, FLOAT64))
        require((w >= 0).all())
        weights = from_host(backend, w.astype(working))
    if out is not None:
        check_out(out)
        require(out.dtype == FLOAT64 and out.flags.c_contiguous)

    sets = [cast(x, working).T for x in sets]
    if name in _CENTRED:
        sets = [x - sums.sum(x, 0) / x.shape[0] for x in sets]
    if metric == Metric.COSINE:
        sets = [concatenate([x, sums.sum(x * x, 0, keepdims=True)]) for x in sets]
    others = sets[1] if len(sets) > 1 else None
    return deliver(pair_distances(sets[0], others, metric, power, weights), out)
