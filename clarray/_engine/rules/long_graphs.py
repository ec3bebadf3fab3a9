"""Where to cut a graph that has grown too large for one kernel.

A cut at a value that the user has named falls at the same place in every turn of a loop, so the
loop needs one kernel rather than one for each of its operations.
"""

from collections.abc import Iterator

from ..graph import VIEW, Node, nodes_below
from ..state import state
from ..thresholds import thresholds


def cuts(root: Node, serial: int) -> Iterator[Node]:
    """The older parts of the graph. The caller stores each before it asks for the next."""
    half = thresholds.graph_nodes // 2
    for reference in state.pending[::-1][: thresholds.named_cuts]:
        storage = reference()
        if storage is None or (node := storage.value) is None or node in root.args or not node.args:
            continue
        if node.oldest == root.oldest and node.weight > half:
            yield node
            break
    while _weigh_again(root, serial) > half:
        node = max(_pending_arguments(root), key=lambda arg: arg.weight)
        yield node.args[0] if node.operation is VIEW and node.args[0].args else node


def _pending_arguments(node: Node) -> list[Node]:
    return [arg for arg in node.args if type(arg) is Node and arg.args]


def _weigh_again(root: Node, serial: int) -> int:
    """Count the pending Nodes below `root`, and take what is stored out of their estimates."""
    nodes = [node for node in nodes_below(root) if node.args]
    for node in nodes:
        node.weight = node.operation.cost + sum([arg.weight for arg in _pending_arguments(node)])
        node.oldest = serial - len(nodes)
    return len(nodes)
