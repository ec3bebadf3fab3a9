"""The names that a program can use, for each library."""

import copy
import functools
import pickle
import random

import numpy
import pyopencl

import clarray
from clarray import opencl
from clarray._array.gateway import call_numpy
from clarray._meta.settings import settings
from clarray._meta.signals import HostData

# The length of each table of numbers.
NUMBERS = 16
_REALS = [0.5, -1.5, 2.0, 0.1, -0.3, 1.0, 3.25, 1e-3, -7.0, 0.0]
_EDGE_REALS = [-0.0, 1e10, 1e-40, float("inf"), float("nan")]


class Inputs:
    """The data and the numbers of one program. One in three has the edges of each dtype in it."""

    def __init__(self, seed):
        self._seed, self._has_edges = seed, seed % 3 == 2
        self._values = functools.cache(self._values)
        draw = functools.partial(random.Random(seed).choices, k=NUMBERS)
        reals = _REALS * 3 + _EDGE_REALS * self._has_edges
        self.numbers = {
            "wholes": draw(range(-5, 6)),
            "counts": draw(range(8)),
            "reals": draw(reals),
            "complexes": list(map(complex, draw(reals), draw(reals))),
        }

    def data(self, number, shape, dtype):
        return self._values(number, shape, numpy.dtype(dtype)).copy()

    def positions(self, number, shape, extent):
        return numpy.random.default_rng([self._seed, number]).integers(-extent, extent, shape)

    def _values(self, number, shape, dtype):
        generator = numpy.random.default_rng([self._seed, number])
        if dtype.kind == "c":
            parts = self._reals(generator, (*shape, 2), numpy.finfo(dtype).dtype)
            return parts.view(dtype)[..., 0]
        if dtype.kind == "f":
            return self._reals(generator, shape, dtype)
        if dtype.kind == "b":
            return numpy.asarray(generator.random(shape) < 0.5)
        info = numpy.iinfo(dtype)
        values = generator.integers(max(info.min, -9), 12, shape, dtype)
        if self._has_edges:
            wide = generator.integers(info.min, info.max, shape, dtype, endpoint=True)
            values = numpy.where(generator.random(shape) < 0.2, wide, values)
        return self._with_edges(generator, values, [info.min, info.max, info.max // 2 + 1])

    def _reals(self, generator, shape, dtype):
        """Every bit of the mantissa is used, and whole numbers give ties."""
        values = generator.uniform(-6, 6, shape)
        values = numpy.where(generator.random(shape) < 0.3, numpy.rint(values), values)
        info = numpy.finfo(dtype)
        edges = [numpy.nan, numpy.inf, -numpy.inf, -0.0, info.max, info.smallest_subnormal]
        return self._with_edges(generator, values.astype(dtype), edges)

    def _with_edges(self, generator, values, edges):
        if not self._has_edges:
            return numpy.asarray(values)
        chosen = generator.choice(numpy.array(edges, values.dtype), values.shape)
        return numpy.where(generator.random(values.shape) < 0.04, chosen, values)


def _same(value):
    return value


def _copy(value):
    return value.copy("K") if isinstance(value, numpy.ndarray) else value


def _copy_for_the_host(value):
    if type(value) is not clarray.ndarray:
        return _copy(value) if settings.placement != "device" else value
    return value.copy("K") if settings.placement != "device" or value._storage.is_lent() else value


def _their_memory(theirs):
    """A host copy of the buffer of a `pyopencl.array.Array`, and the array's view of that copy."""
    memory = numpy.empty(theirs.base_data.size, "u1")
    pyopencl.enqueue_copy(theirs.queue, memory, theirs.base_data)
    return memory, numpy.ndarray(theirs.shape, theirs.dtype, memory, theirs.offset, theirs.strides)


def _their_write(theirs, values):
    memory, view = _their_memory(theirs)
    view[...] = values
    pyopencl.enqueue_copy(theirs.queue, theirs.base_data, memory)


def _on_numpy(name, *args, **kwargs):
    return getattr(numpy, name)(*args, **kwargs)


def _through_gateway(name, *args, **kwargs):
    return call_numpy(name, getattr(numpy, name), args, kwargs, HostData)


# What each name means on NumPy, and on clarray.
_NAMES = {
    "np": (numpy, clarray),
    # Where NumPy does not look for overlap it is given a copy: a device reads the old values.
    "as_it_is_now": (_copy, _copy_for_the_host),
    "synchronize": (_same, clarray.synchronize),
    "to_host": (_copy, clarray.asnumpy),
    "through_dlpack": (_copy, functools.partial(numpy.from_dlpack, copy=True)),
    "lend": (_same, numpy.asarray),
    "to_pyopencl": (_same, opencl.to_pyopencl),
    "from_pyopencl": (_same, opencl.from_pyopencl),
    "their_read": (_copy, lambda theirs: _their_memory(theirs)[1]),
    "their_write": (numpy.copyto, _their_write),
    "on_host": (_on_numpy, _through_gateway),
}


def namespace(library, inputs):
    names = {name: meanings[library is clarray] for name, meanings in _NAMES.items()}
    names |= {"numpy": numpy, "copy": copy, "pickle": pickle, "turn": 0}
    return names | {"data": inputs.data, "positions": inputs.positions, **inputs.numbers}
