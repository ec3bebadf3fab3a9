"""Every row of the operation table against NumPy, on ordinary and special values.

The inexact functions of floats are in tests/test_accuracy.py.
"""

import itertools

import numpy
import pytest

import clarray
from clarray._meta.operations import PAIRS, TABLE
from clarray._meta.settings import settings
from clarray._runtime.devices import backend_of
from conformance.accuracy.functions import EXACT, EXACT_IF_REAL
from tests.abilities import has, require
from tests.support import DTYPES, check, held, sample, store_in_one_kernel

UFUNCS = [name for name in (*TABLE, *PAIRS) if type(vars(numpy).get(name)) is numpy.ufunc]
INEXACT = {x for x in UFUNCS if x in TABLE and TABLE[x].forms.keys() & "fc"} - EXACT - EXACT_IF_REAL
# NumPy's sign of a zero depends on the processor for these.
ANY_ZERO = {"maximum", "minimum", "fmax", "fmin"}


def special_values(dtype):
    if dtype.kind == "b":
        return [False, True]
    if dtype.kind in "iu":
        limits, bits = numpy.iinfo(dtype), 8 * dtype.itemsize
        negative = [-1, -2, -7, limits.min, limits.min + 1] if dtype.kind == "i" else []
        return [0, 1, 2, 7, bits - 1, bits, limits.max, limits.max - 1, *negative]
    if dtype.kind == "c":
        parts = [0.0, -0.0, 0.5, -1.0, 2.0]
        return [complex(*pair) for pair in itertools.product(parts, parts)]
    limits = numpy.finfo(dtype)
    sizes = [
        0.0,
        limits.smallest_subnormal if has("denormals") or dtype == "f2" else limits.tiny,
        limits.tiny,
        0.5,
        1,
        1.5,
        2.5,
        3,
        limits.max,
        numpy.inf,
    ]
    return [*sizes, *[-size for size in sizes], numpy.nan]


def operands(dtype):
    special = numpy.array(special_values(dtype), dtype)
    pairs = numpy.repeat(special, len(special)), numpy.tile(special, len(special))
    return [numpy.append(x, sample(301, dtype, seed)) for seed, x in enumerate(pairs)]


def calls(dtype):
    """Each ufunc that has a loop for `dtype`, with operands."""
    a, b = operands(dtype)
    for name in UFUNCS:
        ufunc = getattr(numpy, name)
        inputs = [a, b][: ufunc.nin]
        if name == "ldexp":
            inputs = [a, sample(len(a), "i4") * 3]
        elif name == "power" and dtype.kind == "i":
            inputs = [a, b & 127]
        elif name == "reciprocal" and dtype.kind in "iu":
            inputs = [a[a != 0]]  # NumPy casts an infinity, which is undefined
        codes = "".join(x.dtype.char for x in inputs)
        if dtype.kind in "fc" and name in INEXACT:
            continue
        if any(loop.startswith(codes + "->") for loop in ufunc.types):
            yield name, inputs


