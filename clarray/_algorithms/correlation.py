"""Sums of products as one vector slides along another."""

from .._array.classes import Array
from .._array.make import allocate, stored
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import ceil_div
from .._meta.dtypes import DType
from .._meta.operations import typed
from .._runtime.limits import replanned
from .._runtime.watchdog import weight_of


def correlated(signal: Array, taps: Array, count: int, lead: int, dtype: DType) -> Array:
    walk = signal._storage.backend.longest_walk
    sums = _launch(signal, taps[:walk] if taps.size > walk else taps, count, lead, dtype)
    for first in range(walk, taps.size, walk):
        more = _launch(signal, taps[first : first + walk], count, lead - first, dtype)
        sums = stored(sums + more)
    return sums


@replanned
def _launch(signal: Array, taps: Array, count: int, lead: int, dtype: DType) -> Array:
    backend = signal._storage.backend
    group = min(128 if backend.gpu_schedules else 64, backend.group_size)
    lanes, spacing = (4, group) if backend.gpu_schedules else (16, 1)
    add, multiply = (typed(name, (dtype, dtype), dtype) for name in ("add", "multiply"))
    kernel = KernelFile(
        backend,
        "signal/correlate.cl",
        T=dtype,
        plus=add,
        times=multiply,
        LANES=lanes,
        SPACING=spacing,
    )
    sums = allocate(backend, dtype, (count,))
    groups = ceil_div(count, group * lanes)
    arguments = signal, signal.size, taps, taps.size, Written(sums), count, lead
    work = 4 * count * taps.size * weight_of(dtype)  # each term is a load, a product and a sum
    kernel.launch("correlate", groups, group, *arguments, work=work)
    return sums
