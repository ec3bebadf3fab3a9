"""Between our arrays and NumPy's: unwrapping arguments, adopting results, and lending memory."""

from collections.abc import Callable
from typing import Any
from weakref import ref

import numpy

from .._engine.storage import FOR_LIFE, Storage, View, host_storage, host_view
from .._meta.dtypes import DEVICE_DTYPES, SINGLE_OF
from .._meta.primitives import address_of, base_of, dtype_of, is_numeric
from .._meta.settings import settings
from .._runtime.devices import Device
from .placement import open_device
from .precision import held

# For NumPy's array and each of its numeric scalar types, the class that stands for it here.
CLASSES: dict[type, Any] = {}
# Values that hold no array, and through which NumPy runs nobody's code.
PLAIN: set[type] = {bool, int, float, complex, str, bytes, range, slice, type, Device}
PLAIN.update(map(type, (None, ..., numpy._NoValue)))  # type: ignore[attr-defined]
PLAIN.update(dtype.type for dtype in DEVICE_DTYPES)

_FOREIGN_MARKS = ("__array_ufunc__", "__array_function__", "__array_priority__")
# Compiled, a private name is a C variable.
_CLASSES, _PLAIN, _HostArray = CLASSES, PLAIN, numpy.ndarray
_MAX_DEPTH = 64
_ndarray: Any = None
_records: Any = None
_adopted_records: Any = None

# NumPy computes `a + b + c` in its first temporary, which it cannot do through a wrapper. With more
# temporaries, glibc would return their pages and fault them in again at every statement. Once it
# has freed a block of this size, it keeps up to twice as much for reuse. It ignores one of 32 MiB.
numpy.empty(31 * 2**20, numpy.uint8)


def set_classes(array: type, scalars: dict[type, Any]) -> None:
    """The classes' members call this module, which in turn makes their instances."""
    global _ndarray
    _ndarray = array
    CLASSES.update({_HostArray: array, **scalars})


def set_records(kind: type, adopt: Callable[[Any, Device], Any]) -> None:
    global _records, _adopted_records
    _records, _adopted_records = kind, adopt


def is_records(value: Any) -> bool:
    """Whether this stands for a record array of NumPy's, which its `_lent()` gives."""
    return type(value) is _records


class StandIn:
    """The base class of our functions, which NumPy gets as its own."""

    def __init__(self, original: Any) -> None:
        self._original = original


def is_host_array(value: Any) -> bool:
    """Whether this truly is NumPy's array. Under `clarray run`, ours pass `isinstance` too."""
    return issubclass(type(value), _HostArray)


def is_foreign(value: Any) -> bool:
    """Whether this is another library's array, or a subclass of NumPy's."""
    kind = type(value)
    if kind is _HostArray or kind in _PLAIN or issubclass(kind, (View, numpy.generic)):
        return False
    return any(hasattr(kind, mark) for mark in _FOREIGN_MARKS)


def same_sequence(model: Any, items: Any) -> Any:
    """`items` in the type of the list, tuple or named tuple `model`."""
    return model._make(items) if hasattr(model, "_make") else type(model)(items)


def unwrapped(value: Any, found: list[Any], depth: int) -> Any:
    """`value` with NumPy's views in place of our arrays, where those have host memory.

    Adds to `found` our arrays, NumPy's, and any object whose nature is unknown.
    """
    kind = type(value)
    if kind is int or kind is float or value is None:
        return value
    if isinstance(value, View):
        array = value
        found.append(array)
        if array._host is None and array._storage.host is not None:
            return array._host_view()
        return array._host
    if kind is tuple and depth < _MAX_DEPTH:
        return unwrapped_tuple(value, found, depth + 1)
    if kind is list and depth < _MAX_DEPTH:
        given, items = value, None
        for position in range(len(given)):
            item = given[position]
            host = unwrapped(item, found, depth + 1)
            if host is not item:
                if items is None:
                    items = given.copy()
                items[position] = host
        return value if items is None else items
    if kind in _PLAIN:
        return value
    if isinstance(value, StandIn):
        return value._original
    if value is _ndarray:
        return _HostArray
    if kind is not _HostArray and is_records(value):
        return unwrapped(value._lent(), found, depth)
    if kind is _HostArray or not isinstance(value, (numpy.dtype, numpy.generic, type)):
        found.append(value)
    return value


