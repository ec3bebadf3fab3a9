"""Pieces of one shape are joined by one kernel, which computes what they share once."""

from collections.abc import Sequence

from ..._meta.layout import dense
from ..._runtime.devices import lock
from ..access import readable
from ..evaluate import prepare, run
from ..graph import Node, copy_node, leaf
from ..storage import View


def fill_together(targets: Sequence[View], sources: tuple[Node, ...]) -> None:
    """Write parts of one shape of a new array, which nothing reads yet."""
    backend, part = targets[0]._storage.backend, targets[0]._layout
    layout = dense(part.dtype, part.shape)
    with lock:
        leaves = tuple([leaf(readable(view), view._layout, view._offset) for view in targets])
        roots = tuple([copy_node(source, layout) for source in sources])
        run(backend, prepare(backend, roots, layout), leaves, sources)
