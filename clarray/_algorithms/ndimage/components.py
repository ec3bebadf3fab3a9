"""Numbering the connected components of a mask, in the order of their first elements."""

import math

import numpy

from ..._array.classes import Array
from ..._array.make import allocate
from ..._array.ufuncs import ufuncs
from ..._engine.launch import KernelFile, Written
from ..._engine.plans.common import ceil_div
from ..._meta.dtypes import INT32, INT64
from ..._meta.signals import NoDevicePath
from ..scan import scanned
from .padding import Boundary, Margins, Mode, padded
from .rows import Lanes, Rows, launch, table

_CPU_SPAN = 2**14
# The elements that a GPU's work-item links, unites with their neighbours, and counts the roots of.
_GPU_SPANS = 1, 8, 32
_LARGEST = 2**31 - 2**16


def components(mask: Array, structure: numpy.ndarray, outside: bool = False) -> tuple[Array, Array]:
    """The int32 labels, and their number. `structure` is symmetric, and 3 long on each axis.

    With `outside`, all that surrounds the mask is set too, and so is in component 1.
    """
    backend, shape = mask._storage.backend, mask.shape
    margins = Margins((1,) * mask.ndim, (1,) * mask.ndim)
    larger = margins.around(shape)
    size = ceil_div(math.prod(larger), 8) * 8  # whole words, which end in the padding's slack
    if size > _LARGEST:
        raise NoDevicePath
    corner = int(numpy.ravel_multi_index(margins.before, larger))
    offsets = numpy.ravel_multi_index(structure.nonzero(), larger) - corner
    runs, offsets = bool(-1 in offsets), offsets[offsets < -1]

    lanes = Lanes.of(backend)
    rows = Rows.of(lanes, shape, larger)
    parameters = {"T": INT32, "O": INT32, "OUTER": rows.outer_axes, **lanes.parameters()}
    is_coherent = backend.is_cpu or backend.is_nvidia
    kernels = KernelFile(backend, "ndimage/components.cl", COHERENT=is_coherent, **parameters)
    flat = padded(mask, margins, Boundary(Mode.CONSTANT, outside))
    parents = allocate(backend, INT32, (size,))

    def over_spans(name: str, span: int, *more: object) -> None:
        forest = flat, Written(parents), size, span, runs
        launch(backend, kernels, name, ceil_div(size, span), *forest, *more)

    linked, united, counted = _GPU_SPANS if backend.gpu_schedules else (_CPU_SPAN,) * 3
    over_spans("link_runs", linked)
    if offsets.size:
        over_spans("unite_neighbours", united, table(backend, offsets.astype(INT64)), offsets.size)
    counts = allocate(backend, INT64, (ceil_div(size, counted),))
    over_spans("count_roots", counted, Written(counts))
    earlier = scanned(ufuncs.add, counts, 0, INT64, include_initial=True)
    over_spans("number_roots", counted, earlier)
    labels = allocate(backend, INT32, shape)
    arguments = flat, parents, Written(labels), rows.packed, corner
    launch(backend, kernels, "write_labels", rows.work_items, *arguments)
    return labels, earlier[-1:]