def unwrapped_tuple(given: tuple[Any, ...], found: list[Any], depth: int) -> tuple[Any, ...]:
    # Short ones are spelled out, which spares the compiled code a list.
    if len(given) == 1:
        return (unwrapped(given[0], found, depth),)
    if len(given) == 2:
        return unwrapped(given[0], found, depth), unwrapped(given[1], found, depth)
    return tuple([unwrapped(item, found, depth) for item in given])


def is_opaque(item: Any) -> bool:
    """Whether NumPy may reach other code through this item of `found`, which may keep arrays."""
    if type(item) is _HostArray:
        return not is_numeric(item) and item.dtype.hasobject
    return not isinstance(item, View)


def replaced(value: Any, convert: Callable[[Any], Any], depth: int = 0) -> Any:
    """`value` with `convert` applied to all but its lists and tuples, copied if it changes."""
    if not isinstance(value, (list, tuple)) or depth >= _MAX_DEPTH:
        return convert(value)
    items = [replaced(item, convert, depth + 1) for item in value]
    for new, old in zip(items, value, strict=True):
        if new is not old:
            return same_sequence(value, items)
    return value


def _narrowed(dtype: Any, device: Device) -> Any:
    """Under `CLARRAY_FLOAT64=narrow`, a result's dtype must not depend on where it was made."""
    backend = open_device(device)
    return dtype if backend is None else held(backend, dtype)


def new_array(host: numpy.ndarray, device: Device) -> Any:
    """An array that owns the dense `host`, which nothing else refers to."""
    if settings.narrows_float64 and host.dtype in SINGLE_OF:
        host = host.astype(_narrowed(host.dtype, device), copy=False)
    return host_view(_ndarray, host_storage(device, host), host, None)


def new_scalar(value: Any, device: Device) -> Any:
    """What a user gets for NumPy's scalar."""
    if settings.host_scalars:
        return value
    if settings.narrows_float64 and value.dtype in SINGLE_OF:
        value = value.astype(_narrowed(value.dtype, device))
    return host_view(_CLASSES[type(value)], host_storage(device, value), value, None)


def new_view(array: View, host: numpy.ndarray) -> Any:
    """`host`, which NumPy has cut from the array's host view, as a view of the array."""
    base = array._base
    return host_view(_ndarray, array._storage, host, array if base is None else base)


def borrowed_array(host: numpy.ndarray, device: Device) -> Any:
    """An array on memory that others hold, and which therefore never moves."""
    if settings.narrows_float64 and host.dtype in SINGLE_OF and not host.flags.writeable:
        host = host.astype(_narrowed(host.dtype, device), copy=False)
        host.flags.writeable = False
    array = host_view(_ndarray, host_storage(device, host), host, None)
    array._storage.loan = FOR_LIFE
    return array


def adopted(result: Any, found: list[Any], device: Device, is_private: bool) -> Any:
    """NumPy's result of a call on `found`, as ours.

    `is_private` says that no other code holds any new memory in it.
    """
    kind = type(result)
    if kind is _HostArray:
        return _adopted_array(result, found, device, is_private)
    if kind in _CLASSES:
        for item in found:
            if isinstance(item, View):
                return new_scalar(result, device)
        return result
    if kind in _PLAIN:
        return result
    if kind is tuple or kind is list:
        items = [adopted(item, found, device, is_private) for item in result]
        return items if kind is list else tuple(items)
    if isinstance(result, tuple):
        return same_sequence(result, [adopted(x, found, device, is_private) for x in result])
    if not isinstance(result, (numpy.dtype, numpy.generic, View)):
        _give_up(found)
    return result


def adopted_from(result: Any, array: View) -> Any:
    """`adopted` for a call on one array, with the usual cases first."""
    kind = type(result)
    if kind is _HostArray:
        base = base_of(result)
        if result is array._host:
            return array
        if base is None and is_numeric(result):
            return new_array(result, array._storage.device)
        if base is array._storage.host and _is_aligned(result, dtype_of(result), array):
            return new_view(array, result)
    elif kind in _CLASSES:
        return new_scalar(result, array._storage.device)
    return adopted(result, [array], array._storage.device, True)


