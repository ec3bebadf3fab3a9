"""The choice between the generic kernels and building a fused one."""

from typing import TYPE_CHECKING

from ..._codegen.body import Step
from ..._meta.settings import settings

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

# A structure earns a kernel of its own once the generic kernels have spent this many launches on
# it. Counting launches rather than time keeps every run of a program alike.
_HOT = 200
# A generic kernel gets through this many elements in the time of a launch.
_CPU_ELEMENTS_PER_LAUNCH, _GPU_ELEMENTS_PER_LAUNCH = 2**12, 2**16
_MAX_COLD_LAUNCHES = 64
_MAX_STRUCTURES = 4096
_heat: dict[object, int] = {}


def is_cold(backend: "Backend", steps: tuple[Step, ...], size: int) -> bool:
    """Whether the work is too small and too rare to be worth a build."""
    if settings.tier:
        return settings.tier == "generic" and size < 2**31 and _have_generic_kernels(steps)
    launches = _launches_per_step(backend, size)
    if launches > _MAX_COLD_LAUNCHES:
        return False
    heat = _heat.get(steps, 0)
    if heat >= _HOT or not _have_generic_kernels(steps):
        return False
    if len(_heat) >= _MAX_STRUCTURES:
        _heat.clear()
    _heat[steps] = heat + launches * sum(len(step) > 1 for step in steps)
    return True


def can_go_on_while_building(backend: "Backend", steps: tuple[Step, ...], size: int) -> bool:
    """Whether the generic kernels stand in until the fused one is built."""
    if settings.tier or not backend.builds_in_background:
        return False
    return _launches_per_step(backend, size) <= _MAX_COLD_LAUNCHES and _have_generic_kernels(steps)


def _launches_per_step(backend: "Backend", size: int) -> int:
    return -(-size // (_CPU_ELEMENTS_PER_LAUNCH if backend.is_cpu else _GPU_ELEMENTS_PER_LAUNCH))


def _have_generic_kernels(steps: tuple[Step, ...]) -> bool:
    """None takes four operands, as a wrap or a user's ufunc may."""
    return max(map(len, steps)) <= 4
