"""Labelling the regions of an array, and measuring them."""

from typing import Any

import numpy

from ...._algorithms.gather import taken
from ...._algorithms.ndimage.components import components
from ...._algorithms.ndimage.regions import region_totals
from ...._array.classes import Array, scalar
from ...._array.elementwise import choose
from ...._array.make import cast, constant, copy_of, from_host
from ...._array.reshaping import broadcast
from ...._engine.transfer import download
from ...._meta.dtypes import BOOL, FLOAT64, INT32
from ...._meta.layout import dense
from ...math import sums
from ..inputs import require
from .arguments import Output, image, is_array, small
from .morphology import is_connectivity, structure_or_cross


def label(input: Any, structure: Any = None, output: Any = None) -> Any:
    x = image(input)
    structure, target = structure_or_cross(structure, x.ndim), Output(output, INT32, x.shape)
    require(is_connectivity(structure, x) and target.dtype.kind in "iu")
    # SciPy numbers the components in the order of the output's memory.
    require(not is_array(output) or output.flags.c_contiguous)
    labels, total = components(cast(x, BOOL), structure)
    count = int(download(total)[0])
    require(count <= numpy.iinfo(target.dtype).max)
    labels = target.filled(labels)
    return count if is_array(output) else (labels, count)


class _Regions:
    """The values, and which of them to measure: one group, or a region for each of `index`."""

    def __init__(self, input: Any, labels: Any, index: Any) -> None:
        self.values = self.given = image(input)
        self.labels: Any = None  # for one group, its mask
        self.index: numpy.ndarray | None = None
        if labels is None:
            return
        labels = image(labels, beside=self.values)
        if labels.shape != self.values.shape:
            shape = numpy.broadcast_shapes(self.values.shape, labels.shape)
            self.values, labels = broadcast(self.values, shape), broadcast(labels, shape)
        if index is None or isinstance(index, (int, float, numpy.number, scalar)):
            self.labels = labels > 0 if index is None else labels == index
        else:
            wanted = small(index)
            require(wanted.ndim and wanted.size)
            require(wanted.dtype.kind in "iu" and labels.dtype.kind in "biu")
            require(wanted.min() >= 0 and wanted.max() < 2**62)
            self.labels, self.index = labels, wanted

    def group_sum(self) -> Array:
        values = self.values
        return sums.sum(values if self.labels is None else choose(self.labels, values, False))

    def totals(self, with_moments: bool = False) -> Array:
        """What `region_totals` gives, for each of the index, or for the one group."""
        backend, values = self.values._storage.backend, self.values
        if self.index is None:
            everywhere = constant(backend, dense(BOOL, values.shape), True)
            group = everywhere if self.labels is None else self.labels
            return region_totals(values, group, range(1, 2), with_moments)
        wanted = range(int(self.index.min()), int(self.index.max()) + 1)
        require(len(wanted) <= max(values.size, self.index.size))
        totals = region_totals(values, self.labels, wanted, with_moments)
        if self.index.shape == (len(wanted),) and (numpy.diff(self.index) == 1).all():
            return totals
        return taken(totals, from_host(backend, self.index.astype(int) - wanted.start), 0)


def sum_labels(input: Any, labels: Any = None, index: Any = None) -> Array:
    regions = _Regions(input, labels, index)
    return regions.group_sum() if regions.index is None else copy_of(regions.totals()[..., 1])


sum = sum_labels


def mean(input: Any, labels: Any = None, index: Any = None) -> Array:
    regions = _Regions(input, labels, index)
    if regions.index is None:
        count = regions.values.size if regions.labels is None else sums.sum(regions.labels)
        return regions.group_sum().astype(FLOAT64) / count
    totals = regions.totals()
    return totals[..., 1] / totals[..., 0]


def center_of_mass(input: Any, labels: Any = None, index: Any = None) -> Any:
    regions = _Regions(input, labels, index)
    require(regions.values is regions.given and (regions.index is None or regions.index.ndim == 1))
    totals = download(regions.totals(with_moments=True))
    centres = list(map(tuple, totals[:, 2:] / totals[:, 1:2]))
    return centres[0] if regions.index is None else centres
