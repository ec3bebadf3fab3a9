"""`Generator`, `RandomState` and the legacy functions.

They derive from NumPy's classes, because other libraries test for those. But every method goes to
a plain NumPy object on the same bit generator, so that NumPy's methods call NumPy's methods.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy

from ..._array.classes import Array
from ..._array.convert import PYTHON_SCALARS, Foreign, NeedsNumPy, backend_for, copy_into
from ..._array.gateway import call_numpy
from ..._array.make import for_user
from ..._array.precision import refuse_double
from ..._meta.dtypes import FLOAT32
from ..._meta.error_state import trapped_errors
from ..._meta.layout import as_shape
from .callers import needs_host_arrays
from .device_paths import OF_GENERATOR, OF_RANDOM_STATE, DevicePaths
from .distributions import Stream, by_numpy

# The upper half of the increment of a PCG64 whose draws are parallel. With the choice in the state
# itself, whatever saves and restores a state restores that too. Pickles hold it: it stays for ever.
_PARALLEL_MARK = int.from_bytes(b"clarray\0", "big")
_NUMBERS = frozenset([*PYTHON_SCALARS, type(None), numpy.int64, numpy.float64])


def _on_host(name: str, function: Any, *args: Any, **kwargs: Any) -> Any:
    """NumPy's `function` of a seed or a state, which may hold device values. Nothing goes up."""
    return call_numpy(f"random.{name}", function, args, kwargs, Foreign)


class Generator(numpy.random.Generator):
    """As `numpy.random.Generator`, with device arrays as results."""

    __module__ = "clarray.random"

    def __init__(self, bit_generator: Any) -> None:
        super().__init__(bit_generator)
        self._host = numpy.random.Generator(bit_generator)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.bit_generator,)

    def spawn(self, n_children: int) -> list[Any]:
        """Independent generators, which draw in parallel if this one does."""
        children = self.bit_generator.spawn(n_children)
        return [type(self)(_marked(x) if self._is_parallel() else x) for x in children]

    def _is_parallel(self) -> bool:
        bits: Any = self.bit_generator
        is_pcg64 = type(bits) is numpy.random.PCG64
        return is_pcg64 and bits.state["state"]["inc"] >> 64 == _PARALLEL_MARK


def _marked(bits: Any) -> Any:
    state = bits.state
    state["state"]["inc"] = _PARALLEL_MARK << 64 | state["state"]["inc"] % 2**64
    bits.state = state
    return bits


def default_rng(seed: Any = None, *, parallel: bool | None = None) -> Generator:
    """As `numpy.random.default_rng`: with a seed, the numbers are NumPy's.

    `parallel=True`, the default without a seed, gives up NumPy's numbers for a counter-based
    generator that draws all the common distributions on the device. A seed still repeats them.
    """
    owners = numpy.random.Generator, numpy.random.BitGenerator, numpy.random.RandomState
    if parallel is not None and isinstance(seed, owners):
        raise TypeError("parallel= needs a seed: a generator keeps the stream that it has")
    if isinstance(seed, Generator):
        return seed
    bits = _on_host("default_rng", numpy.random.default_rng, seed).bit_generator
    return Generator(_marked(bits) if (seed is None if parallel is None else parallel) else bits)


class RandomState(numpy.random.RandomState):
    """As `numpy.random.RandomState`, with device arrays as results.

    It draws in parallel until it is seeded, or its state is read or set.
    """

    __module__ = "clarray.random"

    def __init__(self, seed: Any = None) -> None:
        self._wrap(_on_host("RandomState", numpy.random.RandomState, seed), seed is None)

    def _wrap(self, host: Any, is_unseeded: bool) -> None:
        super().__init__(host._bit_generator)
        self._host = host
        self._unseeded_bits = host._bit_generator if is_unseeded else None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._host._bit_generator,), self.__getstate__()

    def __getstate__(self) -> Any:
        return self.get_state(legacy=False)

    def __setstate__(self, state: Any) -> None:
        self.set_state(state)

    def seed(self, seed: Any = None) -> None:
        """As `numpy.random.RandomState.seed`."""
        _on_host("seed", self._host.seed, seed)

    def get_state(self, legacy: bool = True) -> Any:  # type: ignore[override]
        """As `numpy.random.RandomState.get_state`."""
        self._unseeded_bits = None
        return self._host.get_state(legacy)

    def set_state(self, state: Any) -> None:
        """As `numpy.random.RandomState.set_state`."""
        self._unseeded_bits = None
        _on_host("set_state", self._host.set_state, state)

    def _is_parallel(self) -> bool:
        # Seeding drops the seed sequence, which shows a call of real NumPy's `seed` as well.
        bits: Any = self._host._bit_generator
        return bits.seed_seq is not None and bits is self._unseeded_bits


