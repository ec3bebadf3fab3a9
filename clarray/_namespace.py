"""Gives a module of clarray every public name of its NumPy counterpart."""

import importlib.util
import inspect
import sys
from types import ModuleType
from typing import Any

import numpy

from . import _help
from ._array.calls import Routine
from ._array.functions import routine
from ._array.ufunc import UFUNCS, ufunc
from ._interop.cupy_names import ADVICE
from ._meta.settings import settings


class Mirror(ModuleType):
    """The class of the modules that stand for NumPy's."""

    def __numpy_module__(self) -> ModuleType:
        return importlib.import_module("numpy" + self.__name__.removeprefix("clarray"))

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        """Under `clarray run`, `vars` lists the functions that have not been used yet too."""
        members: dict[str, Any] = super().__dict__
        if settings.running_script:
            for name, value in list(vars(self.__numpy_module__()).items()):
                if name[0] != "_" and name not in members and not inspect.ismodule(value):
                    getattr(self, name)
        return members

    def __reduce__(self) -> tuple[Any, ...]:
        """A function that is pickled with its code takes along the modules that it uses."""
        module = self.__numpy_module__() if settings.running_script else self
        return importlib.import_module, (module.__name__,)


def claim(namespace: dict[str, Any]) -> None:
    """Have pickles find the functions and classes of a public module under that name."""
    for name, value in namespace.items():
        is_named = name[0] != "_" and getattr(value, "__qualname__", None) == name
        # Compiled, the class `ufunc` cannot be changed.
        if is_named and value is not ufunc and value.__module__.startswith("clarray._"):
            value.__module__ = namespace["__name__"]


def mirror(
    namespace: dict[str, Any], own_names: tuple[str, ...] = (), own_modules: tuple[str, ...] = ()
) -> None:
    """Fill in the `globals()` of the module, name by name as they are used.

    What it defines itself stays. Any other name is a function or ufunc whose calls are placed, or
    NumPy's own constant, class or submodule. The last two arguments name what NumPy lacks.
    """
    path = namespace["__name__"].partition(".")[2]
    prefix = f"{path}." if path else ""
    original = importlib.import_module(f"numpy.{path}" if path else "numpy")

    def find(name: str) -> Any:
        if name.startswith("__") and name != "__config__":
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        if name in own_modules:
            return importlib.import_module(f"{namespace['__name__']}.{name}")
        if name in ADVICE and not path:
            raise AttributeError(ADVICE[name])
        value = getattr(original, name)
        if isinstance(value, numpy.ufunc) and value in UFUNCS:
            value = UFUNCS[value]
        elif inspect.ismodule(value) and "__path__" in namespace:
            value = _submodule(f"{namespace['__name__']}.{name}", value)
        elif callable(value) and not inspect.isclass(value):
            value = routine(prefix + name)
        if isinstance(value, Routine) and name in _help.DIFFERENCES:
            value.__doc__ = _help.text_for(name, getattr(original, name))
        namespace[name] = value
        return value

    claim(namespace)
    _help.document(namespace, original)
    names = {*getattr(original, "__all__", ()), *own_names}
    namespace["__all__"] = sorted(name for name in names if not name.startswith("_"))
    submodules = [name for name, x in namespace.items() if inspect.ismodule(x) and name[0] != "_"]
    namespace["__getattr__"] = find
    namespace["__dir__"] = lambda: sorted({*names, *submodules, *own_modules})
    sys.modules[namespace["__name__"]].__class__ = Mirror


def _submodule(name: str, original: Any) -> Any:
    return importlib.import_module(name) if importlib.util.find_spec(name) else original
