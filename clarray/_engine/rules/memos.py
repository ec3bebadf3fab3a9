"""What took a wait to learn of an array, such as a mask's count, lasts until its next write."""

from typing import Any

from ..storage import View
from ..thresholds import thresholds

_MAX_VIEWS = 8


def memo_of(view: View) -> dict[Any, Any]:
    """A place for facts about the array's present values. After a write it is another."""
    storage = view._storage
    storage.present_node()  # a write on the host is noticed only while the device has a value
    if storage.is_shared or view._size < thresholds.remembered_size:
        return {}
    key, memos = (view._layout, view._offset), storage.memos
    if memos is None or (key not in memos and len(memos) >= _MAX_VIEWS):
        memos = storage.memos = {}
    memo: dict[Any, Any] = memos.setdefault(key, {})
    return memo
