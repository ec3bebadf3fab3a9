"""A roll stays pending, as a load whose addresses jump at one index."""

from functools import lru_cache
from typing import Any

from ..._meta.dtypes import scalar_bytes
from ..._meta.layout import Layout, index_dtype, strided
from ..._meta.operations import Operation, typed
from ..._runtime.devices import lock
from ..access import stored_node
from ..graph import iota, reader_of
from ..storage import View


def wrapped(view: View, axis: int, shift: int) -> tuple[Operation, tuple[Any, ...]]:
    """The operation and arguments that roll an array by 0 < `shift` < its extent along `axis`.

    The arguments are the addresses moved back by `shift`, the index along the axis, `shift`, and
    the jump that brings the addresses of the indices below `shift` back into the array.
    """
    layout = view._layout
    operation, along, scalars = _wrapping(layout, axis, shift)
    with lock:
        start = view._offset - shift * layout.strides[axis]
        moved = reader_of(stored_node(view), "address", layout, start)
    return operation, (moved, iota(along), *scalars)


@lru_cache(maxsize=256)
def _wrapping(layout: Layout, axis: int, shift: int) -> tuple[Operation, Layout, tuple[bytes, ...]]:
    jump = layout.strides[axis] * layout.shape[axis]
    index = index_dtype(max(abs(jump), layout.shape[axis]))
    return (
        typed("wrap", (layout.dtype, index, index, index), layout.dtype),
        strided(index, layout.shape, tuple([int(k == axis) for k in range(layout.ndim)])),
        (scalar_bytes(shift, index), scalar_bytes(jump, index)),
    )
