"""The end of the process, at which finalisers may still read arrays.

By then Python imports nothing, starts no thread, and has frozen every daemon thread where it stood.
"""

import atexit
import contextlib
import importlib
import sys
from collections.abc import Callable
from types import ModuleType

# What NumPy imports each time that it names a dtype, and pyopencl each time that it makes a kernel.
# Keeping any more would put off the finalisers of whatever those modules refer to.
_NEEDED = (
    "numpy", "pyopencl.invoker", "pyopencl.characterize", "pytools", "siphash24", "linecache",
    "struct", "warnings",
)  # fmt: skip

_steps: list[Callable[[], object]] = []
_library_modules: dict[str, ModuleType] = {}


def after_exit_handlers(step: Callable[[], object]) -> None:
    """Call `step` once every exit handler has run, after the steps that were given earlier."""
    _steps.append(step)


def keep_imports() -> None:
    for name in _NEEDED:
        with contextlib.suppress(ImportError):  # another pyopencl may do without it
            importlib.import_module(name)
    packages = {name.partition(".")[0] for name in _NEEDED}
    for name, module in sys.modules.copy().items():
        if name.partition(".")[0] in packages:
            _library_modules[name] = module


def restore_imports() -> None:
    """Let a finaliser use those that were kept, as planning and building a kernel do."""
    if sys.is_finalizing():
        sys.modules.update(_library_modules)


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
