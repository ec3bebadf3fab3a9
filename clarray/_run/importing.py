"""Makes `import numpy` give clarray in the user's own modules, and NumPy in installed libraries."""

import functools
import sys
from collections.abc import Callable
from typing import Any

from .._meta.origins import is_own_module
from .._meta.settings import IS_COMPILED


def swapping(importer: Any, on_pytest: Callable[[], None]) -> Any:
    @functools.wraps(importer)
    def swap(name: str, *args: Any, **kwargs: Any) -> Any:
        module = importer(name, *args, **kwargs)
        if name == "_pytest.assertion":
            on_pytest()
        if name.partition(".")[0] != "numpy":
            return module
        top, *parts = module.__name__.split(".")
        # A relative import can be of the user's own module named numpy. NumPy's private modules
        # have no counterpart, and the name of one may be a function's too.
        if top != "numpy" or "._" in module.__name__ or not _is_imported_by_user():
            return module
        return functools.reduce(getattr, parts, sys.modules["clarray"])

    return swap


def _is_imported_by_user() -> bool:
    try:
        frame: Any = sys._getframe(0 if IS_COMPILED else 2)
    except ValueError:  # C code, in a thread of its own
        return False
    # Code given to `exec` belongs to whoever gave it.
    while frame and "__file__" not in frame.f_globals:
        if frame.f_globals.get("__name__") == "__main__":
            break
        frame = frame.f_back
    return frame is not None and is_own_module(frame.f_globals)
