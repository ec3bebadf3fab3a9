"""Which of SciPy's functions have a device path, and what each costs, for the placement rule.

There is a module for each of SciPy's, with a dict `COSTS`. The times are SciPy's for each unit of
work, to within a factor of two or so, and the speed-ups those of two CPU cores.
"""

import functools
import importlib
import pkgutil
from typing import Any

from ...._array.estimates import Cost

# Such as "sparse.linalg", whose file is `sparse_linalg.py`.
MODULES = tuple(module.name.replace("_", ".") for module in pkgutil.iter_modules(__path__))


@functools.cache
def costs_in(module: str) -> dict[str, Cost]:
    if module not in MODULES:
        return {}
    table: Any = importlib.import_module(f"{__name__}.{module.replace('.', '_')}")
    return table.COSTS
