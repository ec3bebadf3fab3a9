"""Cutting an array into views."""

import itertools
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from ..._array.classes import Array, ndarray
from ..common.axes import section
from ..common.operands import viewable
from .shapes import moveaxis

__all__ = ["array_split", "dsplit", "hsplit", "split", "unstack", "vsplit"]


def array_split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Any]:
    a = viewable(ary)
    axis = normalize_axis_index(axis, a.ndim)
    if numpy.ndim(indices_or_sections):
        cuts = numpy.asarray(indices_or_sections).tolist()
    else:
        count = int(indices_or_sections)
        if count <= 0:
            raise ValueError("number sections must be larger than 0.")
        length, longer = divmod(a.shape[axis], count)
        cuts = [k * length + min(k, longer) for k in range(1, count)]
    return [section(a, axis, *ends) for ends in itertools.pairwise([0, *cuts, None])]


def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[ndarray]:
    a = viewable(ary)
    if not numpy.ndim(indices_or_sections) and a.shape[axis] % indices_or_sections:
        raise ValueError("array split does not result in an equal division")
    return array_split(a, indices_or_sections, axis)


def _with_rank(ary: Any, ndim: int, name: str) -> Array:
    a = viewable(ary)
    if a.ndim < ndim:
        raise ValueError(f"{name} only works on arrays of {ndim} or more dimensions")
    return a


def hsplit(ary: Any, indices_or_sections: Any) -> list[ndarray]:
    a = _with_rank(ary, 1, "hsplit")
    return split(a, indices_or_sections, min(1, a.ndim - 1))


def vsplit(ary: Any, indices_or_sections: Any) -> list[ndarray]:
    return split(_with_rank(ary, 2, "vsplit"), indices_or_sections, 0)


def dsplit(ary: Any, indices_or_sections: Any) -> list[ndarray]:
    return split(_with_rank(ary, 3, "dsplit"), indices_or_sections, 2)


def unstack(x: Any, /, *, axis: int = 0) -> tuple[Any, ...]:
    x = viewable(x)
    if not x.ndim:
        raise ValueError("Input array must be at least 1-d.")
    return tuple(moveaxis(x, axis, 0))
