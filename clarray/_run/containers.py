"""The user's lists and dicts hold loans during a library's call, and their own arrays after it.

Otherwise those arrays would be lent for as long as the container lives, which is right only if the
library has kept it. Subclasses are read and written as their bases, which runs none of their code.
"""

import sys
import weakref
from typing import Any

import numpy

from .results import original_of

# By a weak reference to each call: what it calls, its containers, and their references before it.
under_way: dict[Any, tuple[Any, list[Any], list[int]]] = {}


def items_of(container: Any) -> Any:
    return dict.values(container) if isinstance(container, dict) else container


def entries_of(container: Any) -> list[Any]:
    if isinstance(container, dict):
        return list(dict.items(container))
    return list(enumerate(list.copy(container)))


def put(container: Any, key: Any, item: Any) -> None:
    base: Any = dict if isinstance(container, dict) else list
    base.__setitem__(container, key, item)


class CallWithContainers:
    """It dies as the call ends. A `__del__` would be simpler, but would swallow Ctrl-C."""

    def __init__(self, call: Any, containers: list[Any]) -> None:
        self._call = call
        self._containers = containers

    @property
    def __call__(self) -> Any:
        """As a property, it has returned by the time the call is made."""
        containers = self._containers
        under_way[weakref.ref(self)] = self._call, containers, _references(containers)
        return self._call


def restore_containers() -> None:
    """Of the calls that have ended."""
    for reference in list(under_way):
        if reference() is None and (record := under_way.pop(reference, None)):
            _, containers, references = record
            if _references(containers) == references:
                for container in containers:
                    _restore(container)


def _references(containers: list[Any]) -> list[int]:
    return list(map(sys.getrefcount, containers))


def _restore(container: Any) -> None:
    if not isinstance(container, tuple):
        for key, item in entries_of(container):
            if (original := _restored(item)) is not item:
                put(container, key, original)


def _restored(item: Any) -> Any:
    kind = type(item)
    if kind is numpy.ndarray:
        return original_of(item)
    if kind is tuple or (issubclass(kind, tuple) and hasattr(kind, "_fields")):
        items = [_restored(inner) for inner in item]
        for position in range(len(items)):
            if items[position] is not item[position]:
                return tuple(items) if kind is tuple else kind._make(items)
    return item
