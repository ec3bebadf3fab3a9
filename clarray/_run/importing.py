"""What takes the place of the built-ins `__import__` and `compile`."""

import functools
import os
import sys
from collections.abc import Callable
from typing import Any

from .._meta.origins import is_own_module
from .._meta.settings import IS_COMPILED
from .loading import compile_main, is_own_script


def swapping(importer: Any, on_pytest: Callable[[], None], on_clarray: Callable[[], None]) -> Any:
    """`import numpy` gives clarray in the user's own modules, and NumPy in installed libraries."""

    @functools.wraps(importer)
    def swap(name: str, *args: Any, **kwargs: Any) -> Any:
        module = importer(name, *args, **kwargs)
        if name == "_pytest.assertion":
            on_pytest()
        if name.partition(".")[0] == "clarray" and _is_imported_by_user():
            on_clarray()
        if name.partition(".")[0] != "numpy":
            return module
        top, *parts = module.__name__.split(".")
        # A relative import can be of the user's own module named numpy. NumPy's private modules
        # have no counterpart, and the name of one may be a function's too.
        if top != "numpy" or "._" in module.__name__ or not _is_imported_by_user():
            return module
        return functools.reduce(getattr, parts, sys.modules["clarray"])

    return swap


def rewriting_scripts(compile_plain: Any) -> Any:
    """pdb, cProfile, `runpy.run_path` and `%run` compile a script themselves, in just this way.

    Python 3.15 adds `module`. What compiles code to store it, as the import system does, also
    passes `dont_inherit`.
    """

    @functools.wraps(compile_plain)
    def compile_source(*args: Any, **kwargs: Any) -> Any:
        is_program = len(args) == 3 and kwargs.keys() <= {"module"} and args[2] == "exec"
        if is_program and isinstance(args[0], (str, bytes)):
            file = str(os.fsdecode(args[1]))
            if is_own_script(file):
                return compile_main(args[0], file)
        return compile_plain(*args, **kwargs)

    return compile_source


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
