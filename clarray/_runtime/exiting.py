"""The end of the process, at which finalisers may still read arrays.

By then Python imports nothing, starts no thread, and has frozen every daemon thread where it stood.
"""

import atexit
import builtins
import sys
import weakref
from collections.abc import Callable
from importlib.machinery import BuiltinImporter, FrozenImporter, PathFinder
from types import ModuleType
from typing import Any

# These cannot be imported a second time. Keeping any others would put off their finalisers.
_KEPT_PACKAGES = {"clarray", "numpy", "pyopencl", "siphash24", *sys.builtin_module_names}

_steps: list[Callable[[], object]] = []
# Each namespace that Python is about to empty, with what importing needs of it.
_kept: list[tuple[dict[str, Any], dict[str, Any]]] = []


def after_exit_handlers(step: Callable[[], object]) -> None:
    """Call `step` once every exit handler has run, after the steps that were given earlier."""
    _steps.append(step)


def keep_imports() -> None:
    """Let finalisers import, as NumPy does to name a dtype and pyopencl to make a kernel."""
    modules = {
        name: module
        for name, module in sys.modules.copy().items()
        if name.partition(".")[0] in _KEPT_PACKAGES or name.startswith("_frozen_importlib")
    }
    machinery = {
        "meta_path": [BuiltinImporter, FrozenImporter, PathFinder],
        "path": sys.path,
        "path_hooks": sys.path_hooks,
        "path_importer_cache": {},
    }
    _kept[:] = (sys.modules, modules), (vars(sys), machinery), (vars(builtins), {"open": open})
    # It dies in the collection that finalises the program's globals, where callbacks come first.
    herald: Any = sys.modules.setdefault(f"{__name__}.herald", ModuleType("herald"))
    herald.cycle = herald
    vars(sys)["_clarray_herald"] = weakref.ref(herald, restore_imports)


def restore_imports(*_: object) -> None:
    if sys.is_finalizing():
        for namespace, entries in _kept:
            namespace.update(entries)


class _Ending:
    """Python drops its exit handlers after running the last, or in a worker without running any."""

    is_due = False

    def __call__(self) -> None:
        self.is_due = True

    def __del__(self) -> None:
        if self.is_due:
            for step in _steps:
                step()


atexit.register(_Ending())
