"""A write to most of an array that is still being read goes to a new buffer, in one pass.

Its readers keep the old buffer, from which the margins are copied over.
"""

from typing import Any

from ..evaluate import run
from ..graph import Node, leaf, new_leaf
from ..plans.margins import Margins, margins_around
from ..thresholds import thresholds
from ..trace import Trace


def margins_to_copy(whole: Node, part: Node) -> Margins | None:
    """None unless a write to this part suits the rule."""
    if part.layout.size < max(thresholds.stencil_size, 0.8 * whole.layout.size):
        return None
    return margins_around(whole.layout, part.layout, part.offset)


def write_to_new_buffer(storage: Any, trace: Trace, old: Node, margins: Margins) -> None:
    backend = storage.backend
    new = new_leaf(backend, storage.node.layout)
    # The margins come last: the host prepares their launch while the long kernel runs.
    run(backend, trace, (leaf(new.buffer, old.layout, old.offset),), trace.nodes[-1].args)
    margins.copy(backend, old.buffer, new.buffer)
    new.owner = storage.node.owner
    storage.value = new
