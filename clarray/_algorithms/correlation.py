"""Sums of products as one vector slides along another."""

from .._array.classes import Array
from .._array.make import allocate
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import ceil_div
from .._meta.dtypes import DType
from .._meta.operations import typed
from .._runtime.limits import replanned


@replanned
def correlated(signal: Array, taps: Array, count: int, lead: int, dtype: DType) -> Array:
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
    kernel.launch(
        "correlate", groups, group, signal, signal.size, taps, taps.size, Written(sums), count, lead
    )
    return sums
