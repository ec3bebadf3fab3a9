"""A pending value is stored before a broadcast that would repeat much of its work."""

from ..graph import Node, nodes_below
from ..state import state
from ..thresholds import thresholds

# Light, but many times slower than an addition.
_DIVISIONS = frozenset(["divide", "reciprocal", "sqrt"])


def is_too_slow_to_broadcast(node: Node, size: int) -> bool:
    """Whether repeating a pending value's work for `size` elements is worse than a launch."""
    if node.weight > thresholds.light_weight:
        return True
    if size < thresholds.repeated_divisions or size < 16 * node.layout.size:
        return False
    nodes = nodes_below(node)
    # Storing what reads a promised result would keep its rows from sharing a kernel.
    is_promised = any(n.buffer in state.promises for n in nodes)
    return not is_promised and any(n.operation.name in _DIVISIONS for n in nodes)
