"""Which methods of `Generator` and `RandomState` have a device path, by name.

Each path takes a `Stream`, and then the method's own arguments.
"""

from collections.abc import Callable
from typing import Any

import numpy

from ..._array.classes import Array
from ..._array.convert import HostData
from . import derived, distributions, sampling
from .distributions import Stream, exponential, gamma, integers, random, standard_normal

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
