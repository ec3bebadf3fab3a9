"""`Generator`, `RandomState` and the legacy functions.

They derive from NumPy's classes, because other libraries test for those. But every method goes to
a plain NumPy object on the same bit generator, so that NumPy's methods call NumPy's methods.
"""

from typing import Any

import numpy

from ..._array.gateway import call_numpy
from ..._array.stand_ins import Extension, stands_for
from ..._meta.settings import settings
from ..._meta.signals import Foreign
from .methods import method_of

# The upper half of the increment of a PCG64 whose draws are parallel. With the choice in the state
# itself, whatever saves and restores a state restores that too. Pickles hold it: it stays for ever.
_PARALLEL_MARK = int.from_bytes(b"clarray\0", "big")


def _on_host(name: str, function: Any, *args: Any, **kwargs: Any) -> Any:
    """NumPy's `function` of a seed or a state, which may hold device values. Nothing goes up."""
    return call_numpy(f"random.{name}", function, args, kwargs, Foreign)


class Generator(numpy.random.Generator, metaclass=Extension):
    """As `numpy.random.Generator`, with our arrays as results."""

    __module__ = "clarray.random"

    def __init__(self, bit_generator: Any) -> None:
        super().__init__(bit_generator)
        self._host = numpy.random.Generator(bit_generator)
        self._may_be_marked = self._can_jump = type(bit_generator) is numpy.random.PCG64
        self._is_unseeded = False

    @property
    def bit_generator(self) -> Any:
        """Whoever sees the state may restore it, and must then get the same numbers again."""
        return self._observed().bit_generator

    def __reduce__(self) -> tuple[Any, ...]:
        bits = self.bit_generator
        return self._host.__reduce__() if settings.running_script else (type(self), (bits,))

    def spawn(self, n_children: int) -> list[Any]:
        """Independent generators, which draw in parallel if this one does."""
        children = self._host.bit_generator.spawn(n_children)
        return [_private(type(self), x, self._is_marked(), self._is_unseeded) for x in children]

    def _observed(self) -> Any:
        """NumPy's generator on the same state, for other code to hold."""
        self._is_unseeded, self._may_be_marked = False, self._can_jump
        return self._host

    def _is_marked(self) -> bool:
        bits: Any = self._host.bit_generator
        return self._can_jump and bits.state["state"]["inc"] >> 64 == _PARALLEL_MARK

    def _is_unobserved(self) -> bool:
        """Whether nobody can tell which stream the numbers come from."""
        return self._is_unseeded


def _private(kind: type[Generator], bits: Any, is_parallel: bool, is_unseeded: bool) -> Generator:
    """A generator on bits that nobody else holds."""
    generator = kind(_marked(bits) if is_parallel else bits)
    generator._may_be_marked, generator._is_unseeded = is_parallel, is_unseeded
    return generator


def _marked(bits: Any) -> Any:
    state = bits.state
    state["state"]["inc"] = _PARALLEL_MARK << 64 | state["state"]["inc"] % 2**64
    bits.state = state
    return bits


@stands_for(numpy.random.default_rng)
def default_rng(seed: Any = None, *, parallel: bool | None = None) -> Generator:
    """As `numpy.random.default_rng`: with a seed, the numbers are NumPy's.

    `parallel=True` gives up NumPy's numbers for a counter-based generator that draws all the common
    distributions on the device. A seed still repeats them. Without a seed, large draws use it too.
    """
    owners = numpy.random.Generator, numpy.random.BitGenerator, numpy.random.RandomState
    if parallel is not None and isinstance(seed, owners):
        raise TypeError("parallel= needs a seed: a generator keeps the stream that it has")
    if issubclass(type(seed), Generator):
        return seed  # type: ignore[no-any-return]
    bits = _on_host("default_rng", numpy.random.default_rng, seed).bit_generator
    if isinstance(seed, owners):
        return Generator(bits)
    is_unseeded = seed is None and parallel is None
    if is_unseeded and settings.forces_device:
        parallel = True
    return _private(Generator, bits, bool(parallel), is_unseeded)


class RandomState(numpy.random.RandomState, metaclass=Extension):
    """As `numpy.random.RandomState`, with our arrays as results.

    Large draws are parallel until it is seeded, or its state is read or set.
    """

    __module__ = "clarray.random"

    _may_be_marked = _can_jump = False

    def __init__(self, seed: Any = None) -> None:
        self._wrap(_on_host("RandomState", numpy.random.RandomState, seed), seed is None)

    def _wrap(self, host: Any, is_unseeded: bool) -> None:
        super().__init__(host._bit_generator)
        self._host = host
        self._unseeded_bits: Any = host._bit_generator if is_unseeded else None

    def __reduce__(self) -> tuple[Any, ...]:
        if settings.running_script:
            return self._observed().__reduce__()  # type: ignore[no-any-return]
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

    def _observed(self) -> Any:
        """NumPy's generator on the same state, for other code to hold."""
        self._unseeded_bits = None
        return self._host

    def _is_unobserved(self) -> bool:
        # Seeding drops the seed sequence, which shows a call of real NumPy's `seed` as well.
        bits: Any = self._host._bit_generator
        is_unseeded: bool = bits is self._unseeded_bits
        return is_unseeded and bits.seed_seq is not None


def _add_methods(owner: type) -> None:
    for name, member in vars(owner.__base__).items():
        if callable(member) and not name.startswith("_") and name not in vars(owner):
            setattr(owner, name, method_of(owner, name))


_add_methods(Generator)
_add_methods(RandomState)


@stands_for(numpy.random.seed)
def seed(seed: Any = None) -> None:
    """As `numpy.random.seed`, whose global state it seeds, so other libraries' draws repeat too."""
    _on_host("seed", numpy.random.seed, seed)


def legacy_functions() -> dict[str, Any]:
    """The methods of a `RandomState` that shares all its state with real NumPy's global one."""
    host = numpy.random.mtrand._rand
    shared = RandomState.__new__(RandomState)
    shared._wrap(host, isinstance(host._bit_generator, numpy.random.MT19937))
    functions = {x: getattr(shared, x) for x in numpy.random.__all__ if x in vars(RandomState)}
    return {**functions, "seed": seed, "ranf": shared.random_sample, "sample": shared.random_sample}
