"""Serving a call with copies of the elements that it reads, while their Storages stay put."""

from collections.abc import Callable
from typing import Any

import numpy
from numpy.lib.stride_tricks import as_strided

from .._engine.storage import Storage, View
from .._meta.layout import dense_like, layout_of, strided
from .work import Args, Found, Keywords
from .wrapping import new_array, new_view, replaced, unwrapped


def with_copies(
    args: Args, kwargs: Keywords, copied: list[Storage], copies: list[Storage], copy: Any
) -> tuple[Args, Keywords]:
    """The arguments with a copy for each view of the `copied`, whose Storages go to `copies`."""

    def convert(value: Any) -> Any:
        if not isinstance(value, View) or value._storage not in copied:
            return value
        twin = _keeping_repeats(copy, value)
        copies.append(twin._storage)
        return twin

    return replaced(args, convert), {key: replaced(x, convert) for key, x in kwargs.items()}


def _keeping_repeats(copy: Callable[[Any], Any], array: Any) -> Any:
    """A broadcast axis is not copied out, which would also change the order of results."""
    strides = array.strides
    if 0 not in strides or not array.size:
        return copy(array)
    from .make import view_of

    once = copy(array[tuple([slice(None if stride else 1) for stride in strides])])
    steps = [
        step if stride else 0 for step, stride in zip(once._layout.strides, strides, strict=True)
    ]
    return view_of(once, strided(once.dtype, array.shape, tuple(steps)), 0, False)


def copy_on_device(array: View) -> View:
    from .make import from_host, snapshot, view_of

    host = numpy.asarray(array._host_view())
    if (memory := _memory_of_windows(host)) is not None:
        once, layout = from_host(array._storage.backend, memory), layout_of(host)
        return view_of(once, strided(once.dtype, host.shape, layout.strides), -layout.lowest, False)
    if not _would_become_fortran(array):
        return snapshot(array)  # type: ignore[arg-type]
    wider = new_array(_with_spare_row(array._host_view()), array._storage.device)
    twin = snapshot(wider)
    return view_of(twin, strided(twin.dtype, array._layout.shape, twin._layout.strides))


def _memory_of_windows(host: numpy.ndarray) -> numpy.ndarray | None:
    """All from its lowest element to its highest, if that is less than the view repeats of it."""
    layout = layout_of(host)
    span = layout.highest - layout.lowest + 1
    if not 0 < span < host.size or any(step % host.itemsize for step in host.strides):
        return None
    rising = host[tuple([slice(None, None, -1 if step < 0 else 1) for step in host.strides])]
    return as_strided(rising, (span,), (host.itemsize,), writeable=False)


def copy_on_host(array: View) -> View:
    from .._engine.transfer import download

    host, device = download(array), array._storage.device
    if not _would_become_fortran(array):
        return new_array(host, device)
    wider = new_array(_with_spare_row(host), device)
    return new_view(wider, wider._host[:-1])


def _would_become_fortran(array: View) -> bool:
    """A packed copy of such a view would change what `order="A"` means."""
    layout = array._layout
    packed = dense_like(layout, layout.dtype)
    return packed.f_contiguous and not packed.c_contiguous and not layout.f_contiguous


def _with_spare_row(host: numpy.ndarray) -> numpy.ndarray:
    wider = numpy.empty((len(host) + 1, *host.shape[1:]), host.dtype, "F")
    wider[:-1] = host
    return wider


def is_view_of_copy(result: Any, copies: list[Storage]) -> bool:
    """Whether a result is a view of a copy, where it should have been one of the original."""
    found: Found = []
    unwrapped(result, found, 0)
    return any(isinstance(x, View) and x._storage in copies for x in found)
