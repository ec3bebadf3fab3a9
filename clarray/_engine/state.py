"""All that the engine remembers between calls, but for its caches of plans."""

from typing import Any
from weakref import WeakValueDictionary


class State:
    def __init__(self) -> None:
        # Weakly, the Storages that were given a pending Node, oldest first. Many are dead or
        # stored by now. Any thread appends, without the lock.
        self.pending: list[Any] = []
        # The number of the latest pending Node.
        self.serial = 0
        # How many Nodes the searches for readers have passed in vain.
        self.search_debt = 0
        # By the buffer that each will fill. Oldest first, so each follows those that it reads.
        self.promises: dict[Any, Any] = {}
        # Weakly, the Storages that were made as selections, oldest first.
        self.selections: list[Any] = []
        # How many more selections are compacted at their first reduction.
        self.hasty_selections = 0
        # By their steps.
        self.structures: dict[Any, Any] = {}
        # Weakly, the Storages that have had a value on a device, which a forked child would lose.
        self.on_devices: list[Any] = []
        # The length at which the dead ones are dropped from that list.
        self.pruning_length = 1024
        # The Storages whose buffers pyopencl holds too, by address.
        self.shared: Any = WeakValueDictionary()


state = State()
