"""Commands that call the driver itself, which only `direct.pyx` can do."""

from collections.abc import Sequence
from typing import Any

import numpy


class DirectQueue:
    """A method that gives False has left its command to pyopencl, which can say what is wrong."""

    def __init__(self, address: int) -> None:
        self.room = 0  # how many more commands may go without an event
        self.unwatched = 0  # how many have, since the latest event
        self.sent: list[bytes] = []  # what those have uploaded, which the driver may yet read

    def launch(
        self, kernel: Any, global_size: Sequence[int], group_size: Any, arguments: Sequence[Any]
    ) -> bool:
        return False

    def write(self, buffer: Any, start: int, data: bytes) -> bool:
        return False

    def read(self, buffer: Any, start: int, host: numpy.ndarray, landing: Any) -> bool:
        """Fill a dense array by way of the pinned `landing`, if that takes only moments."""
        return False
