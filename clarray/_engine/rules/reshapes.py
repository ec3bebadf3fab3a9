"""A reshape that takes a copy stays pending. Reductions and products read its original instead."""

import functools
import math
from typing import TYPE_CHECKING

from ..._meta.layout import Layout, Shape, dense
from ..._meta.operations import copy_as
from ..evaluate import store
from ..graph import LOAD, VIEW, Node, leaf
from ..storage import View, device_storage, device_view
from ..thresholds import thresholds

if TYPE_CHECKING:
    from ..._runtime.backend import Backend


def pending_copy(view: View) -> Node | None:
    """The copy in C order of a strided view, if that is large and `view` has all its elements."""
    node, layout = view._storage.value, view._present_layout()
    if node is None or not node.args or layout.size < thresholds.uncopied_size:
        return None
    source = node.args[0]
    if node.operation is not copy_as(layout.dtype) or type(source) is not Node:
        return None
    is_view = source.operation is VIEW or source.operation is LOAD[layout.dtype]
    is_plain = is_view and source.layout.dtype == layout.dtype and not source.layout.c_contiguous
    is_whole = source.layout.shape == node.layout.shape and layout.size == node.layout.size
    return node if is_plain and is_whole and node.layout.c_contiguous else None


@functools.lru_cache(maxsize=256)
def merged_axes(original: Shape, layout: Layout) -> tuple[range, ...] | None:
    """For each axis of a view in C order, the run of the original's axes that make it up."""
    runs, end = [], 0
    for extent in layout.shape:
        start = end
        while end < len(original) and (
            original[end] == 1 or math.prod(original[start:end]) < extent
        ):
            end += 1
        if math.prod(original[start:end]) != extent:
            return None
        runs.append(range(start, end))
    return tuple(runs) if layout.c_contiguous else None


def original_view(backend: "Backend", kind: type, copy: Node) -> View:
    """What a `pending_copy` reads. No write knows of it, so use it before releasing the lock."""
    source = base = copy.args[0]
    if source.operation is VIEW:
        base = source.args[0]
        store(backend, base)
    layout = source.layout
    memory = leaf(base.buffer, dense(layout.dtype, (source.offset + layout.highest + 1,)))
    view: View = device_view(
        kind, device_storage(backend, memory), layout, source.offset, None, False
    )
    return view
