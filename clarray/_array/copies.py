"""Serving a call with copies of the elements that it reads, while their Storages stay put."""

from collections.abc import Callable
from typing import Any

from .._engine.storage import Storage, View
from .._meta.layout import strided
from .work import Args, Found, Keywords
from .wrapping import new_array, replaced, unwrapped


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
    from .make import snapshot

    return snapshot(array)  # type: ignore[arg-type]


def copy_on_host(array: View) -> View:
    from .._engine.transfer import download

    return new_array(download(array), array._storage.device)


def is_view_of_copy(result: Any, copies: list[Storage]) -> bool:
    """Whether a result is a view of a copy, where it should have been one of the original."""
    found: Found = []
    unwrapped(result, found, 0)
    return any(isinstance(x, View) and x._storage in copies for x in found)
