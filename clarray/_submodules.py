"""Lets `import clarray.ma` and the like give the submodules of NumPy that we have no version of."""

import importlib
import importlib.machinery
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

_PACKAGE = Path(__file__).parent


def _in_numpy(name: str) -> str:
    return "numpy" + name.removeprefix("clarray")


class _Aliases:
    """A finder and a loader. Their base classes would add 9 ms to every start."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        package, *parts = name.split(".")
        if package != "clarray" or not parts or any(part.startswith("_") for part in parts):
            return None
        folder = str(_PACKAGE.joinpath(*parts[:-1]))
        is_ours = importlib.machinery.PathFinder.find_spec(name, [folder]) is not None
        if is_ours or importlib.util.find_spec(_in_numpy(name)) is None:
            return None
        return importlib.machinery.ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: Any) -> None:
        """Python's own kind of module will do."""

    def exec_module(self, module: ModuleType) -> None:
        # An import returns what is in `sys.modules` once the module has run.
        sys.modules[module.__name__] = importlib.import_module(_in_numpy(module.__name__))


def install() -> None:
    # First, or Python would load a second copy of `polynomial.chebyshev` from NumPy's folder.
    sys.meta_path.insert(0, _Aliases())
