"""Unique values and operations on sets, by sorting."""

import math
from typing import Any

import numpy
from numpy.lib._arraysetops_impl import UniqueAllResult, UniqueCountsResult, UniqueInverseResult
from numpy.lib.array_utils import normalize_axis_index

from ..._algorithms.compaction import selected
from ..._algorithms.gather import taken
from ..._algorithms.offsets import Places
from ..._algorithms.ordering import order_by_keys, row_order, sorted_rows
from ..._algorithms.scan import scanned
from ..._algorithms.scatter import assign_selected
from ..._algorithms.sort import search_rows
from ..._array.classes import Array, ndarray
from ..._array.convert import as_array, as_arrays
from ..._array.make import allocate, cast, constant, contiguous, counting
from ..._array.ufuncs import ufuncs
from ..._meta.dtypes import BOOL, INT64, UINT64
from ..._meta.layout import dense
from ..._meta.numpy_version import IS_OLD_NUMPY
from ..logic import truth
from ..manipulation.joining import concatenate
from ..manipulation.shapes import moveaxis, ravel, reshape, transpose
from ..math.differences import diff
from .searching import flatnonzero

__all__ = [
    "intersect1d", "isin", "setdiff1d", "setxor1d", "union1d", "unique", "unique_all",
    "unique_counts", "unique_inverse", "unique_values",
]  # fmt: skip


def _run_starts(ordered: Array, equal_nan: bool = False) -> Array:
    """The mask of the sorted values, or rows, that differ from the one before."""
    starts = allocate(ordered._storage.backend, BOOL, ordered.shape[:1])
    starts[:1] = True
    if ordered.ndim == 2:
        starts[1:] = truth.any(ordered[1:] != ordered[:-1], 1)
    elif equal_nan and ordered.dtype.kind in "fc":
        starts[1:] = (ordered[1:] != ordered[:-1]) & ~ufuncs.isnan(ordered[:-1])
    else:
        starts[1:] = ordered[1:] != ordered[:-1]
    return starts


def _lexical_order(rows: Array) -> Array:
    if not rows.size:
        return counting(rows._storage.backend, rows.shape[:1], (1,))
    return order_by_keys(list(contiguous(transpose(rows))[::-1]))


def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,  # False allows any order, so this one too
) -> Any:
    ar = as_array(ar)
    axis = None if axis is None else normalize_axis_index(axis, ar.ndim)
    if axis is None or ar.ndim == 1:
        items = ravel(ar)
        order = row_order(items) if return_index or return_inverse else None
    else:
        slices = moveaxis(ar, axis, 0)
        items = reshape(slices, (len(slices), math.prod(slices.shape[1:])))
        order = _lexical_order(items)
    ordered = sorted_rows(items) if order is None else taken(items, order, 0)
    starts = _run_starts(ordered, equal_nan and (axis is None or not IS_OLD_NUMPY))
    firsts = flatnonzero(starts)

    results = [taken(ordered, firsts, 0)]
    if items.ndim == 2:
        results[0] = moveaxis(reshape(results[0], (len(firsts), *slices.shape[1:])), 0, axis)
    if order is not None and return_index:
        results.append(taken(order, firsts, 0))
    if order is not None and return_inverse:
        inverse = allocate(ar._storage.backend, INT64, order.shape)
        places = Places.of(order)._replace(distinct=True)
        assign_selected(inverse, places, scanned(ufuncs.add, starts, 0, INT64) - 1)
        results.append(reshape(inverse, ar.shape) if axis is None else inverse)
    if return_counts:
        results.append(diff(firsts, append=len(items)))
    return tuple(results) if len(results) > 1 else results[0]


def unique_all(x: Any) -> Any:
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


def unique_counts(x: Any) -> Any:
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


def unique_inverse(x: Any) -> Any:
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


def unique_values(x: Any) -> ndarray:
    return unique(x, equal_nan=False)


def _is_among(elements: Array, members: Array) -> Array:
    if not members.size:
        return constant(elements._storage.backend, dense(BOOL, elements.shape), False)
    dtype = numpy.result_type(elements.dtype, members.dtype)
    if dtype.kind == "f" and {elements.dtype.kind, members.dtype.kind} == {"i", "u"}:
        # Floats would round. Only values that both types can hold may be found.
        elements = cast(elements, UINT64)
        return _is_among(elements, cast(members, UINT64)) & (elements < 2**63)
    elements, members = contiguous(elements, dtype), sorted_rows(cast(members, dtype))
    # Without the last member, the search ends at a valid position.
    return taken(members, search_rows(members[:-1], elements, after_equals=False), 0) == elements


def _check_kind(kind: Any, elements: Array, members: Array) -> None:
    """`kind` chooses between two of NumPy's algorithms; ours serves for both."""
    if kind not in (None, "sort", "table"):
        raise ValueError(f"Invalid kind: '{kind}'. Please use None, 'sort' or 'table'.")
    if kind == "table" and not {elements.dtype.kind, members.dtype.kind} <= set("biu"):
        raise ValueError(
            "The 'table' method is only supported for boolean or integer arrays. "
            "Please select 'sort' or None for kind."
        )


def isin(
    element: Any,
    test_elements: Any,
    assume_unique: bool = False,  # a promise that would save us nothing
    invert: bool = False,
    *,
    kind: str | None = None,
) -> ndarray:
    element, members = as_arrays(element, test_elements)
    _check_kind(kind, element, members)
    found = _is_among(ravel(element), ravel(members))
    return reshape(~found if invert else found, element.shape)


def _as_sets(first: Any, second: Any, assume_unique: bool) -> list[Array]:
    return [ravel(a) if assume_unique else unique(a) for a in as_arrays(first, second)]


def intersect1d(
    ar1: Any, ar2: Any, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    if not return_indices:
        both = sorted_rows(concatenate(_as_sets(ar1, ar2, assume_unique)))
        return selected(both[:-1], both[1:] == both[:-1])
    sets, origins = zip(
        *(
            (ravel(a), counting(a._storage.backend, (a.size,), (1,)))
            if assume_unique
            else unique(a, return_index=True)
            for a in as_arrays(ar1, ar2)
        ),
        strict=True,
    )
    both = concatenate(sets)
    order = row_order(both)
    both, origin = taken(both, order, 0), taken(concatenate(origins), order, 0)
    pairs = flatnonzero(both[1:] == both[:-1])
    return taken(both, pairs, 0), taken(origin, pairs, 0), taken(origin, pairs + 1, 0)


def union1d(ar1: Any, ar2: Any) -> ndarray:
    return unique(concatenate((ar1, ar2), None))


def setdiff1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Any:
    first, second = as_arrays(ar1, ar2)
    first = ravel(first) if assume_unique else unique(first)
    return selected(first, ~_is_among(first, ravel(second)))


def setxor1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Any:
    both = sorted_rows(concatenate(_as_sets(ar1, ar2, assume_unique)))
    alone = _run_starts(both)
    alone[:-1] &= alone[1:]
    return selected(both, alone)
