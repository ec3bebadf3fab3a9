"""A mask is counted, which takes a wait, once until it is next written."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..._runtime.devices import lock
from ..storage import View
from ..thresholds import thresholds

Answer = TypeVar("Answer")


def remembered(view: View, question: Any, work_out: Callable[[], Answer]) -> Answer:
    """The answer to a question about the array's values, which lasts until they change."""
    storage, question = view._storage, (question, view._layout, view._offset)
    if storage.is_shared or view._size < thresholds.remembered_size:
        return work_out()
    with lock:
        if storage.memo is None or storage.memo[0] != question:
            storage.memo = question, work_out()
        answer: Answer = storage.memo[1]
        return answer
