"""Basic indexing on the device, which makes views. Keys with arrays go to advanced indexing."""

from typing import Any

import numpy

from .._engine.transfer import read_element, write_element
from .._meta.layout import Layout
from .._meta.settings import settings
from .._meta.views import element_offset, index_layout
from .._runtime import profiling
from .catalog import DEVICE_PATHS
from .classes import Array, integer_scalar
from .convert import check_writeable, copy_into, host_element
from .make import as_scalar, for_user, view_of

_BASIC = frozenset([int, slice, type(None), type(Ellipsis)])
# NumPy 2.2's bool has an `__index__` too.
_NEVER_INTEGERS = (bool, numpy.bool_, Array, numpy.ndarray)


def _basic_layout(array: Array, key: tuple[Any, ...]) -> tuple[Layout, int] | None:
    """None for a key that needs advanced indexing."""
    for item in key:
        if type(item) in _BASIC or isinstance(item, (numpy.integer, integer_scalar)):
            continue
        if isinstance(item, _NEVER_INTEGERS) or not hasattr(item, "__index__"):
            return None
    return index_layout(array._present_layout(), key)


def _has_ellipsis(key: tuple[Any, ...]) -> bool:
    return any([item is Ellipsis for item in key])  # noqa: C419


def _count_if_element(array: Array, items: tuple[Any, ...]) -> None:
    if element_offset(array._layout, items) is not None:
        profiling.count_element()


def _get_item(self: Array, key: Any) -> Any:
    items = key if isinstance(key, tuple) else (key,)
    if profiling.active:
        _count_if_element(self, items)
    if settings.host_scalars and (shift := element_offset(self._layout, items)) is not None:
        # What `for_user` would make of a device scalar, without the kernel for its snapshot.
        return read_element(self, self._offset + shift)
    selected = _basic_layout(self, items)
    if selected is None:
        return DEVICE_PATHS["advanced.__getitem__"](self, key)
    view = view_of(self, selected[0], selected[1])
    if view._layout.ndim or _has_ellipsis(items):
        return view
    return for_user(as_scalar(view))


def _set_item(self: Array, key: Any, value: Any) -> None:
    check_writeable(self)
    items = key if isinstance(key, tuple) else (key,)
    if profiling.active:
        _count_if_element(self, items)
    is_host_value = not isinstance(value, Array)
    if is_host_value and (shift := element_offset(self._layout, items)) is not None:
        write_element(self, self._offset + shift, host_element(value, self._layout.dtype))
        return
    selected = _basic_layout(self, items)
    if selected is None:
        DEVICE_PATHS["advanced.__setitem__"](self, key, value)
        return
    layout, shift = selected
    if not layout.ndim and not _has_ellipsis(items) and numpy.ndim(value):
        raise ValueError("setting an array element with a sequence.")
    copy_into(view_of(self, layout, shift), value)


DEVICE_PATHS["ndarray.__assign__"] = copy_into
DEVICE_PATHS["ndarray.__getitem__"] = _get_item
DEVICE_PATHS["ndarray.__setitem__"] = _set_item