def _method(owner: type, name: str, device_path: Callable[..., Any] | None) -> Callable[..., Any]:
    original = getattr(owner.__base__, name)
    parameters = list(inspect.signature(original).parameters)[1:]
    # The most arguments with which a call on numbers gives a number.
    sized = [k for k, parameter in enumerate(parameters) if parameter in ("size", "args")]
    most_for_number = sized[0] if sized else -1

    @functools.wraps(original, assigned=("__name__", "__doc__"))
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        values = (*args, *kwargs.values())
        has_size = len(args) > most_for_number or kwargs.get("size") is not None
        if not has_size and _NUMBERS.issuperset(map(type, values)):
            return original(self._host, *args, **kwargs)
        if needs_host_arrays(sys._getframe(1)) and not any(isinstance(x, Array) for x in values):
            return original(self._host, *args, **kwargs)
        if "dtype" in parameters and not (backend := backend_for(*values)).has_float64:
            given = dict(zip(parameters, args, strict=False)) | kwargs
            refuse_double(backend, given.get("dtype"))
            if isinstance(given.get("out"), Array) and given.get("dtype", float) is float:
                return _drawn_into(functools.partial(method, self), **given)
        if device_path:
            try:
                stream = Stream(self._host, self._is_parallel())
                # NumPy's draws raise no floating-point error, so the steps of ours must not.
                with numpy.errstate(all="ignore") if trapped_errors() else nullcontext():
                    return for_user(device_path(stream, *args, **kwargs))
            except NeedsNumPy:
                pass
        return by_numpy(self._host, name, *args, **kwargs)

    method.__module__, method.__qualname__ = owner.__module__, f"{owner.__name__}.{name}"
    return method


def _drawn_into(draw: Callable[..., Array], out: Array, size: Any = None, **given: Any) -> Array:
    """`out=` on a device without float64, where NumPy would refuse the default float."""
    if out.dtype != FLOAT32:
        raise TypeError(f"Supplied output array has the wrong type: {out.dtype}, not float32")
    if size is not None and as_shape(size) != out.shape:
        raise ValueError("size must match out.shape when used together")
    if not (out._writeable and out.flags.forc):
        raise ValueError("Supplied output array must be contiguous and writable")
    in_memory_order = out if out._layout.c_contiguous else out.T
    with out.device:
        copy_into(in_memory_order, draw(size=in_memory_order.shape, **given))
    return out


def _add_methods(owner: type, device_paths: DevicePaths) -> None:
    for name, member in vars(owner.__base__).items():
        if callable(member) and not name.startswith("_") and name not in vars(owner):
            setattr(owner, name, _method(owner, name, device_paths.get(name)))


_add_methods(Generator, OF_GENERATOR)
_add_methods(RandomState, OF_RANDOM_STATE)


def seed(seed: Any = None) -> None:
    """As `numpy.random.seed`, whose global state it seeds, so other libraries' draws repeat too."""
    _on_host("seed", numpy.random.seed, seed)


default_rng.__module__ = seed.__module__ = "clarray.random"


def legacy_functions() -> dict[str, Any]:
    """The methods of a `RandomState` that shares all its state with real NumPy's global one."""
    host = numpy.random.mtrand._rand
    shared = RandomState.__new__(RandomState)
    shared._wrap(host, isinstance(host._bit_generator, numpy.random.MT19937))
    functions = {x: getattr(shared, x) for x in numpy.random.__all__ if x in vars(RandomState)}
    return {**functions, "seed": seed, "ranf": shared.random_sample, "sample": shared.random_sample}
