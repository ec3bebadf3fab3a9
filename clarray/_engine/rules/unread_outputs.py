"""An extra output that a loop stores again and again, and never reads, is left out.

A loop that names a temporary looks as if it needed it. Only its history shows that it does not.
"""

from collections.abc import Callable
from typing import Any

from ..graph import Node, nobody
from ..structure import Structure
from ..thresholds import thresholds


class Watch:
    """What has become of one extra output of one kernel, over all its runs."""

    __slots__ = ("was_read", "_wasted", "_owner")

    def __init__(self) -> None:
        self.was_read = False
        self._wasted = 0
        self._owner: Callable[[], Any] = nobody  # of the latest output

    def follow(self, output: Node) -> None:
        output.watch, self._owner = self, output.owner

    def expects_waste(self) -> bool:
        if self._owner is not nobody:
            storage = self._owner()
            self._wasted += not (storage and storage.value and storage.value.watch is self)
            self._owner = nobody
        return self._wasted >= thresholds.unread_times and not self.was_read


def watch_of(structure: Structure, step: int, size: int) -> Watch | None:
    if size < thresholds.watched_size:
        return None
    if step not in structure.watches:
        structure.watches[step] = Watch()
    watch: Watch = structure.watches[step]
    return watch
