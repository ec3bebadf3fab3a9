"""A hold on some device memory. Where there is a compiler, `buffer.pyx` has it."""

from collections.abc import Callable
from typing import Any


class Buffer:
    __slots__ = ("handle", "address", "nbytes", "is_shared", "__del__")
    # Called as it dies. It is a built-in, since a finaliser in Python would swallow a Ctrl-C.
    # It can run on any thread, in the middle of anything, so it only leaves a note.
    farewell: Callable[[], None]

    def __init__(self, handle: Any, nbytes: int) -> None:
        self.handle = handle
        self.address: int = handle.int_ptr
        self.nbytes = nbytes
        # Whether another library holds the memory too. The driver frees it once both have let go.
        self.is_shared = False


Buffer.farewell = vars(Buffer)["__del__"]
