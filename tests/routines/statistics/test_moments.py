from fractions import Fraction

import numpy
import pytest

import clarray
from tests.abilities import with_float64
from tests.support import check, sample

SHAPE = (701, 203)  # large enough for one pass, with ragged rows and split columns
LINES = (0, 1, 100, 202)


def exact_variance(values):
    values = [Fraction(value) for value in values.tolist()]
    mean = sum(values) / len(values)
    return float(sum((value - mean) ** 2 for value in values) / len(values))


def with_outliers_first(host):
    host[0], host[:, 0] = 1e6, 1e6
    return host


@pytest.mark.parametrize(
    "distort",
    [
        lambda host: host + 1e13,
        lambda host: numpy.where(host > 3.9, numpy.nextafter(1e9, 2e9), 1e9),
        lambda host: numpy.sort(host, None).reshape(SHAPE),
        with_outliers_first,
    ],
    ids=["large mean", "last bit", "drift", "outliers first"],
)
@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.needs("float64")
def test_the_variance_in_one_pass_is_accurate(distort, axis, schedules):
    host = distort(sample(SHAPE))
    got = clarray.asnumpy(clarray.asarray(host).var(axis))[list(LINES)]
    exact = [exact_variance(host.take(line, 1 - axis)) for line in LINES]
    numpy.testing.assert_allclose(got, exact, rtol=16 * numpy.finfo("f8").eps)


@pytest.mark.parametrize("axis", [0, 1])
def test_the_variance_of_special_values(axis, schedules):
    host = sample(SHAPE)
    host[0, 0], host[5, 7], host[700, 202], host[9, 9] = numpy.inf, -numpy.inf, numpy.nan, 1e200
    check(lambda np, a: (a.var(axis, ddof=1), a.std(axis, keepdims=True)), host, ulps=16)
    check(lambda np, a: a.var(axis), numpy.full(SHAPE, -7.25))


@pytest.mark.parametrize("dtype", ["f4", "i2"])
def test_other_dtypes(dtype):
    check(lambda np, a: (a.mean(1), a.var(1)), sample(SHAPE, dtype), ulps=4)


def test_a_mean_overflows_where_its_sum_does():
    check(lambda np, a: a.mean(1), numpy.full(SHAPE, 1e37, "f4"))


@pytest.mark.parametrize("name", ["mean", with_float64("var")])
def test_one_launch(name):
    array = clarray.asarray(sample(SHAPE))
    with clarray.profile() as counters:
        clarray.synchronize(getattr(array, name)(1))
    assert counters.launches == 1
