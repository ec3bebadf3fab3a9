"""The Euclidean distance transform."""

from typing import Any

import numpy

from ...._algorithms.gather import taken_along
from ...._algorithms.ndimage.nearest import nearest_zeros
from ...._array.classes import Array
from ...._array.make import cast
from ...._array.ufuncs import ufuncs
from ...._engine.transfer import download
from ...._meta.dtypes import BOOL, FLOAT64, INT32, INT64, DType
from ...._meta.layout import Shape
from ...manipulation.joining import stack
from ..inputs import require
from .arguments import Output, image, is_array, per_axis, require_many, small

_FEWEST_LINES = 16


def distance_transform_edt(
    input: Any,
    sampling: Any = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: Any = None,
    indices: Any = None,
) -> Any:
    x = image(input)
    spacings = small(per_axis(1 if sampling is None else sampling, x.ndim), FLOAT64)
    require(spacings.ndim == 1 and ((spacings > 1e-100) & (spacings < 1e100)).all())
    require(max(x.shape) < 2**30 and (return_distances or return_indices))
    # Between elements that are equally far, only exact arithmetic chooses as SciPy does.
    require(not return_indices or (spacings * 16 % 1 == 0).all())
    # A GPU gives one work-item to each line along the first axis.
    require_many(x.size // x.shape[0], 1 if x._storage.backend.is_cpu else _FEWEST_LINES)
    targets = []
    wishes: list[tuple[bool, Any, DType, Shape]] = [
        (return_distances, distances, FLOAT64, x.shape),
        (return_indices, indices, INT32, (x.ndim, *x.shape)),
    ]
    for is_wanted, given, dtype, shape in wishes:
        require(given is None or (is_wanted and is_array(given) and given.dtype == dtype))
        targets.append(Output(given, dtype, shape))

    squares, nearest = nearest_zeros(cast(x, BOOL), spacings.tolist())
    # With no zero to be near to, SciPy measures from a place outside.
    require(numpy.isfinite(download(squares[(slice(1),) * x.ndim])).all())
    results = []
    if return_distances:
        results.append(targets[0].filled(ufuncs.sqrt(squares)))
    if return_indices:
        results.append(targets[1].filled(_traced_back(nearest)))
    new = [result for result in results if result is not distances and result is not indices]
    return tuple(new) if len(new) > 1 else next(iter(new), None)


def _traced_back(nearest: list[Array]) -> Array:
    """Each axis has found the line in which to look up the answers of the earlier ones."""
    found: list[Array] = []
    for axis, along in enumerate(nearest):
        found = [*[taken_along(earlier, cast(along, INT64), axis) for earlier in found], along]
    return stack(found)
