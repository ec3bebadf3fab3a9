"""Which methods of `Generator` and `RandomState` have a device path, by name.

Each path takes a `Stream`, and then the method's own arguments.
"""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy

from ..._array.classes import Array
from ..._array.convert import backend_for, copy_into
from ..._array.make import for_user
from ..._array.precision import refuse_double
from ..._meta.dtypes import FLOAT32
from ..._meta.error_state import trapped_errors
from ..._meta.layout import as_shape
from ..._meta.settings import settings
from ..._meta.signals import HostData, NeedsNumPy
from . import derived, distributions, sampling
from .distributions import Stream, by_numpy, exponential, gamma, integers, random, standard_normal

DevicePaths = dict[str, Callable[..., Any]]

_OF_BOTH: DevicePaths = {
    "uniform": distributions.uniform,
    "normal": distributions.normal,
    "exponential": exponential,
    "gamma": gamma,
    "beta": distributions.beta,
    "binomial": distributions.binomial,
    "poisson": distributions.poisson,
    **derived.DEVICE_PATHS,
}

OF_GENERATOR: DevicePaths = {
    **_OF_BOTH,
    "random": random,
    "integers": integers,
    "standard_normal": standard_normal,
    "standard_exponential": distributions.standard_exponential,
    "standard_gamma": distributions.standard_gamma,
    "choice": sampling.choice,
    "permutation": sampling.permutation,
    "shuffle": sampling.shuffle,
}


def _legacy_choice(
    stream: Stream, a: Any, size: Any = None, replace: Any = True, p: Any = None
) -> Array:
    if (a.ndim if isinstance(a, Array) else numpy.ndim(a)) > 1:
        raise HostData
    return sampling.choice(stream, a, size, replace, p)


def _legacy_randint(
    stream: Stream, low: Any, high: Any = None, size: Any = None, dtype: Any = int
) -> Array:
    return integers(stream, low, high, size, "long" if dtype is int else dtype)


# These take fewer arguments than a Generator's, and must refuse the others.
OF_RANDOM_STATE: DevicePaths = {
    **_OF_BOTH,
    "random": lambda stream, size=None: random(stream, size),
    "random_sample": lambda stream, size=None: random(stream, size),
    "rand": lambda stream, *size: random(stream, size),
    "randn": lambda stream, *size: standard_normal(stream, size),
    "randint": _legacy_randint,
    "standard_normal": lambda stream, size=None: standard_normal(stream, size),
    "standard_exponential": lambda stream, size=None: exponential(stream, 1, size),
    "standard_gamma": lambda stream, shape, size=None: gamma(stream, shape, 1, size),
    "choice": _legacy_choice,
    "permutation": lambda stream, x: sampling.permutation(stream, x),
    "shuffle": lambda stream, x: sampling.shuffle(stream, x),
}


def draw(
    host: Any, is_parallel: bool, name: str, parameters: list[str], args: Any, kwargs: Any
) -> Any:
    """A call of the method `name` of NumPy's generator `host`, which has been placed here."""
    backend = backend_for(*args, *kwargs.values())
    if "dtype" in parameters and settings.narrows_float64 and not backend.has_float64:
        given = dict(zip(parameters, args, strict=False)) | kwargs
        refuse_double(backend, given.get("dtype"))
        if isinstance(given.get("out"), Array) and given.get("dtype", float) is float:
            again = functools.partial(draw, host, is_parallel, name, parameters, ())
            return _drawn_into(again, **given)
    paths = OF_GENERATOR if isinstance(host, numpy.random.Generator) else OF_RANDOM_STATE
    if name in paths:
        try:
            # NumPy's draws raise no floating-point error, so the steps of ours must not.
            with numpy.errstate(all="ignore") if trapped_errors() else nullcontext():
                return for_user(paths[name](Stream(host, is_parallel), *args, **kwargs))
        except NeedsNumPy:
            pass
    return by_numpy(host, name, *args, **kwargs)


def _drawn_into(again: Callable[..., Array], out: Array, size: Any = None, **given: Any) -> Array:
    """`out=` on a device without float64, where NumPy would refuse the default float."""
    if out.dtype != FLOAT32:
        raise TypeError(f"Supplied output array has the wrong type: {out.dtype}, not float32")
    if size is not None and as_shape(size) != out.shape:
        raise ValueError("size must match out.shape when used together")
    if not (out._writeable and out.flags.forc):
        raise ValueError("Supplied output array must be contiguous and writable")
    in_memory_order = out if out._layout.c_contiguous else out.T
    with out.device:
        copy_into(in_memory_order, again(given | {"size": in_memory_order.shape}))
    return out
