"""Launching the kernels of kernels/random, and moving the host's bit generator on to match."""

import struct
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from ..._array.classes import Array
from ..._array.make import contiguous
from ..._engine.launch import KernelFile, Written
from ..._meta.dtypes import FLOAT32, FLOAT64, INT64, UINT64, DType
from ..shapes import broadcast_to

if TYPE_CHECKING:
    from ..._runtime.backend import Backend

_PCG64_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645
_PCG64_MODULUS = 2**128
# The most draws for one work-item of a GPU. PCG64 has a jump to pay for.
_PHILOX_RUN = 16
_PCG64_RUN = 512
_CPU_RUN = 2**13


class _Share(NamedTuple):
    groups: int
    group_size: int
    description: bytes


@lru_cache(maxsize=256)
def _share(backend: "Backend", gpu_schedules: bool, count: int, most_each: int) -> _Share:
    group_size, run = 1, _CPU_RUN
    if gpu_schedules:
        group_size = backend.group_size
        run = group_size * min(most_each, 1 + count // (4 * backend.compute_units * group_size))
    return _Share(max(1, -(-count // run)), group_size, struct.pack("2q", count, run))


def _kernels(out: Array, path: str, **parameters: object) -> KernelFile:
    backend = out._storage.backend
    group_size = backend.group_size if backend.gpu_schedules else 1
    return KernelFile(backend, path, GROUP=group_size, **parameters)


@lru_cache(maxsize=256)
def _leap(steps: int) -> tuple[int, int]:
    """PCG64's state after `steps` is the first of these times it plus the second times `inc`."""
    power = pow(_PCG64_MULTIPLIER, steps, _PCG64_MODULUS * (_PCG64_MULTIPLIER - 1))
    return power % _PCG64_MODULUS, (power - 1) // (_PCG64_MULTIPLIER - 1)


def _pcg64_output(state: int) -> int:
    folded, turn = (state ^ state >> 64) % 2**64, state >> 122
    return (folded >> turn | folded << 64 - turn) % 2**64


def fill_from_pcg64(out: Array, bits: Any, shift: float, scale: float) -> None:
    """`shift + scale * random()` as NumPy would draw it from `bits`, which ends where it would."""
    backend, real, is_single = out._storage.backend, out.dtype.type, out.dtype == FLOAT32
    kernels = _kernels(out, "random/pcg64.cl", T=out.dtype, T_BITS=8 * out.itemsize)
    with bits.lock:
        saved = bits.state
        state, increment = saved["state"]["state"], saved["state"]["inc"]

        def after(steps: int) -> int:
            multiplier, increments = _leap(steps)
            return int(multiplier * state + increments * increment) % _PCG64_MODULUS

        lead = saved["has_uint32"] if is_single else 0
        draws = (out.size - lead + 1) // 2 if is_single else out.size
        share = _share(backend, backend.gpu_schedules, draws, _PCG64_RUN)
        leap, leap_increments = _leap(share.group_size)
        wide = after(1), _PCG64_MULTIPLIER, increment, leap, leap_increments * increment
        kernels.launch(
            "pcg64_uniform",
            share.groups,
            share.group_size,
            *(Written(out), out.size, share.description, real(shift), real(scale)),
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
    kernels: KernelFile, name: str, out: Array, bits: Any, count: int, *arguments: Any
) -> None:
    """Each launch takes a new key from `bits`, and counts from zero."""
    backend = out._storage.backend
    share = _share(backend, backend.gpu_schedules, count, _PHILOX_RUN)
    key = bits.random_raw(4).astype(numpy.uint32).tobytes()
    kernels.launch(
        name, share.groups, share.group_size, Written(out), share.description, key, *arguments
    )


def _real_kernels(out: Array, path: str, real: DType) -> KernelFile:
    return _kernels(out, path, REAL=real, REAL_BITS=8 * real.itemsize)


def _parameter(value: Any, dtype: DType, out: Array) -> tuple[Any, ...]:
    """The arguments of a PARAMETER. For one value, `out` stands in for the array."""
    if isinstance(value, Array):
        return contiguous(broadcast_to(value, out.shape), dtype), True, dtype.type(0)
    return out, False, dtype.type(value)


def fill_plain(out: Array, bits: Any, kind: str, shift: float, scale: float) -> None:
    """`shift + scale * x`, where `kind` says that x is uniform, normal or exponential."""
    kernels, real = _real_kernels(out, "random/plain.cl", out.dtype), out.dtype.type
    arguments = out.size, real(shift), real(scale)
    _launch_philox(kernels, f"random_{kind}", out, bits, out.nbytes // 16, *arguments)


def fill_integers(out: Array, bits: Any, low: Any, width: Any) -> None:
    """`low` and `width` are uint64, modulo 2**64; `low + width` can be drawn."""
    # Signed and unsigned results have the same bits, and share a build.
    stored = numpy.dtype(f"u{out.itemsize}")
    kernels = _kernels(out, "random/integers.cl", T=stored)
    arguments = *_parameter(low, UINT64, out), *_parameter(width, UINT64, out)
    _launch_philox(kernels, "random_integers", out, bits, out.size, *arguments)


def _fill_from_gammas(name: str, out: Array, bits: Any, first: Any, second: Any) -> None:
    arguments = *_parameter(first, out.dtype, out), *_parameter(second, out.dtype, out)
    kernels = _real_kernels(out, "random/gamma.cl", out.dtype)
    _launch_philox(kernels, name, out, bits, out.size, *arguments)


def fill_gamma(out: Array, bits: Any, shape: Any, scale: Any) -> None:
    _fill_from_gammas("random_gamma", out, bits, shape, scale)


def fill_beta(out: Array, bits: Any, a: Any, b: Any) -> None:
    _fill_from_gammas("random_beta", out, bits, a, b)


def fill_poisson(out: Array, bits: Any, mean: Any) -> None:
    kernels = _real_kernels(out, "random/counts.cl", FLOAT64)
    _launch_philox(kernels, "random_poisson", out, bits, out.size, *_parameter(mean, FLOAT64, out))


def fill_binomial(out: Array, bits: Any, trials: Any, chance: Any) -> None:
    kernels = _real_kernels(out, "random/counts.cl", FLOAT64)
    arguments = *_parameter(trials, INT64, out), *_parameter(chance, FLOAT64, out)
    _launch_philox(kernels, "random_binomial", out, bits, out.size, *arguments)
