"""What a device refuses, and planning again for a kernel that takes smaller groups than it does.

That limit depends on the kernel's registers, so it is known only after the build. And some drivers
report less than they accept, so only a refused launch counts. It lowers the device's `group_size`
for good, and whoever chose the size then starts again.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from .._meta.signals import HostData

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# Ways to free memory that the layers above know of. A pool calls each with itself before it fails.
memory_remedies: list[Callable[[Any], None]] = []
_plan_caches: list[Any] = []
_lowerings = 0


class GroupTooLarge(RuntimeError):
    """A launch was refused, and so has changed nothing."""

    def __init__(self, backend: Any, kernel: str, asked: int, limit: int) -> None:
        super().__init__(
            f"the kernel {kernel} takes at most {limit} work-items in a group on "
            f"{backend.device.name}, not {asked}"
        )
        self.backend, self.limit = backend, limit


class NoRoom(RuntimeError):
    """The only driver cannot start, because no disk has room for its files."""


class LoopsTooLong(HostData, RuntimeError):
    """A launch was undone. NumPy takes the call, if it is one that NumPy can take."""


def replanned(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """For a function that chooses a group size and launches: call it again after a refusal.

    Before its last launch, it must change nothing but its own temporaries.
    """

    @wraps(function)
    def within_limits(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        global _lowerings
        while True:
            when_planned = _lowerings
            try:
                return function(*args, **kwargs)
            except GroupTooLarge as refusal:
                if refusal.limit < refusal.backend.largest_group:
                    refusal.backend.limit_groups(refusal.limit)
                    _lowerings += 1
                if _lowerings == when_planned:  # a new plan would be the same
                    raise
                forget_plans()

    return within_limits


def plan_cache(size: int) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """`lru_cache`, for results that depend on a device's limits."""

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        _plan_caches.append(cached := lru_cache(size)(function))
        return cached

    return decorate


def forget_plans() -> None:
    for cached in _plan_caches:
        cached.cache_clear()
