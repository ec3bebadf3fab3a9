"""Work on `a[mask]` that needs no compaction: see `_engine/rules/selections.py`."""

import math
import operator
from collections.abc import Callable
from typing import Any
from weakref import ref

import numpy

from ..._algorithms.offsets import between
from ..._array.calls import Routine
from ..._array.classes import Array, ndarray
from ..._array.convert import PYTHON_SCALARS
from ..._array.elementwise import assign_where
from ..._array.estimates import Cost
from ..._array.make import cast, copy_of, stored
from ..._engine.access import node_of
from ..._engine.graph import Node, are_equal
from ..._engine.rules import selections
from ..._engine.rules.memos import memo_of
from ..._engine.storage import device_view, selection_view
from ..._engine.thresholds import thresholds
from ..._meta.dtypes import BOOL
from ..._meta.operations import TABLE, copy_as
from ..._meta.reducers import neutral_element
from ..._meta.settings import settings
from ..._meta.signals import NeedsNumPy
from ..._runtime.devices import lock
from .keys import masks_leading_axes, may_overlap_itself, picked

_OPERATORS = "add sub mul truediv floordiv mod pow and or xor lshift rshift".split()  # noqa: SIM905
_IN_PLACE = {f"__i{name}__" for name in _OPERATORS}
_ELEMENTWISE = {
    *(f"__{name}__" for name in _OPERATORS),
    *["__neg__", "__pos__", "__abs__", "__invert__"],
    *["__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"],
    *TABLE,
}
_POWERS = {"power", "__pow__", "__ipow__"}
_EXTREMES = {"max": "maximum", "amax": "maximum", "min": "minimum", "amin": "minimum"}
_AVERAGES = {"mean", "std", "var"}
_REDUCTIONS = {"sum", "prod", "any", "all", *_AVERAGES, *_EXTREMES}


class _Snapshot:
    """An array's present values. While the array is unchanged it serves, and no copy is stored."""

    def __init__(self, array: Array, is_private: bool = False) -> None:
        self.copy = array if is_private else copy_of(array)
        self._storage, self._memo = ref(array._storage), memo_of(array)
        self._place = array._layout, array._offset

    def present(self) -> Array:
        if (storage := self._storage()) is not None and storage.value is not None:
            original: Array = device_view(ndarray, storage, *self._place, None, False)
            if memo_of(original) is self._memo:
                return original
        return self.copy


def _compacted(values: Array, mask: Array) -> Array:
    return stored(picked(values, mask))


# As a routine, it has NumPy do the work if the device has run out of memory meanwhile.
_compact = Routine("ndarray.__getitem__", operator.getitem, Cost(None, side="data"), _compacted)


def may_wait(a: Array, key: Any) -> bool:
    """Whether the key is a mask over the array's leading axes, and `a[key]` can be put off."""
    if type(a) is not ndarray or not masks_leading_axes(a, key):
        return False
    backend, mask, layout = a._storage.backend, key._layout, a._layout
    if backend.pool.shared or backend.pool.is_crowded or not backend.has_float64:
        return False
    is_plain = mask.ndim == layout.ndim or (layout.c_contiguous and layout.size > 0)
    return is_plain and settings.fusion and thresholds.selections > 0


def waiting(a: Array, mask: Array) -> Array:
    with lock:
        return _new_selection(_Snapshot(a), _Snapshot(mask))


def _new_selection(values: _Snapshot, mask: _Snapshot, weight: float = 0) -> Array:
    selection = selections.Selection(values, mask, weight, _compact)
    array: Array = selection_view(ndarray, values.copy, selection)
    selections.add(array._storage)
    return array


