"""`a[mask]` is not compacted until something needs its length, or its elements side by side.

Until then it is a mask with values of the full shape, on which `_routines/indexing/masked.py`
computes. So `a[m] = f(a[m])` is one elementwise kernel, and waits for no count.
"""

from collections.abc import Callable
from typing import Any
from weakref import ref

from ..reclaim import orphans
from ..state import state
from ..thresholds import thresholds


class Selection:
    """What a Storage has in the place of a value. `compact(values, mask)` gives the true array."""

    def __init__(
        self, values: Any, mask: Any, weight: float, compact: Callable[[Any, Any], Any]
    ) -> None:
        self.values = values
        self.mask = mask
        self.weight = weight  # of the work that a compaction would have spared
        self._was_reduced = False
        self.array: Callable[[], Any]  # a weak reference to the Storage's only array
        self._compact = compact

    def may_reduce(self) -> bool:
        """A second reduction compacts it, which makes that one and all later ones cheap.

        In a loop the next selections will then be compacted too, and so some are at once.
        """
        if self._was_reduced:
            state.hasty_selections = thresholds.hasty_selections
            return False
        if state.hasty_selections and self.mask.copy._size > thresholds.small:
            state.hasty_selections -= 1
            return False
        self._was_reduced = True
        return True

    def compacted(self) -> Any:
        return self._compact(self.values.present(), self.mask.present())

    def pins_memory(self) -> bool:
        node = self.values.copy._storage.value
        return node is not None and (not node.args or bool(orphans(node)))


def unresolved() -> list[Any]:
    """The Storages that are still selections, oldest first. The caller holds the lock."""
    storages = [reference() for reference in state.selections]
    storages = [x for x in storages if x is not None and x.selection is not None]
    state.selections[:] = map(ref, storages)
    return storages


def add(storage: Any) -> None:
    """Each stands for an array of the full size, so only a few may wait."""
    waiting = unresolved()
    state.selections.append(ref(storage))
    for older in waiting[: max(0, len(waiting) + 1 - thresholds.selections)]:
        older.resolve()