def _adopted_array(result: Any, found: list[Any], device: Device, is_private: bool) -> Any:
    base, dtype = base_of(result), dtype_of(result)
    for item in found:
        if not isinstance(item, View):
            if result is item:
                return result
            continue
        array = item
        if result is array._host:
            return array
        if base is not None and base is array._storage.host and _is_aligned(result, dtype, array):
            return new_view(array, result)
    if base is not None:
        return _adopted_view(result, found, device, is_private)
    if is_numeric(result):
        return new_array(result, device) if is_private else borrowed_array(result, device)
    if dtype.hasobject:
        _give_up(found)
    return _adopted_records(result, device) if is_private and dtype.names else result


def _is_aligned(result: Any, dtype: Any, source: View) -> bool:
    """A quick test that a device could address the view's elements."""
    if type(source._host) is _HostArray and dtype is dtype_of(source._host):
        return True
    return is_numeric(result) and dtype.kind != "c" and result.flags.aligned


def _adopted_view(result: Any, found: list[Any], device: Device, is_private: bool) -> Any:
    """`result` does not own its memory: find whose it is."""
    is_ours, base = is_numeric(result), base_of(result)
    for item in found:
        memory = item._storage.host if isinstance(item, View) else item
        if is_host_array(memory) and (base is memory or _may_overlap(result, memory)):
            if memory is item:
                return result
            if is_ours and item._storage.loan is not FOR_LIFE and _lies_in(result, memory):
                return _view_without_loan(item, result)
            item._storage.lend_for_life()
            return new_view(item, result) if is_ours else result
    if not is_ours:
        return result
    if is_private and type(base) is _HostArray and base.flags.owndata and is_numeric(base):
        if settings.narrows_float64 or not _is_aligned_in(result, base):
            return new_array(result.copy("K"), device)
        # Other results may be views of the same temporary.
        found.append(new_array(base, device))
        return new_view(found[-1], result)
    return borrowed_array(result, device)


def _may_overlap(view: Any, memory: Any) -> bool:
    base = base_of(view)
    have_own_memory = type(base) is _HostArray and base_of(base) is None and base_of(memory) is None
    return not have_own_memory and numpy.may_share_memory(view, memory)


def _is_aligned_in(view: Any, memory: Any) -> bool:
    return view.dtype is memory.dtype or _lies_in(view, memory)


def _lies_in(view: Any, memory: Any) -> bool:
    """Whether the view keeps to the dense `memory`, at whole elements."""
    size = view.itemsize
    low = high = address_of(view) - address_of(memory) if view.size else 0
    if low % size:
        return False
    for extent, stride in zip(view.shape, view.strides, strict=True):
        if extent > 1 and stride % size:
            return False
        low += min(0, (extent - 1) * stride)
        high += max(0, (extent - 1) * stride)
    return not view.size or (low >= 0 and high + size <= memory.nbytes)


def _view_without_loan(array: View, host: Any) -> Any:
    """`host` may have been cut from a loan, which it would keep alive."""
    view = new_view(array, host)
    view._describe()
    view._host, view._may_write = None, host.flags.writeable
    return view


def _give_up(found: list[Any]) -> None:
    """NumPy has made an object that may hold these arrays' memory for as long as it likes."""
    for item in found:
        if isinstance(item, View) and type(item._host) is _HostArray:
            item._storage.lend_for_life()


class _Token:
    __slots__ = ("__weakref__",)


class Loan:
    """The base of a lent array. NumPy keeps it alive for every view that is cut from that."""

    __slots__ = ("__array_struct__", "token", "array")

    def __init__(self, array: View, token: Any) -> None:
        self.token = token
        self.array = array
        self.__array_struct__ = array._host_view().__array_struct__


def lend(array: View) -> Any:
    """NumPy's array on this one's own memory, which stays on the host while anyone holds it."""
    storage: Storage = array._storage
    if type(array) is not _ndarray:
        storage.bring_to_host()
        return array._host_view()
    if storage.is_shared:  # pyopencl may write at any time, so nobody else can have the memory
        storage.bring_to_host()
        copy = array._host_view().copy("K")
        copy.flags.writeable = False
        return copy
    token = None if storage.loan is None else storage.loan()
    if token is None:
        token = _Token()
        # No call comes between the test and the assignment, so no other thread does.
        loan, previous = ref(token), storage.loan
        held_token = None if previous is None else previous()
        if held_token is None and storage.loan is previous:
            storage.loan = loan
        else:
            return lend(array)
    storage.claim_for_host()
    return numpy.asarray(Loan(array, token))
