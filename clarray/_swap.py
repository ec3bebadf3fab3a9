"""Makes `import numpy` give clarray in the user's own modules, and NumPy in installed libraries."""

import builtins
import functools
import glob
import importlib
import os
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy

from ._meta.settings import settings

_own_packages = {"__main__"}
# What `install` changed, as the arguments of the `setattr` that puts it back.
_originals: list[tuple[Any, str, Any]] = []


def install(own_package: str | None = None) -> None:
    """`own_package` counts as the user's even if it is installed."""
    if own_package:
        _own_packages.add(own_package)
    if _originals:
        return
    clarray = sys.modules["clarray"]
    _replace(builtins, "__import__", _swapping(builtins.__import__))
    _replace(importlib, "import_module", _swapping(importlib.import_module))
    # Scripts compare NumPy's version, and expect NumPy's names alone from `import *`.
    _replace(clarray, "__version__", numpy.__version__)
    _replace(clarray, "__all__", [name for name in numpy.__all__ if hasattr(clarray, name)])
    _replace(settings, "running_script", True)
    if not os.environ.get("CLARRAY_SCALARS"):
        _replace(settings, "host_scalars", os.environ.get("SCIPY_ARRAY_API") != "1")


def uninstall() -> None:
    while _originals:
        setattr(*_originals.pop())


def _replace(owner: Any, name: str, value: Any) -> None:
    _originals.append((owner, name, getattr(owner, name)))
    setattr(owner, name, value)


def _swapping(importer: Any) -> Any:
    @functools.wraps(importer)
    def swapping(name: str, *args: Any, **kwargs: Any) -> Any:
        module = importer(name, *args, **kwargs)
        if name.partition(".")[0] != "numpy" or not _imported_by_user(sys._getframe().f_back):
            return module
        top, *parts = module.__name__.split(".")
        # A relative import can be of the user's own module named numpy. NumPy's private modules
        # have no counterpart, and the name of one may be a function's too.
        if top != "numpy" or "._" in module.__name__:
            return module
        return functools.reduce(getattr, parts, sys.modules["clarray"])

    return swapping


def _imported_by_user(frame: Any) -> bool:
    # Code given to `exec` belongs to whoever gave it.
    while frame and "__file__" not in frame.f_globals and not is_own_module(frame.f_globals):
        frame = frame.f_back
    return frame is not None and is_own_module(frame.f_globals)


def is_own_module(namespace: Mapping[str, Any]) -> bool:
    name, file = namespace.get("__name__") or "", namespace.get("__file__")
    top = name.partition(".")[0]
    if top in ("numpy", "clarray"):
        return False
    return top in _own_packages or (bool(file) and not _is_installed(name, file))


@functools.lru_cache(maxsize=4096)
def _is_installed(name: str, file: str) -> bool:
    path = Path(file).resolve()
    if {"site-packages", "dist-packages"} & set(path.parts):
        return True
    if path.is_relative_to(Path(sysconfig.get_path("stdlib")).resolve()):
        return True
    # `pip install --target` can put a library in any folder, with its record beside it.
    depth = name.count(".") + (path.stem == "__init__")
    root = path.parents[min(depth, len(path.parents) - 1)]
    return any(glob.iglob("*.dist-info", root_dir=root))
