"""Whose code a module is. No other module asks that, and nothing else is asked about a caller."""

import functools
import os
import sys
from collections.abc import Mapping
from types import ModuleType
from typing import Any

OWN = "the user's"
STANDARD = "the standard library"
CLARRAY = "clarray"
NUMPY = "NumPy"
TOLERANT = "a library that takes any array"
LIBRARY = "a library that needs NumPy's arrays"

# These compute on any array, or only pass it along.
_TOLERANT = frozenset(
    """array_api_compat array_api_extra dask distributed opt_einsum xarray
    IPython _pytest hypothesis pluggy pytest tqdm""".split()  # noqa: SIM905
)
_TOLERANT_IN_ARRAY_API_MODE = ("scipy", "sklearn")
# These compile the user's functions, and know NumPy's functions in them by identity.
COMPILERS = frozenset(["numba", "taichi", "torch.compile", "torch.export", "warp"])
# The parts of the standard library that pass arrays on to C.
FOREIGN_CALLS = ("ctypes", "_ctypes")

# Packages that are the user's even if they are installed.
own_packages = {"__main__"}
# By a module's file, or by its name if it has none.
known: dict[str, str] = {}
left_to_numpy: set[str] = set()
_members_of = vars(ModuleType)["__dict__"].__get__


def origin_of(namespace: Mapping[str, Any]) -> str:
    """For a module's globals."""
    name, file = namespace.get("__name__"), namespace.get("__file__")
    return origin_at(name if type(name) is str else "", file if type(file) is str else None)


def origin_of_module(name: Any) -> str:
    """For the `__module__` of a class or function, which may be anything."""
    if type(name) is not str:
        return LIBRARY
    return origin_at(name, file_of(sys.modules.get(name)))


def file_of(module: Any) -> str | None:
    """Without running its code, which a module that loads lazily would."""
    if not issubclass(type(module), ModuleType):
        return None
    file = _members_of(module).get("__file__")
    return file if type(file) is str else None


def origin_at(name: str, file: str | None) -> str:
    origin = known.get(file or name)
    if origin is None:
        origin = known[file or name] = _work_out(name, file)
    return origin


def is_own_module(namespace: Mapping[str, Any]) -> bool:
    return origin_of(namespace) is OWN


def leave_to_numpy(file_or_name: str) -> None:
    """From now on, this module of the user's counts as a library."""
    known[file_or_name] = LIBRARY
    left_to_numpy.add(file_or_name)


def _work_out(name: str, file: str | None) -> str:
    top = name.partition(".")[0]
    if top in ("numpy", "clarray"):
        return NUMPY if top == "numpy" else CLARRAY
    is_compiled = file is not None and file.endswith((".so", ".pyd"))
    if not is_compiled and (top in own_packages or (file and not _is_installed(name, file))):
        return OWN
    if top in sys.stdlib_module_names:
        return LIBRARY if top in FOREIGN_CALLS else STANDARD
    if top in _TOLERANT_IN_ARRAY_API_MODE and os.environ.get("SCIPY_ARRAY_API") == "1":
        return TOLERANT
    return TOLERANT if top in _TOLERANT else LIBRARY


def _is_installed(name: str, file: str) -> bool:
    if _is_among_packages(file) or file.startswith(os.path.dirname(os.__file__) + os.sep):
        return True
    path = os.path.realpath(file)
    if _is_among_packages(path):
        return True
    # `pip install --target` can put a library in any folder, with its record beside it.
    for _ in range(1 + name.count(".") + os.path.basename(path).startswith("__init__.")):
        path = os.path.dirname(path)
    return _has_records(path)


def _is_among_packages(path: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))


@functools.cache
def _has_records(folder: str) -> bool:
    try:
        return any(entry.endswith(".dist-info") for entry in os.listdir(folder))
    except OSError:
        return False
