"""Offering a call of SciPy's to the device. What the device declines, the caller lends to SciPy."""

import functools
import importlib
import sys
from collections.abc import Callable
from typing import Any

import numpy

from ..._array.calls import Routine
from ..._array.estimates import Cost
from ..._array.make import for_user
from ..._meta.settings import settings
from ..._meta.signals import HostData, NoDevicePath
from ..._runtime.profiling import debug
from .costs import costs_in

# A value that no function of SciPy's returns, and that a Routine hands on as it is.
DECLINED: Any = ...
# Before this release, some of the functions had other defaults and other results.
_OLDEST = "1.17.0"


def _decline(*args: Any, **kwargs: Any) -> Any:
    return DECLINED


def offer(name: str, cost: Cost, original: Any) -> Routine:
    """Runs the device path of this name if the rule chooses it, and otherwise gives DECLINED."""
    return Routine(f"scipy.{name}", _decline, cost, functools.partial(_on_device, name), original)


def offer_for(function: Any) -> Routine | None:
    """For any function or class whose `__module__` lies in SciPy."""
    name = getattr(function, "__name__", None)
    found = _offer_named(function.__module__, name) if type(name) is str else None
    return found if found is not None and found._original is function else None


@functools.cache
def _offer_named(home: str, name: str) -> Routine | None:
    module = home.removeprefix("scipy.").partition("._")[0]
    cost = costs_in(module).get(name)
    if cost is None or numpy.lib.NumpyVersion(sys.modules["scipy"].__version__) < _OLDEST:
        return None
    return offer(f"{module}.{name}", cost, getattr(sys.modules[f"scipy.{module}"], name))


@functools.cache
def device_path(name: str) -> Callable[..., Any]:
    """For a name such as "sparse.linalg.cg"."""
    module, _, function = name.rpartition(".")
    return getattr(importlib.import_module(f"clarray._routines.scipy.{module}"), function)


def _on_device(name: str, /, *args: Any, **kwargs: Any) -> Any:
    path = device_path(name)
    try:
        with numpy.errstate(all="ignore"):
            return for_user(path(*args, **kwargs))
    except NoDevicePath:
        # A script has asked for SciPy, and needs no warning that it got SciPy.
        if settings.running_script and settings.fallback != "error":
            raise HostData from None
        raise
    except (ValueError, TypeError, LookupError) as error:
        # The error may be a callback's, which must not be called twice.
        if any(callable(x) and not isinstance(x, type) for x in (*args, *kwargs.values())):
            raise
        if settings.debug:
            debug(f"scipy.{name} is left to SciPy after {error!r}")
        raise HostData from None
