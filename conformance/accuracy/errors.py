"""Running functions on the device, and measuring their errors in units in the last place."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy

import clarray
from tests.support import store_in_one_kernel

from .functions import ANGLES, PART_BOUND, Function
from .inputs import arguments
from .references import exact_values, is_slow, widened

# mpmath is given this share of the points.
SLOW_SHARE = 16
# The functions that share a fused kernel. Builds are most of the time.
BATCH = 12


class Case(NamedTuple):
    function: Function
    arguments: list[numpy.ndarray]
    exact: numpy.ndarray
    orders: numpy.ndarray  # two rows of indices


class Worst(NamedTuple):
    ulps: float
    bound: float
    where: str


def case_of(function: Function, count: int, seed: int = 0) -> Case:
    given = arguments(function, count // SLOW_SHARE if is_slow(function) else count, seed)
    return Case(function, given, exact_values(function, given), _two_orders(given[0]))


def results(cases: list[Case]) -> Iterator[numpy.ndarray]:
    """For each case its values, in a row for each of its orders."""
    for start in range(0, len(cases), BATCH):
        batch = cases[start : start + BATCH]
        length = max(case.orders.size for case in batch)
        values = [
            case.function.ours(
                *[clarray.asarray(numpy.resize(x[case.orders], length)) for x in case.arguments]
            )
            for case in batch
        ]
        store_in_one_kernel(values)
        for case, value in zip(batch, values, strict=True):
            rows = numpy.empty(case.orders.shape, value.dtype)
            rows[[[0], [1]], case.orders] = numpy.resize(numpy.asarray(value), rows.shape)
            yield rows


def _two_orders(x: numpy.ndarray) -> numpy.ndarray:
    """Vector builtins choose their method by all lanes together.

    In random order a vector holds arguments of every kind; in order of size, alike ones.
    """
    return numpy.stack([numpy.random.default_rng(0).permutation(len(x)), abs(x.real).argsort()])


def worst_errors(case: Case, got: numpy.ndarray) -> dict[str, Worst]:
    """The worst error of the "value" and, where that has a bound, of a complex value's "part"."""
    bounds = {"value": case.function.bound, "part": PART_BOUND}
    with numpy.errstate(all="ignore"):
        found = errors(case, got)
    return {kind: _worst(case, got, ulps, bounds[kind]) for kind, ulps in found.items()}


def errors(case: Case, got: numpy.ndarray) -> dict[str, numpy.ndarray]:
    """Infinite for a wrong NaN, a missing infinity, or a zero of the wrong sign."""
    function, exact, limits = case.function, case.exact, numpy.finfo(case.function.dtype)
    assert numpy.finfo(got.dtype) == limits and got.dtype.kind == exact.dtype.kind, function
    got, given, least = widened(got), [widened(x) for x in case.arguments], 0
    if function.allowance:
        least = function.allowance.size(exact, *given)
    if got.dtype.kind == "f":
        ulps = _in_ulps(*_distance(got, exact, limits), limits, least)
        return {"value": numpy.where(_is_wrong_zero(got, exact), numpy.inf, ulps)}
    real, imag = (_distance(*pair, limits) for pair in zip(_parts(got), _parts(exact), strict=True))
    ulps = _in_ulps(*map(numpy.hypot, real, imag), limits, least)
    if function.has_part_bound:
        of_parts = numpy.maximum(_in_ulps(*real, limits), _in_ulps(*imag, limits))
        wrong_zero = _is_wrong_zero(got.real, exact.real) | _is_wrong_zero(got.imag, exact.imag)
        of_parts[wrong_zero & numpy.isfinite(given[0])] = numpy.inf
        return {"value": ulps, "part": of_parts}
    # Products that overflow leave NaN in their difference, in NumPy too.
    excused = ~(abs(exact) <= limits.max) & ~numpy.isfinite(got)
    if function.name in ANGLES:
        excused |= abs(ANGLES[function.name](*given)) > 1 / limits.eps
    return {"value": numpy.where(excused, 0, ulps)}


def _is_wrong_zero(got: numpy.ndarray, exact: numpy.ndarray) -> numpy.ndarray:
    return (exact == 0) & (got == 0) & (numpy.signbit(got) != numpy.signbit(exact))


def _parts(z: numpy.ndarray) -> list[numpy.ndarray]:
    """C leaves the sign of an infinity open if the other part is NaN."""
    return [numpy.where(numpy.isnan(z), abs(part), part) for part in (z.real, z.imag)]


def _distance(
    got: numpy.ndarray, exact: numpy.ndarray, limits: numpy.finfo
) -> tuple[numpy.ndarray, numpy.ndarray]:
    """And the size of `exact`. What overflows counts as the number after the largest."""
    end = numpy.ldexp(exact.dtype.type(1), limits.maxexp)
    distance = abs(got.clip(-end, end) - exact.clip(-end, end))
    agree = (got == exact) | (numpy.isnan(got) & numpy.isnan(exact))
    distance = numpy.where(numpy.isfinite(exact) & ~numpy.isnan(got), distance, numpy.inf)
    return numpy.where(agree, 0, distance), numpy.fmin(abs(exact), limits.max)


def _in_ulps(
    distance: numpy.ndarray,
    size: numpy.ndarray,
    limits: numpy.finfo,
    least: numpy.ndarray | int = 0,
) -> numpy.ndarray:
    size = numpy.fmax(numpy.fmax(size, least), limits.tiny)
    exponent = numpy.frexp(numpy.fmin(size, numpy.finfo(size.dtype).max))[1]
    return numpy.ldexp(distance, limits.nmant + 1 - exponent).astype(float)


def _worst(case: Case, got: numpy.ndarray, ulps: numpy.ndarray, bound: float) -> Worst:
    row, k = numpy.unravel_index(ulps.argmax(), ulps.shape)
    given = ", ".join(str(x[k]) for x in case.arguments)
    where = f"({given}) gave {got[row, k]!s} for {case.exact[k]!s}"
    return Worst(float(ulps[row, k]), bound, where)
