import numpy
import pytest

import clarray
from tests.support import DTYPES, check, check_raises, sample

NAN = numpy.nan


def repeating(shape, dtype, seed=0):
    return numpy.random.default_rng(seed).choice(sample(20, dtype), shape)


@pytest.mark.parametrize("dtype", DTYPES)
def test_unique(dtype):
    check(lambda np, a: (np.unique(a), np.unique(a, True, True, True)), repeating((9, 7), dtype).T)


def test_unique_across_many_groups():
    check(lambda np, a: np.unique(a, True, True, True), numpy.round(sample(30_001, "f4"), 3))


@pytest.mark.parametrize("values", [[NAN, 0.0, 1, NAN, -0.0, 1], [NAN], [], 5.0])
def test_unique_of_nan_zeros_and_nothing(values):
    def body(np, a):
        merged, apart = (np.unique(a, True, True, True, equal_nan=x) for x in (True, False))
        return merged, apart, np.unique_all(a), np.unique_counts(a), np.sort(np.unique_values(a))

    check(body, numpy.array(values))


def test_complex_values_with_any_nan_are_one():
    values = numpy.array([complex(NAN, 1), 2, complex(1, NAN), 1j, complex(0, NAN), 2])
    check(lambda np, a: np.unique(a, True, True, True), values)


def test_results_have_numpys_fields():
    a = numpy.array([[3, 1], [3, 2]])
    for name in ("unique_all", "unique_counts", "unique_inverse"):
        assert getattr(clarray, name)(a)._fields == getattr(numpy, name)(a)._fields
        check(lambda np, a, name=name: getattr(np, name)(a), a)


@pytest.mark.parametrize("shape", [(30, 2, 2), (2, 30), (30,), (0, 3), (3, 0)])
def test_unique_along_an_axis(shape):
    a = numpy.array([-1, 1, 1, -1, 1, 1, -1, NAN])[sample(shape, "u1") % 8]
    for axis in range(-1, len(shape) - 1):
        check(lambda np, a, axis=axis: np.unique(a, True, True, True, axis), a)


@pytest.mark.parametrize("dtypes", ["i4 i4", "u1 f4", "? i8", "c8 c8", "f2 f2"])
def test_isin(dtypes):
    first, second = dtypes.split()

    def body(np, a, b):
        return np.isin(a, b), np.isin(a, b, invert=True), np.isin(a, b[:0]), np.isin(a[1, 1], b)

    check(body, repeating((6, 5), first).T, repeating(30, first)[:6].astype(second).reshape(2, 3))


def test_isin_is_exact_and_never_finds_nan():
    unsigned = numpy.array([2**64 - 1, 2**62, 2**62 + 1, 7], "u8")
    signed = numpy.array([-1, 2**62, 7])
    check(lambda np, a, b: (np.isin(a, b), np.isin(b, a)), unsigned, signed)
    check(lambda np, a: (np.isin(a, [NAN, -0.0]), np.isin(a, 1)), numpy.array([NAN, 0, 1, 9]))


@pytest.mark.parametrize("name", ["intersect1d", "union1d", "setdiff1d", "setxor1d"])
def test_set_operations(name):
    a, b = sample((8, 9), "i4") % 50, sample(40, "i8", 1) % 50
    for pair in [(a, b), (a[:0], b), (a, b[:0]), (a[:0], b[:0]), ([NAN, 1, NAN], [NAN, 1, 2])]:
        check(lambda np, a, b: getattr(np, name)(a, b), *pair)
    if name != "union1d":
        sets = numpy.unique(a)[::-1], numpy.unique(b)
        check(lambda np, a, b: getattr(np, name)(a, b, assume_unique=True), *sets)


def test_intersection_with_indices():
    a, b = sample((8, 9), "i4") % 50, sample(40, "i4", 1) % 50
    check(lambda np, a, b: np.intersect1d(a, b, return_indices=True), a, b)
    check(lambda np, a, b: np.intersect1d(a, b, True, True), numpy.unique(a)[::-1], numpy.unique(b))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.unique(a, axis=2),
        lambda np, a: np.isin(a, a, kind="hash"),
        lambda np, a: np.isin(a, a, kind="table"),
    ],
)
def test_errors(body):
    check_raises(body, sample((3, 4)))
