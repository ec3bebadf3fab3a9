"""The arguments that all transforms share."""

import operator
import os
from typing import Any

from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ...._array.classes import Array
from ...._meta.layout import as_integers
from ..inputs import require

# For each axis to transform, the length that it is cut or padded to.
Lengths = dict[int, int]


def checked_norm(norm: Any, workers: Any, plan: Any = None) -> str:
    require(plan is None and norm in (None, "backward", "ortho", "forward"))
    require(workers is None or (operator.index(workers) and -workers <= (os.cpu_count() or 1)))
    return norm or "backward"


def one_length(x: Array, n: Any, axis: Any) -> Lengths:
    axis = normalize_axis_index(axis, x.ndim)
    n = x.shape[axis] if n is None else operator.index(n)
    require(n > 0 and x.size)
    return {axis: n}


def lengths_of(x: Array, s: Any, axes: Any) -> Lengths:
    s = None if s is None else as_integers(s)
    if axes is None:
        axes = range(-(x.ndim if s is None else len(s)), 0)
    axes = normalize_axis_tuple(as_integers(axes), x.ndim)
    given = zip(axes, [-1] * len(axes) if s is None else s, strict=True)
    lengths = {axis: x.shape[axis] if n == -1 else n for axis, n in given}
    require(min(lengths.values(), default=0) > 0 and x.size)
    return lengths
