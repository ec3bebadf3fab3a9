"""Gives a module of clarray every public name of its NumPy counterpart."""

import importlib.util
import inspect
from typing import Any

import numpy

from . import _routines  # noqa: F401  (registers the routines)
from ._array.dispatch import ROUTINES, fallback
from ._array.ufuncs import UFUNCS


def mirror(namespace: dict[str, Any]) -> None:
    """Fill in the `globals()` of the module; what it defines itself stays.

    A name is our routine or ufunc, else NumPy's function behind the gateway, else NumPy's own
    constant, class or submodule.
    """
    path = namespace["__name__"].partition(".")[2]
    prefix = f"{path}." if path else ""
    original = importlib.import_module(f"numpy.{path}" if path else "numpy")
    ours = {name.removeprefix(prefix) for name in ROUTINES if name.rpartition(".")[0] == path}

    def find(name: str) -> Any:
        if name.startswith("__") and name not in (*ours, "__config__"):
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        value = getattr(original, name, None) if name in ours else getattr(original, name)
        if isinstance(value, numpy.ufunc) and value in UFUNCS:
            value = UFUNCS[value]
        elif name in ours:
            value = ROUTINES[prefix + name]
        elif inspect.ismodule(value) and "__path__" in namespace:
            value = _submodule(f"{namespace['__name__']}.{name}", value)
        elif callable(value) and not inspect.isclass(value):
            value = fallback(prefix + name)
        namespace[name] = value
        return value

    names = {*getattr(original, "__all__", ()), *ours}
    namespace["__all__"] = sorted(
        name for name in {*names, *namespace.get("__all__", ())} if not name.startswith("_")
    )
    submodules = [name for name, x in namespace.items() if inspect.ismodule(x) and name[0] != "_"]
    namespace["__getattr__"] = find
    namespace["__dir__"] = lambda: sorted({*names, *submodules, *namespace["__all__"]})


def _submodule(name: str, original: Any) -> Any:
    return importlib.import_module(name) if importlib.util.find_spec(name) else original
