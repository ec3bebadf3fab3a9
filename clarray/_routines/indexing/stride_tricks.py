"""Views with strides of the user's choosing."""

import functools
from typing import Any

import numpy

from ..._array.classes import Array, ndarray
from ..._array.make import view_of
from ..._array.wrapping import is_foreign
from ..._meta.dtypes import UINT8
from ..._meta.layout import Layout, as_integers, as_shape, dense, strided
from ..._meta.signals import Foreign, HostData
from ..._meta.views import rearrange_layout
from ..common.operands import viewable

__all__ = ["as_strided", "sliding_window_view"]


def _plain(x: Any, subok: bool) -> Array:
    if subok and is_foreign(x):
        raise Foreign
    return viewable(numpy.asarray(x) if is_foreign(x) else x)


def sliding_window_view(
    x: Any, window_shape: Any, axis: Any = None, *, subok: bool = False, writeable: bool = False
) -> ndarray:
    a, is_key = _plain(x, subok), _are_integers(window_shape) and _are_integers(axis)
    layout = (_windows_of if is_key else _windows_of.__wrapped__)(a._layout, window_shape, axis)
    return view_of(a, layout, 0, writeable)


def _are_integers(given: Any) -> bool:
    """Only those may be keys, since 1.0 equals 1 and is an error."""
    return given is None or {*map(type, given if type(given) is tuple else [given])} == {int}


@functools.lru_cache(maxsize=256)
def _windows_of(layout: Layout, window_shape: Any, axis: Any) -> Layout:
    slide = numpy.lib.stride_tricks.sliding_window_view
    return rearrange_layout(layout, lambda a: slide(a, window_shape, axis))[0]


def as_strided(
    x: Any, shape: Any = None, strides: Any = None, subok: bool = False, writeable: bool = True
) -> ndarray:
    a = _plain(x, subok)
    size = a.itemsize
    shape = a.shape if shape is None else as_shape(tuple(shape))
    if strides is None and a._layout.c_contiguous:
        strides = [stride * size for stride in dense(a.dtype, shape).strides]
    strides = a.strides if strides is None else as_integers(tuple(strides))
    if len(strides) != len(shape):
        raise ValueError("mismatch in length of strides and shape")

    first_bytes = strided(UINT8, shape, tuple(strides))
    low, high = (a._offset * size + edge for edge in (first_bytes.lowest, first_bytes.highest))
    if first_bytes.size and (low < 0 or high + size > a._storage.present_node().layout.nbytes):
        raise ValueError("the view reaches outside the array's memory")
    if any(stride % size for n, stride in zip(shape, strides, strict=True) if n > 1):
        raise HostData  # a kernel cannot address misaligned elements
    return view_of(a, strided(a.dtype, shape, tuple(s // size for s in strides)), 0, writeable)
