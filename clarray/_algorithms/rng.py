"""Launching the kernels of kernels/random, and moving the host's bit generator on to match."""

import struct
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy

from .._array.classes import Array
from .._array.make import contiguous
from .._array.reshaping import broadcast
from .._engine.launch import KernelFile, Written
from .._engine.plans.common import ceil_div
from .._meta.dtypes import FLOAT32, FLOAT64, INT64, UINT64, DType
from .._runtime.limits import plan_cache, replanned
from .._runtime.locking import holding
from .._runtime.watchdog import weight_of

if TYPE_CHECKING:
    from .._runtime.backend import Backend

_PCG64_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645
_PCG64_MODULUS = 2**128
# The most draws for one work-item of a GPU. PCG64 has a jump to pay for.
_PHILOX_RUN = 64
_PCG64_RUN = 512
_CPU_RUN = 2**13
_OPERATIONS_PER_DRAW = 200


@plan_cache(256)
def _share(
    backend: "Backend", gpu_schedules: bool, count: int, most_each: int
) -> tuple[int, int, int]:
    """The number of work-groups for `count` draws, their size, and the draws of a work-item."""
    group_size, each = 1, _CPU_RUN
    if gpu_schedules:
        group_size = backend.group_size
        each = min(most_each, 1 + count // (4 * backend.compute_units * group_size))
    return max(1, ceil_div(count, each * group_size)), group_size, each


def _packed(dtype: DType, *values: float) -> list[bytes]:
    return [struct.pack(dtype.char, value) for value in values]


@lru_cache(maxsize=256)
def _leap(steps: int) -> tuple[int, int]:
    """PCG64's state after `steps` is the first of these times it plus the second times `inc`."""
    power = pow(_PCG64_MULTIPLIER, steps, _PCG64_MODULUS * (_PCG64_MULTIPLIER - 1))
    return power % _PCG64_MODULUS, (power - 1) // (_PCG64_MULTIPLIER - 1)


def _pcg64_output(state: int) -> int:
    folded, turn = (state ^ state >> 64) % 2**64, state >> 122
    return (folded >> turn | folded << 64 - turn) % 2**64


@replanned
def fill_from_pcg64(out: Array, bits: Any, shift: float, scale: float, drawn: DType) -> None:
    """`shift + scale * random(dtype=drawn)` as NumPy draws it, and `bits` moves on as there."""
    backend, is_single = out._storage.backend, drawn == FLOAT32
    kernels = KernelFile(backend, "random/pcg64.cl", T=out.dtype, DRAWN_BITS=8 * drawn.itemsize)
    with holding(bits.lock):
        saved = bits.state
        state, increment = saved["state"]["state"], saved["state"]["inc"]

        def after(steps: int) -> int:
            multiplier, increments = _leap(steps)
            return int(multiplier * state + increments * increment) % _PCG64_MODULUS

        lead = saved["has_uint32"] if is_single else 0
        draws = (out.size - lead + 1) // 2 if is_single else out.size
        groups, group_size, each = _share(backend, backend.gpu_schedules, draws, _PCG64_RUN)
        spacing, step = (1, groups * group_size) if backend.gpu_schedules else (each, 1)
        leap, leap_increments = _leap(step)
        wide = after(1), _PCG64_MULTIPLIER, increment, leap, leap_increments * increment
        kernels.launch(
            "pcg64_uniform",
            groups,
            group_size,
            *(Written(out), out.size, draws, spacing, step, each * step),
            *_packed(out.dtype, shift, scale),
            *[struct.pack("2Q", x % 2**64, (x >> 64) % 2**64) for x in wide],
            *(lead, saved["uinteger"]),
        )
        saved["state"]["state"] = after(draws)
        if is_single:
            saved["has_uint32"] = (out.size - lead) % 2
            if draws:
                saved["uinteger"] = _pcg64_output(after(draws)) >> 32
        bits.state = saved


def _launch_philox(
    path: str, name: str, working: DType, out: Array, bits: Any, count: int, *arguments: Any
) -> None:
    """A kernel that computes in `working`. It gets a new key from `bits`, and counts from zero."""
    key = bits.random_raw(4).astype(numpy.uint32).tobytes()
    _launch_with_key(path, name, working, out, key, count, *arguments)


@replanned
def _launch_with_key(
    path: str, name: str, working: DType, out: Array, key: bytes, count: int, *arguments: Any
) -> None:
    backend = out._storage.backend
    groups, group_size, each = _share(backend, backend.gpu_schedules, count, _PHILOX_RUN)
    kernels = KernelFile(backend, path, T=working, T_BITS=8 * working.itemsize, GROUP=group_size)
    share = struct.pack("2q", count, each * group_size)
    work = count * _OPERATIONS_PER_DRAW * weight_of(working)
    kernels.launch(name, groups, group_size, Written(out), share, key, *arguments, work=work)


def _parameter(value: Any, dtype: DType, out: Array) -> tuple[Any, ...]:
    """The arguments of a PARAMETER. For one value, `out` stands in for the array."""
    if isinstance(value, Array):
        return contiguous(broadcast(value, out.shape), dtype), True, dtype.type(0)
    return out, False, dtype.type(value)


def fill_plain(out: Array, bits: Any, kind: str, shift: float, scale: float) -> None:
    """`shift + scale * x`, where `kind` says that x is uniform, normal or exponential."""
    blocks, arguments = out.nbytes // 16, (out.size, *_packed(out.dtype, shift, scale))
    _launch_philox("random/plain.cl", f"random_{kind}", out.dtype, out, bits, blocks, *arguments)


def fill_integers(out: Array, bits: Any, low: Any, width: Any) -> None:
    """`low` and `width` are uint64, modulo 2**64; `low + width` can be drawn."""
    # Signed and unsigned results have the same bits, and share a build.
    unsigned = numpy.dtype(f"u{out.itemsize}")
    arguments = out.size, *_parameter(low, UINT64, out), *_parameter(width, UINT64, out)
    _launch_philox("random/integers.cl", "random_integers", unsigned, out, bits, *arguments)


def fill_gamma(out: Array, bits: Any, shape: Any, scale: Any) -> None:
    arguments = out.size, *_parameter(shape, out.dtype, out), *_parameter(scale, out.dtype, out)
    _launch_philox("random/gamma.cl", "random_gamma", out.dtype, out, bits, *arguments)


def fill_beta(out: Array, bits: Any, a: Any, b: Any) -> None:
    arguments = out.size, *_parameter(a, out.dtype, out), *_parameter(b, out.dtype, out)
    _launch_philox("random/gamma.cl", "random_beta", out.dtype, out, bits, *arguments)


def fill_poisson(out: Array, bits: Any, mean: Any) -> None:
    arguments = out.size, *_parameter(mean, FLOAT64, out)
    _launch_philox("random/counts.cl", "random_poisson", FLOAT64, out, bits, *arguments)


def fill_binomial(out: Array, bits: Any, trials: Any, chance: Any) -> None:
    arguments = out.size, *_parameter(trials, INT64, out), *_parameter(chance, FLOAT64, out)
    _launch_philox("random/counts.cl", "random_binomial", FLOAT64, out, bits, *arguments)
