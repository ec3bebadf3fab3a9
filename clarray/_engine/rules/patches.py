"""A small copy or fill of a part needs no trace and no plan, and shares a launch with its kind."""

from typing import TYPE_CHECKING, Any

from ..._meta.dtypes import FLOAT16
from ..._meta.layout import Layout, broadcast_strides
from ..._meta.settings import settings
from ..graph import LOAD, Node
from ..readers import touches
from ..thresholds import thresholds

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

# To send so few bytes takes less than a launch, and no build.
_UPLOADED_BYTES = 256


def is_patch(layout: Layout, source: Any) -> bool:
    """Whether the assignment of a Node or a scalar to such a view can be one."""
    if layout.ndim > 2 or not 0 < layout.size <= thresholds.patch_size or settings.tier == "fused":
        return False
    if type(source) is bytes:
        return layout.itemsize != 2 or layout.dtype != FLOAT16  # whose scalars come as float32
    node = source
    return node.operation is LOAD[layout.dtype]


def try_patch(backend: "Backend", target: Node, source: Any) -> bool:
    """Write to a leaf that nothing reads, unless the source overlaps it."""
    layout = target.layout
    if type(source) is Node:
        node = source
        if touches(node, target):
            return False
        node.note_read()
        source = _place_of(node)
    elif layout.c_contiguous and layout.nbytes <= _UPLOADED_BYTES:
        data = source[: layout.itemsize] * layout.size
        backend.upload_bytes(target.buffer, target.offset * layout.itemsize, data)
        return True
    columns = layout.shape[-1] if layout.ndim else 1
    backend.patches.add(layout.dtype, layout.size, columns, _place_of(target), source)
    return True


def _place_of(node: Node) -> tuple[Any, int, int, int]:
    strides = broadcast_strides(node.layout, 2)
    return node.buffer, node.offset, strides[0], strides[1]
