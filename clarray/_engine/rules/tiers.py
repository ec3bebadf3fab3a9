"""Small work starts on the generic kernels, and earns a kernel of its own by recurring.

The count is of launches rather than of time, which keeps every run of a program alike.
"""

from typing import TYPE_CHECKING

from ..._meta.settings import settings
from ..state import state
from ..structure import Structure
from ..thresholds import thresholds

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

# A generic kernel gets through this many elements in the time of a launch.
_CPU_ELEMENTS_PER_LAUNCH, _GPU_ELEMENTS_PER_LAUNCH = 2**12, 2**16


def is_cold(backend: "Backend", structure: Structure, size: int) -> bool:
    """Whether the work is too small and too rare to be worth a build."""
    if not structure.has_generic_kernels:
        return False
    if settings.tier:
        return settings.tier == "generic" and size < 2**31
    if structure.is_built_early or structure.heat >= thresholds.hot_launches:
        return False
    launches = _launches_per_step(backend, size)
    if launches > thresholds.cold_launches:
        return False
    # On a GPU the generic kernels take as long to build as several fused ones.
    is_early = len(state.structures) <= thresholds.early_structures
    is_early = is_early and structure.cost <= thresholds.early_weight
    if is_early and not backend.is_cpu and not settings.forces_device:
        structure.is_built_early = True
        return False
    structure.heat += launches * (len(structure.steps) - len(structure.sources))
    return True


def can_go_on_while_building(backend: "Backend", structure: Structure, size: int) -> bool:
    """Whether the generic kernels stand in until the fused one is built."""
    if settings.tier or not backend.builds_in_background or not structure.has_generic_kernels:
        return False
    is_small = _launches_per_step(backend, size) <= thresholds.cold_launches
    return is_small and not structure.is_built_early


def _launches_per_step(backend: "Backend", size: int) -> int:
    return -(-size // (_CPU_ELEMENTS_PER_LAUNCH if backend.is_cpu else _GPU_ELEMENTS_PER_LAUNCH))
