"""A write to most of an array that is still being read goes to a new buffer, in one pass.

Its readers keep the old buffer, from which the margins are copied over.
"""

from typing import Any

from ..evaluate import run
from ..graph import Node, leaf, new_leaf
from ..plans.margins import Margins
from ..thresholds import thresholds
from ..trace import Trace


def is_most_of(whole: Node, part: Node) -> bool:
    """Whether a write to this part is large enough for the rule."""
    return part.layout.size >= max(thresholds.stencil_size, 0.8 * whole.layout.size)


def write_to_new_buffer(storage: Any, trace: Trace, old: Node, margins: Margins) -> None:
    backend = storage.backend
    new = new_leaf(backend, storage.present_node().layout)
    # The margins come last: the host prepares their launch while the long kernel runs.
    run(backend, trace, (leaf(new.buffer, old.layout, old.offset),), trace.nodes[-1].args)
    margins.copy(backend, old.buffer, new.buffer)
    new.owner = storage.present_node().owner
    storage.value = new
