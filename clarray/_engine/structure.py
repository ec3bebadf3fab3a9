"""What holds for a kernel's steps, whatever their data: one lookup finds all that is known."""

from typing import Any

from .._codegen.body import Step
from .._meta.operations import COSTLY
from .._runtime.watchdog import fused_work
from .state import state
from .thresholds import thresholds


class Structure:
    """Made by `structure_of`. It hashes by identity, which makes it a cheap key."""

    def __init__(self, steps: tuple[Step, ...]) -> None:
        operations = [step[0] for step in steps]
        dtypes = {dtype for x in operations for dtype in (*x.inputs, x.output)}
        self.steps = steps
        self.sources = [step[0].name for step in steps if len(step) == 1]
        self.cost = sum([x.cost for x in operations])
        self.has_costly_step = max([x.cost for x in operations], default=0) >= COSTLY
        self.has_complex = "c" in [dtype.kind for dtype in dtypes]
        self.widest_value = max([dtype.itemsize for dtype in dtypes], default=0)
        self.work_per_element = fused_work(1, self.cost, self.widest_value)
        self.loaded_bytes = sum([x.output.itemsize for x in operations if x.name == "load"])
        # None takes four operands, as a wrap or a user's ufunc may.
        self.has_generic_kernels = max(map(len, steps), default=0) <= 4
        self.heat = 0  # the generic launches that it has taken
        self.is_built_early = False  # without having earned it
        self.watches: dict[int, Any] = {}  # of its extra outputs, by step


def structure_of(steps: tuple[Step, ...]) -> Structure:
    structure = state.structures.get(steps)
    if structure is None:
        if len(state.structures) >= thresholds.structures:
            state.structures.clear()
        structure = state.structures[steps] = Structure(steps)
    return structure
