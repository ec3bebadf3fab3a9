"""Launching the kernels of `kernels/spectral/`, and scaling matrices for them."""

from typing import TYPE_CHECKING, Any

import numpy

from ..._array.classes import Array
from ..._array.complex_parts import parts_of
from ..._array.elementwise import choose
from ..._array.make import allocate, copy_of, counting, rearranged, stored
from ..._array.ufuncs import ufuncs
from ..._engine.launch import KernelFile
from ..._engine.plans.common import ceil_div, floor_power_of_two
from ..._meta.dtypes import FLOAT32, DType, real_dtype
from ..._runtime.watchdog import weight_of
from ..reducing import reduced

if TYPE_CHECKING:
    from ..._runtime.backend import Backend


def spectral_kernels(
    backend: "Backend", dtype: DType, name: str, group: int, **parameters: object
) -> tuple[KernelFile, int]:
    """With their group size. On a CPU a group is one work-item."""
    real, group = real_dtype(dtype), min(group, backend.group_size) if backend.gpu_schedules else 1
    parameters.update(T=dtype, R=real, SINGLE=real == FLOAT32, GROUP=group)
    return KernelFile(backend, f"spectral/{name}.cl", **parameters), group


def group_for_sums(backend: "Backend", dtype: DType, sums: int, wanted: int) -> int:
    """The largest group, up to `wanted`, that has room for the struct Sums and a little more."""
    room = backend.local_bytes // (sums * dtype.itemsize) - 32
    return min(wanted, backend.group_size, floor_power_of_two(room))


class Kernels:
    """A file's kernels for the device and dtype of `like`."""

    def __init__(self, like: Array, name: str, group: int = 64, **parameters: object) -> None:
        backend, self._weight = like._storage.backend, weight_of(like.dtype)
        self._file, self.group = spectral_kernels(backend, like.dtype, name, group, **parameters)

    def launch(self, name: str, teams: int, team: int, *args: Any, each: int = 0) -> None:
        """Run at least `teams` teams of `team` work-items. A team never spans two groups.

        A team makes about `each` multiply-adds, or their like.
        """
        groups, work = ceil_div(teams, self.group // team), 4 * teams * each * self._weight
        self._file.launch(name, groups, self.group, *args, work=work)


def new(like: Array, *shape: int, dtype: DType | None = None) -> Array:
    return allocate(like._storage.backend, like.dtype if dtype is None else dtype, shape)


def depth_below_diagonal(like: Array, *shape: int) -> Array:
    """The pending stack of row less column."""
    return counting(like._storage.backend, shape, (*[0] * (len(shape) - 2), 1, -1))


def diagonals(stack: Array) -> Array:
    return rearranged(stack, lambda x: x.diagonal(0, 1, 2))


def identities(like: Array, dtype: DType, *shape: int) -> Array:
    return copy_of(depth_below_diagonal(like, *shape) == 0, dtype, "C")


def largest_part(a: Array) -> Array:
    """The largest real or imaginary part, by size, of each member of a stack."""
    sizes = ufuncs.maximum(*map(abs, parts_of(a))) if a.dtype.kind == "c" else abs(a)
    return stored(reduced(ufuncs.maximum, sizes, tuple(range(1, a.ndim)), sizes.dtype, 0))


def unit_for(largest: Array) -> Array:
    """A power of two that brings `largest` just below 1, as far as a normal number can."""
    limit = numpy.finfo(largest.dtype).maxexp - 2
    exponent = ufuncs.minimum(ufuncs.maximum(-ufuncs.frexp(largest)[1], -limit), limit)
    return stored(ufuncs.ldexp(largest.dtype.type(1), exponent))


def normalised(a: Array) -> tuple[Array, Array]:
    """`a` with elements near 1, and a column of the factors that it took.

    A matrix that is not finite becomes zero, so that no iteration meets NaN. Its factor is NaN.
    Both are stored, since a pending value slows down each of the many launches that follow.
    """
    largest = largest_part(a)
    unit, is_finite = unit_for(largest), ufuncs.isfinite(largest)
    scaled = choose(is_finite[:, None, None], a * unit[:, None, None], 0)
    return stored(scaled), stored(choose(is_finite, unit, numpy.nan))[:, None]