def on_selections(
    name: str, device: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    """The result of a call with a waiting selection, or NotImplemented if it needs compacting."""
    name = name.removeprefix("ndarray.")
    if name in _REDUCTIONS and len(args) == 1 and kwargs.keys() <= {"axis"}:
        args = args[0], kwargs.get("axis")
    elif kwargs:
        return NotImplemented
    with lock:
        try:
            if name == "__setitem__":
                return _assigned(*args)
            if name in _REDUCTIONS and len(args) == 2:
                return _reduced(name, device, _selection_of(args[0]), args[1])
            if name in _ELEMENTWISE or name in _IN_PLACE:
                return _computed(name, device, args)
        except (NeedsNumPy, MemoryError, ValueError):
            pass  # the usual path words the error with the true shapes
    return NotImplemented


def _selection_of(value: Any) -> Any:
    return value._storage.selection if type(value) is ndarray else None


def _are_the_same_mask(first: Array, second: Array) -> bool:
    if first._layout.shape != second._layout.shape or second._storage.value is None:
        return False
    if first._storage.device is not second._storage.device:
        return False
    return are_equal(_uncopied(node_of(first)), _uncopied(node_of(second)))


def _uncopied(mask: Node) -> Node:
    is_copy = mask.operation is copy_as(BOOL) and type(mask.args[0]) is Node
    return mask.args[0] if is_copy else mask


def _computed(name: str, device: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    found = [_selection_of(arg) for arg in args]
    first = next(filter(None, found), None)
    is_in_place = name in _IN_PLACE
    arity = TABLE[name].arity if name in TABLE else len(args)
    if first is None or len(args) != arity or (is_in_place and found[0] is None):
        return NotImplemented
    operands = [_full_operand(arg, own, first) for arg, own in zip(args, found, strict=True)]
    if any(x is None for x in operands):
        return NotImplemented
    # A negative exponent is an error even where it is not selected.
    if name in _POWERS and found[1] and operands[1].dtype.kind == "i":
        return NotImplemented
    if is_in_place:
        operands[0] = copy_of(operands[0])
    values = device(*operands)
    weight = values._storage.value.operation.cost + sum(x.weight for x in found if x)
    # A sparse mask must not have much work done on all that it leaves out.
    on_cpu = values._storage.backend.is_cpu
    heaviest = thresholds.cpu_selection_weight if on_cpu else thresholds.selection_weight
    if weight > heaviest or (is_in_place and args[0]._storage.selection is not first):
        return NotImplemented
    if is_in_place:
        first.values, first.weight = _Snapshot(values, is_private=True), weight
        return args[0]
    return _new_selection(_Snapshot(values, is_private=True), first.mask, weight)


def _full_operand(arg: Any, selection: Any, model: Any) -> Any:
    """What stands for the argument beside the model's full values, or None."""
    mask, rank = model.mask.present(), model.values.copy.ndim
    if selection is not None:
        is_alike = selection.values.copy.ndim == rank and (
            selection.mask is model.mask or _are_the_same_mask(mask, selection.mask.present())
        )
        return selection.values.present() if is_alike else None
    if not isinstance(arg, Array):
        is_number = type(arg) in PYTHON_SCALARS or isinstance(arg, numpy.number)
        return arg if is_number else None
    # It may only vary along the axes that the mask leaves alone.
    fits = arg.ndim <= rank - mask.ndim and arg._layout.c_contiguous and arg.size
    return arg if fits and arg._storage.device is mask._storage.device else None


def _assigned(a: Array, key: Any, value: Any) -> Any:
    selection = _selection_of(value)
    if selection is None or a._storage.value is None or _selection_of(key) or not may_wait(a, key):
        return NotImplemented
    values, mask = selection.values.present(), selection.mask.present()
    if values.shape != a.shape or may_overlap_itself(a._layout):
        return NotImplemented
    if not _are_the_same_mask(mask, key):
        return NotImplemented
    condition = between(mask, 0, a.ndim - mask.ndim)
    assign_where(a, condition, cast(values, a.dtype))
    if not a._storage.backend.is_cpu and thresholds.small < a.size <= thresholds.prompt_update_size:
        stored(a)
    return None


def _reduced(name: str, device: Callable[..., Any], selection: Any, axis: Any) -> Any:
    if selection is None or not selection.may_reduce():
        return NotImplemented
    values, mask = selection.values.present(), selection.mask.present()
    if values.dtype.kind == "c" or values.dtype == numpy.float16:
        return NotImplemented
    if axis is not None or values.ndim != mask.ndim:
        return _reduced_rows(name, device, values, mask, axis)
    if name in _EXTREMES:
        neutral = neutral_element(_EXTREMES[name], values.dtype)
        result = device(values, where=mask, initial=neutral)
        may_be_empty = result.item() == neutral
    else:
        result = device(values, where=mask)
        may_be_empty = settings.host_scalars and result != result
    # The usual path has NumPy's error or warning for an empty selection.
    return NotImplemented if may_be_empty else result


def _reduced_rows(
    name: str, device: Callable[..., Any], values: Array, mask: Array, axis: Any
) -> Any:
    """As in `points[labels == k].mean(axis=0)`. Long rows are better skipped than read."""
    is_down_rows = type(axis) is int and axis == 0 and mask.ndim < values.ndim
    if not is_down_rows or name in _EXTREMES or values.size > thresholds.selection_row * mask.size:
        return NotImplemented
    where = between(mask, 0, values.ndim - mask.ndim)
    result = device(values, tuple(range(mask.ndim)), where=where)
    may_be_empty = settings.host_scalars and name in _AVERAGES and math.isnan(result.item(0))
    return NotImplemented if may_be_empty else result
