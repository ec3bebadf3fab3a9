"""Modules under other names: NumPy's submodules that we have no version of, such as `clarray.ma`,
and those that pickles of the first release name.
"""

import importlib
import importlib.util
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from ._interop.cupy_names import ADVICE

_PACKAGE = Path(__file__).parent
_PICKLED = {
    "clarray._routines.conversion": "clarray",
    "clarray._routines.image": "clarray._algorithms.image",
    "clarray._routines.image.crop": "clarray._algorithms.image.crop",
    "clarray._routines.image.pyramids": "clarray._algorithms.image.pyramids",
    "clarray._routines.index_notation": "clarray._routines.indexing.bracketed",
    "clarray._routines.opencl.sharing": "clarray.opencl",
}


def _real_name(name: str) -> str:
    return _PICKLED.get(name) or "numpy" + name.removeprefix("clarray")


def _is_numpys(name: str) -> bool:
    package, *parts = name.split(".")
    if package != "clarray" or not parts or any(part.startswith("_") for part in parts):
        return False
    is_ours = PathFinder.find_spec(name, [str(_PACKAGE.joinpath(*parts[:-1]))]) is not None
    return not is_ours and importlib.util.find_spec(_real_name(name)) is not None


class _Aliases:
    """A finder and a loader. Their base classes would add 9 ms to every start."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name == "clarray.cuda":
            raise ModuleNotFoundError(ADVICE["cuda"])
        return ModuleSpec(name, self) if name in _PICKLED or _is_numpys(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: Any) -> None:
        """Python's own kind of module will do."""

    def exec_module(self, module: ModuleType) -> None:
        # An import returns what is in `sys.modules` once the module has run.
        sys.modules[module.__name__] = importlib.import_module(_real_name(module.__name__))


def install() -> None:
    # First, or Python would load a second copy of `polynomial.chebyshev` from NumPy's folder.
    sys.meta_path.insert(0, _Aliases())
