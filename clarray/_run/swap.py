"""Turns on, and off again, all that lets clarray stand in for NumPy in this process."""

import builtins
import importlib
import importlib.machinery
import os
import sys
import threading
from typing import Any, NoReturn

import numpy

from .._array.classes import Array, class_watchers, ndarray
from .._array.host_classes import ArrayType, members_for_either
from .._meta.origins import own_packages
from .._meta.settings import settings
from . import dispatch, loading, pytest_hook, tracebacks
from .importing import rewriting_scripts, swapping

_INHERITED = object()
# What has been changed: the owner, the attribute, and the value that it had.
_originals: list[tuple[Any, str, Any]] = []


def install(own_package: str | None = None) -> None:
    """`own_package` counts as the user's even if it is installed."""
    if own_package:
        own_packages.add(own_package)
    if _originals:
        return
    clarray = sys.modules["clarray"]
    for owner, name in (builtins, "__import__"), (importlib, "import_module"):
        replace(owner, name, swapping(getattr(owner, name), _join_pytest, allow_cupys_methods))
    replace(builtins, "compile", rewriting_scripts(builtins.compile))
    replace(importlib.machinery.SourceFileLoader, "get_code", loading.get_code)
    replace(threading, "excepthook", tracebacks.for_threads(threading.excepthook))
    replace(ndarray, "__array_ufunc__", dispatch.array_ufunc)
    replace(ndarray, "__array_function__", dispatch.array_function)
    replace(ndarray, "_baseclass", numpy.ndarray)  # or numpy.ma would view its data as ours
    replace(ndarray, "get", property(_lack_get))
    class_watchers.append(dispatch.watching_class(_serve_libraries))
    for name, member in members_for_either().items():
        replace(ArrayType, name, member)
    # Scripts compare NumPy's version, and expect NumPy's names alone from `import *`.
    replace(clarray, "__version__", numpy.__version__)
    replace(clarray, "__all__", list(numpy.__all__))
    replace(settings, "running_script", True)
    if not os.environ.get("CLARRAY_SCALARS"):
        replace(settings, "host_scalars", os.environ.get("SCIPY_ARRAY_API") != "1")
    _join_pytest()


def uninstall() -> None:
    class_watchers.clear()
    while _originals:
        _set(*_originals.pop())


def replace(owner: Any, name: str, value: Any) -> None:
    """Until `uninstall`."""
    is_class = isinstance(owner, type)
    previous = vars(owner).get(name, _INHERITED) if is_class else getattr(owner, name)
    _originals.append((owner, name, previous))
    _set(owner, name, value)


def _set(owner: Any, name: str, value: Any) -> None:
    # A property of the metaclass would intercept the assignment.
    in_the_way = vars(ArrayType).get(name) if owner is ndarray else None
    if in_the_way:
        delattr(ArrayType, name)
    if value is _INHERITED:
        delattr(owner, name)
    else:
        setattr(owner, name, value)
    if in_the_way:
        setattr(ArrayType, name, in_the_way)


def _lack_get(array: Any) -> NoReturn:
    """A NumPy program may tell a dict from an array by this method."""
    raise AttributeError("'numpy.ndarray' object has no attribute 'get'")


def allow_cupys_methods() -> None:
    """For a program that imports clarray by that name."""
    if type(vars(ndarray).get("get")) is property:
        replace(ndarray, "get", Array.get)


def _serve_libraries() -> None:
    """Not from the start, because each of these methods then has to look at its caller."""
    class_watchers.clear()
    for name, member in dispatch.members_for_libraries().items():
        replace(ndarray, name, member)


def _join_pytest() -> None:
    loader = getattr(sys.modules.get(pytest_hook.REWRITER), "AssertionRewritingHook", None)
    if loader and not any(owner is loader for owner, _, _ in _originals):
        replace(loader, "exec_module", pytest_hook.executing(loader.exec_module))
        for name, module in list(sys.modules.items()):
            if name.startswith("clarray._"):
                module.__tracebackhide__ = not settings.debug  # type: ignore[attr-defined]
