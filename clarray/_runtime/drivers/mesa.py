"""Mesa's drivers."""

from typing import Any


def cuts_loops_short(handle: Any) -> bool:
    """llvmpipe emulates a GPU, and silently ends the loops of a work-item after 65,535 turns."""
    return handle.name.startswith("llvmpipe")


def is_clover(handle: Any) -> bool:
    return handle.platform.name == "Clover"
