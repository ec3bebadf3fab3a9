"""The user's lists and dicts hold loans during a library's call, and their own arrays after it.

Otherwise those arrays would be lent for as long as the container lives, which is right only if the
library has kept it. Subclasses are read and written as their bases, which runs none of their code.
"""

import sys
import weakref
from typing import Any

# By a weak reference to each call: its members, and its containers' references before it.
under_way: dict[Any, tuple[dict[str, Any], list[int]]] = {}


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

    def __init__(self, call: Any, containers: list[Any], originals: dict[int, Any]) -> None:
        """`originals` has, by the id of each item that was put in, that item and the user's."""
        self.call = call
        self.containers = containers
        self.originals = originals

    @property
    def __call__(self) -> Any:
        """As a property, it has returned by the time the call is made."""
        under_way[weakref.ref(self)] = vars(self).copy(), _references(self.containers)
        return self.call


def restore_containers() -> None:
    """Of the calls that have ended."""
    for reference in list(under_way):
        if reference() is None and (record := under_way.pop(reference, None)):
            members, references = record
            if _references(members["containers"]) == references:
                for container in members["containers"]:
                    _restore(container, members["originals"])


def _restore(container: Any, originals: dict[int, Any]) -> None:
    if not isinstance(container, tuple):
        for key, item in entries_of(container):
            if id(item) in originals:
                put(container, key, originals[id(item)][1])


def _references(containers: list[Any]) -> list[int]:
    return list(map(sys.getrefcount, containers))
