"""Puts the device paths in the place of SciPy's functions, for the calls that its tests make."""

import functools
import importlib
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import numpy
import scipy

import clarray
from clarray._array.special import SPECIAL
from clarray._array.wrapping import replaced
from clarray._engine.storage import View
from clarray._interop.scipy.calls import DECLINED, offer_for
from clarray._interop.scipy.costs import costs_in

ROOT = Path(scipy.__file__).parent
_LIBRARIES = str(ROOT), str(Path(clarray.__file__).parent)

# The calls that were "on device", and those "declined".
calls: Counter[str] = Counter()


def names_in(module: str) -> list[str]:
    return [*costs_in(module), *(SPECIAL if module == "special" else ())]


def _to_numpy(value: Any) -> Any:
    if not isinstance(value, View):
        return value
    host = numpy.array(value)
    return host if type(value) is clarray.ndarray else host[()]


class StandIn:
    """Equal to its original, by which SciPy's tests look up what a function is capable of."""

    def __init__(self, original: Any) -> None:
        functools.update_wrapper(self, original, updated=())
        self._original = original
        if isinstance(original, numpy.ufunc):
            self._ufunc = getattr(clarray.scipy.special, original.__name__)
            self._offer = self._offer_to_ufunc
        else:
            self._offer = offer_for(original)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__dict__["_original"], name)

    def __hash__(self) -> int:
        return hash(self._original)

    def __eq__(self, other: object) -> bool:
        return other is self or other is self._original

    def __reduce__(self) -> str:
        return self.__name__

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        caller = sys._getframe(1).f_code.co_filename
        if not caller.startswith(_LIBRARIES) or "test" in os.path.basename(caller):
            result = self._offer(*args, **kwargs)
            calls["declined" if result is DECLINED else "on device"] += 1
            if result is not DECLINED:
                return replaced(result, _to_numpy)
        return self._original(*args, **kwargs)

    def _offer_to_ufunc(self, /, *args: Any, **kwargs: Any) -> Any:
        if all(map(numpy.isscalar, args)):  # which a ufunc would give to SciPy at once
            args = tuple(map(clarray.asarray, args))
        with clarray.profile() as counted:
            result = _to_numpy(self._ufunc(*args, **kwargs))
        return result if counted.launches else DECLINED


def install(modules: list[str]) -> None:
    """Under all the names that SciPy has for them, since some tests import from private modules."""
    originals = [
        getattr(importlib.import_module(f"scipy.{module}"), name)
        for module in modules
        for name in names_in(module)
    ]
    stand_ins = {id(original): StandIn(original) for original in originals}
    for name, module in list(sys.modules.items()):
        if name.startswith("scipy."):
            members = vars(module)
            members.update(
                {key: stand_ins[id(x)] for key, x in members.items() if id(x) in stand_ins}
            )
