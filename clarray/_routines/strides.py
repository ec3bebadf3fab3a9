"""Views with strides of the user's choosing, and arrays that must have a certain layout."""

from typing import Any

import numpy

from .._array.classes import Array, ndarray
from .._array.dispatch import implements
from .._array.make import copy_of, rearranged, view_of
from .._array.ufuncs import ufuncs
from .._array.wrapping import is_foreign
from .._meta.dtypes import UINT8
from .._meta.layout import as_integers, as_shape, dense, strided
from .._meta.signals import Foreign, HostData
from . import reductions
from .creation import array, asarray
from .shapes import viewable

_REQUIREMENTS = {
    **dict.fromkeys(["C", "C_CONTIGUOUS", "CONTIGUOUS"], "C"),
    **dict.fromkeys(["F", "F_CONTIGUOUS", "FORTRAN"], "F"),
    **{
        key: name[0]
        for name in ("ALIGNED", "WRITEABLE", "OWNDATA", "ENSUREARRAY")
        for key in (name, name[0])
    },
}


def _plain(x: Any, subok: bool) -> Array:
    if subok and is_foreign(x):
        raise Foreign
    return viewable(numpy.asarray(x) if is_foreign(x) else x)


@implements("lib.stride_tricks.sliding_window_view")
def sliding_window_view(
    x: Any, window_shape: Any, axis: Any = None, *, subok: bool = False, writeable: bool = False
) -> ndarray:
    slide = numpy.lib.stride_tricks.sliding_window_view
    return rearranged(_plain(x, subok), lambda a: slide(a, window_shape, axis), writeable)


@implements("lib.stride_tricks.as_strided")
def as_strided(
    x: Any, shape: Any = None, strides: Any = None, subok: bool = False, writeable: bool = True
) -> Array:
    a = _plain(x, subok)
    size = a.itemsize
    shape = a.shape if shape is None else as_shape(tuple(shape))
    if strides is None and a._layout.c_contiguous:
        strides = [stride * size for stride in dense(a.dtype, shape).strides]
    strides = a.strides if strides is None else as_integers(tuple(strides))
    if len(strides) != len(shape):
        raise ValueError("mismatch in length of strides and shape")

    first_bytes = strided(UINT8, shape, tuple(strides))
    low, high = (a._offset * size + edge for edge in first_bytes.reach())
    if first_bytes.size and (low < 0 or high + size > a._storage.node.layout.nbytes):
        raise ValueError("the view reaches outside the array's memory")
    if any(stride % size for n, stride in zip(shape, strides, strict=True) if n > 1):
        raise HostData  # a kernel cannot address misaligned elements
    return view_of(a, strided(a.dtype, shape, tuple(s // size for s in strides)), 0, writeable)


@implements
def require(a: Any, dtype: Any = None, requirements: Any = None, *, like: Any = None) -> Any:
    wanted = {_REQUIREMENTS[name.upper()] for name in requirements or ()}
    if wanted >= {"C", "F"}:
        raise ValueError('Cannot specify both "C" and "F" order')
    order = next(iter(wanted & {"C", "F"}), "A")
    result = array(a, dtype, copy=None, order=order, subok="E" not in wanted, like=like)
    if all(result.flags[flag] for flag in wanted & {"A", "W", "O"}):
        return result
    return copy_of(result, order=order)


@implements
def asarray_chkfinite(a: Any, dtype: Any = None, order: str | None = None) -> Any:
    result = asarray(a, dtype, order)
    if result.dtype.kind in "fc" and not reductions.all(ufuncs.isfinite._array(result)):
        raise ValueError("array must not contain infs or NaNs")
    return result
