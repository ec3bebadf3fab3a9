"""Launches that call the driver itself, which only `direct.pyx` can do."""

from collections.abc import Sequence
from typing import Any


def launch_directly(
    queue: int, kernel: int, global_size: Sequence[int], group_size: Any, arguments: Sequence[Any]
) -> bool:
    """Whether it has launched the kernel. If not, pyopencl is to do that, or to say what is wrong.

    `queue` and `kernel` are addresses. The launch has no event.
    """
    return False
