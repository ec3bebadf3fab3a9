"""The engine's settings and thresholds for a run."""

import contextlib
import functools
import gc
import operator
from typing import NamedTuple

import clarray
from clarray._array import estimates
from clarray._engine.storage import View
from clarray._engine.thresholds import thresholds
from clarray._meta.settings import settings
from clarray._meta.signals import HostData
from clarray._runtime.devices import backend_of
from clarray._runtime.limits import forget_plans
from tests.abilities import has

# With these, the rules for large arrays and long programs apply to small and short ones.
_LOWERED = {
    "stencil_size": 0,
    "search_debt": 0,
    "graph_nodes": 16,
    "pending_values": 6,
    "repeated_divisions": 32,
    "pending_list": 24,
    "kernel_operands": 8,
    "sliced_size": 8,
    "uncopied_size": 8,
}
# These call for kernels of their own, so the generic tier goes without them.
_LOWERED_WITH_BUILDS = {
    **_LOWERED,
    "hot_launches": 12,
    "watched_size": 0,
    "unread_times": 1,
    "small": 8,
    "promised_row": 2,
    "cpu_block": 64,
    "joined_size": 8,
    "rolled_size": 8,
}


class Configuration(NamedTuple):
    tier: str = "generic"  # or "fused", or "chosen" by the engine as for a user
    fusion: bool = True
    schedules: str = "cpu"
    scalars: str = "device"
    thresholds: str = "real"  # or "lowered"
    fallback: str = "error"
    placement: str = (
        "device"  # or "auto", or "tiny" for the rule as if launches cost next to nothing
    )
    moves: bool = False  # whether Storages are moved at random between the lines

    @contextlib.contextmanager
    def applied(self):
        backend = backend_of()
        changes = [
            (settings, "tier", None if self.tier == "chosen" else self.tier),
            (settings, "fusion", self.fusion),
            (settings, "host_scalars", self.scalars == "host"),
            (settings, "fallback", self.fallback),
            (settings, "placement", "device" if self.placement == "device" else "auto"),
            (backend, "gpu_schedules", self.schedules == "gpu" or not has("long loops")),
            (backend, "_queue_is_lent", False),
        ]
        with contextlib.ExitStack() as stack:
            if self.placement == "tiny":
                changes += _tiny_thresholds()
            if self.thresholds == "lowered":
                lowered = _LOWERED if self.tier == "generic" else _LOWERED_WITH_BUILDS
                changes += [(thresholds, *field) for field in lowered.items()]
                if self.tier != "generic":
                    forget_plans()  # whose keys do not hold the thresholds
                    stack.callback(forget_plans)
            for owner, name, value in changes:
                stack.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, value)
            yield


def _tiny_thresholds():
    """Work on some twenty elements then pays on a device, and a move takes a few operations."""
    for speeds in (estimates.GPU, estimates.CPU):
        for name in ("launch", "upload", "download", "planning", "loading", "building"):
            yield speeds, name, 10
    for cost in _costs():
        yield cost, "limit", min(cost.limit, 4)
        yield cost, "limit_of_one", min(cost.limit_of_one, 4)
        yield cost, "cpu_speedup", 50


@functools.cache
def _costs():
    for name in ("add", "sub", "mul", "truediv", "and", "or", "xor"):  # made at their first use
        getattr(operator, f"__i{name}__")(clarray.ones(0, float if name == "truediv" else int), 1)
    return [x for x in gc.get_objects() if type(x) is estimates.Cost]


def move_at_random(values, random):
    """Leave some of the arrays' Storages on the host, on the device or on both."""
    for value in values:
        if isinstance(value, View) and random.random() < 0.3 and not value._storage.is_shared:
            storage, side = value._storage, random.choice(["host", "device"])
            with contextlib.suppress(HostData):  # it is lent
                storage.bring_to_host() if side == "host" else storage.bring_to_device()
                if random.random() < 0.5:
                    storage.claim_for_host() if side == "host" else storage.leave_host()
