"""The modules of `clarray.scipy`: one for each of SciPy's, filled in as it is used."""

import functools
import importlib
import importlib.machinery
import importlib.util
import inspect
import sys
from types import ModuleType
from typing import Any

import numpy

from ..._array.gateway import call_on_loans, count_fallback, home_of
from ..._array.stand_ins import pickled_as
from ..._array.ufunc import UFUNCS, of_library
from ..._array.wrapping import StandIn, unwrapped
from ..._engine.storage import View
from ..._meta.settings import settings
from ..._meta.signals import HostData
from .calls import DECLINED, offer_for


class Function(StandIn):
    """One of SciPy's functions, which takes our arrays and returns them."""

    def __init__(self, original: Any, module: str, name: str) -> None:
        StandIn.__init__(self, original)
        functools.update_wrapper(self, original, updated=())
        self.__module__, self.__name__, self.__qualname__ = f"clarray.{module}", name, name
        self._name = f"{module}.{name}"
        self._offer = offer_for(original)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if self._offer is not None and (result := self._offer(*args, **kwargs)) is not DECLINED:
            return result
        found: list[Any] = []
        unwrapped((args, tuple(kwargs.values())), found, 0)
        if self._offer is None and any(isinstance(item, View) for item in found):
            count_fallback(self._name, HostData, found)
        result = call_on_loans(self._in_scipy, args, kwargs, home_of(found))
        return result() if type(result) is _Whole else result

    def _in_scipy(self, /, *args: Any, **kwargs: Any) -> Any:
        result = self._original(*args, **kwargs)
        is_bunch = isinstance(result, tuple) and hasattr(result, "__dict__")
        return _Whole(result) if is_bunch else result

    def __repr__(self) -> str:
        return f"<function {self._name}>"

    def __reduce__(self) -> Any:
        return pickled_as(self._original) if settings.running_script else self.__qualname__


class _Whole:
    """Hides a result that is a tuple with more attributes, and cannot be rebuilt from its items."""

    def __init__(self, result: Any) -> None:
        self._result = result

    def __call__(self) -> Any:
        return self._result


def _counterpart(module: str, name: str) -> Any:
    value = getattr(importlib.import_module(module), name)
    if inspect.ismodule(value):
        is_public = value.__name__ == f"{module}.{name}" and not name.startswith("_")
        return importlib.import_module(f"clarray.{value.__name__}") if is_public else value
    if (module, name) == ("scipy.sparse", "csr_array"):
        from .csr import csr_array

        return csr_array
    if isinstance(value, numpy.ufunc):
        return UFUNCS.get(value) or of_library(value)
    # Those of `scipy.fft` are objects that wrap a function.
    is_function = callable(value) and inspect.isroutine(inspect.unwrap(value))
    return Function(value, module, name) if is_function and not inspect.isclass(value) else value


def mirror(module: ModuleType) -> None:
    in_scipy = module.__name__.removeprefix("clarray.")
    original = importlib.import_module(in_scipy)

    def find(name: str) -> Any:
        if name.startswith("__") and name not in ("__all__", "__version__"):
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        value = vars(module)[name] = _counterpart(in_scipy, name)
        return value

    vars(module).update(__getattr__=find, __dir__=lambda: dir(original))
    module.__doc__ = module.__doc__ or original.__doc__


class _Submodules:
    """A finder and a loader."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if not name.startswith("clarray.scipy.") or "._" in name:
            return None
        if (original := importlib.util.find_spec(name.removeprefix("clarray."))) is None:
            return None
        is_package = original.submodule_search_locations is not None
        return importlib.machinery.ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: Any) -> None:
        """Python's own kind of module will do."""

    def exec_module(self, module: ModuleType) -> None:
        mirror(module)


def install(package: str) -> None:
    mirror(sys.modules[package])
    sys.meta_path.insert(0, _Submodules())
