"""Functions that write to chosen elements of an array."""

from typing import Any

import numpy

from ..._algorithms.gather import cycled_at, selection_along
from ..._algorithms.offsets import (
    AxisIndices,
    Places,
    arithmetic,
    as_indices,
    as_mode,
    device_or_host,
    flat_offsets,
    in_range,
)
from ..._algorithms.scan import scanned
from ..._algorithms.scatter import assign_selected
from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, backend_for, check_cast, copy_into
from ..._array.elementwise import choose
from ..._array.make import cast, counting
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import BOOL, INT64
from ..common.operands import as_target
from ..logic.truth import any as any_of
from ..manipulation.shapes import ravel, reshape
from .advanced import fitted_values, values_for
from .taking import checked_along, flat_for_along

__all__ = ["place", "put", "put_along_axis", "putmask"]


def _assign_flat(a: Array, positions: Array, values: Array) -> None:
    offsets = flat_offsets(positions, a.shape, a._layout.strides)
    assign_selected(a, Places.of(offsets), values)


def put(a: Any, ind: Any, v: Any, mode: Any = "raise") -> None:
    a, mode = as_target(a, "put: output array"), as_mode(mode)
    indices, values = as_indices(ind, "safe").reshape(-1), values_for(a, v)
    backend = backend_for(a, indices)
    if indices.size and not a.size:
        raise IndexError("cannot replace elements of an empty array")
    if not indices.size or not values.size:
        return
    positions = in_range(backend, AxisIndices(indices, 0, a.size), mode)
    if values.size >= indices.size:
        _assign_flat(a, positions, ravel(values)[: indices.size])
    else:
        _assign_flat(a, positions, cycled_at(values, counting(backend, indices.shape, (1,))))


def put_along_axis(arr: Any, indices: Any, values: Any, axis: int | None) -> None:
    a, indices = as_target(arr, "assignment destination"), device_or_host(indices)
    values = values_for(a, values)
    lines, along = flat_for_along(a, indices, axis)
    positions = checked_along(lines, indices, along)
    if axis is None:
        _assign_flat(a, positions, fitted_values(values, positions.shape))
    else:
        selection = selection_along(a, positions, along)
        assign_selected(a, selection, fitted_values(values, selection.shape))


def _mask_and_values(name: str, a: Array, mask: Any, values: Any) -> tuple[Array, Array]:
    mask = cast(as_array(mask, backend=backend_for(a, mask)), BOOL)
    if mask.size != a.size:
        raise ValueError(f"{name}: mask and data must be the same size")
    if isinstance(values, (ndarray, numpy.ndarray)):
        check_cast(values.dtype, a.dtype, "safe")
    return reshape(mask, a.shape), values_for(a, values)


def putmask(a: Any, /, mask: Any, values: Any) -> None:
    a = as_target(a, "putmask: output array")
    mask, values = _mask_and_values("putmask", a, mask, values)
    if values.size >= a.size:
        copy_into(a, choose(mask, reshape(ravel(values)[: a.size], a.shape), a))
    elif values.size:
        positions = reshape(counting(a._storage.backend, (a.size,), (1,)), a.shape)
        copy_into(a, choose(mask, cycled_at(values, positions), a))


def place(arr: Any, mask: Any, vals: Any) -> None:
    a = as_target(arr, "place: output array")
    mask, values = _mask_and_values("place", a, mask, vals)
    if values.size > 1:
        ranks = reshape(scanned(ufuncs.add, ravel(mask), 0, INT64), a.shape)
        copy_into(a, choose(mask, cycled_at(values, arithmetic("subtract", ranks, 1)), a))
    elif values.size:
        copy_into(a, choose(mask, reshape(values, ()), a))
    elif any_of(mask):
        raise ValueError("Cannot insert from an empty array!")