def compare(name, got, expected, inputs):
    got = numpy.asarray(got)
    assert got.dtype == expected.dtype, name
    if got.dtype.kind not in "fc":
        wrong = got != expected
    else:
        limits = numpy.finfo(got.dtype)
        ulps = 4 if inputs[0].dtype.kind == "c" else 0
        tolerance = ulps * (limits.eps * abs(expected).astype(float) + limits.smallest_subnormal)
        same = (got == expected) | (numpy.isnan(got) & numpy.isnan(expected))
        if got.dtype != "f2" and not has("denormals"):
            same |= (expected != 0) & (abs(expected) < limits.tiny) & (abs(got) <= limits.tiny)
        wrong = ~same & ~(numpy.isfinite(expected) & (abs(got - expected) <= tolerance))
        # Before 2.5, NumPy's float16 nextafter(0.0, -0.0) is 0.0, unlike its other floats'.
        if (
            got.dtype.kind == "f"
            and name not in ANY_ZERO
            and (name, got.itemsize) != ("nextafter", 2)
        ):
            wrong |= (expected == 0) & (got == 0) & (numpy.signbit(got) != numpy.signbit(expected))
    assert not wrong.any(), (name, [x[wrong][:4] for x in (*inputs, got, expected)])


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    "tier_and_family", [("generic", None), ("fused", False), ("fused", True)], ids=str
)
def test_values(dtype, tier_and_family, monkeypatch):
    tier, gpu_schedules = tier_and_family
    monkeypatch.setattr(settings, "tier", tier)
    if gpu_schedules is False:
        require("long loops")
    if gpu_schedules is not None:
        monkeypatch.setattr(backend_of(), "gpu_schedules", gpu_schedules)
    work = list(calls(numpy.dtype(dtype)))
    assert len(work) > 15
    uploaded = {id(x): clarray.asarray(x) for _, inputs in work for x in inputs}
    with numpy.errstate(all="ignore"):
        for start in range(0, len(work), 20):
            batch = []
            for name, inputs in work[start : start + 20]:
                got = getattr(clarray, name)(*[uploaded[id(x)] for x in inputs])
                expected = getattr(numpy, name)(*inputs)
                pairs = zip(got, expected, strict=True) if name in PAIRS else [(got, expected)]
                batch += [(name, *pair, inputs) for pair in pairs]
            store_in_one_kernel([item[1] for item in batch])
            for item in batch:
                compare(*item)


def test_every_numeric_ufunc_has_a_row():
    elementwise = {
        value.__name__
        for value in vars(numpy).values()
        if isinstance(value, numpy.ufunc) and value.signature is None
    }
    assert elementwise - set(UFUNCS) == {"isnat"}


@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
@pytest.mark.parametrize("source", DTYPES)
def test_casts(source, tier):
    source = numpy.dtype(source)
    host = sample(203, source)
    if source.kind in "iu":
        host = numpy.append(host, numpy.array(special_values(source), source))
    array = clarray.asarray(host)
    # A negative float has no unsigned value.
    inputs = {
        t: (abs(host), abs(array)) if t[0] == "u" and source.kind == "f" else (host, array)
        for t in DTYPES
    }
    targets = [t for t in DTYPES if held(t) == t and not (t[0] == "u" and source.kind == "c")]
    results = [inputs[target][1].astype(target) for target in targets]
    store_in_one_kernel(results)
    with numpy.errstate(all="ignore"):
        for target, result in zip(targets, results, strict=True):
            expected = inputs[target][0].astype(target)
            numpy.testing.assert_array_equal(numpy.asarray(result), expected, strict=True)


@pytest.mark.needs("float64")
def test_float64_to_float16_rounds_once(tier):
    host = numpy.array([1 + 2**-11 + 2**-40, 65519.999, 2**-25 * (1 + 2**-40)])
    assert clarray.asarray(host).astype("f2").tolist() == host.astype("f2").tolist()


def test_every_float16_and_every_tie_between_two(schedules, fused):
    halves = numpy.arange(2**16, dtype="u2").view("f2")
    check(lambda np, a: (a.astype("f4"), np.signbit(a)), halves)
    ties = (halves[:0x7BFF].astype("f4") + halves[1:0x7C00].astype("f4")) / 2
    near = numpy.concatenate([ties, -numpy.nextafter(ties, 0), numpy.nextafter(ties, 1e9), [65520]])
    check(lambda np, a: a.astype("f2").view("u2"), near.astype("f4"))


def test_tiers_agree_to_the_last_bit(monkeypatch):
    array, results = clarray.asarray(sample(1001)), []
    for tier in ("generic", "fused"):
        monkeypatch.setattr(settings, "tier", tier)
        results.append((clarray.exp(array).tolist(), float((array * 3).sum())))
    assert results[0] == results[1]
