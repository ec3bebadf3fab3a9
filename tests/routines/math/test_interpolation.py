import numpy
import pytest

from tests.support import check, check_raises, sample

KNOTS = numpy.array([-3, -1, 0, 0.5, 0.5, 2])
POINTS = numpy.r_[sample(40), KNOTS, numpy.nan, numpy.inf, -numpy.inf]


@pytest.mark.parametrize("options", [{}, {"left": 9, "right": -9}])
@pytest.mark.parametrize("count", [1, 2, 6])
def test_values(options, count):
    check(lambda np, *args: np.interp(*args, **options), POINTS, KNOTS[:count], sample(count))


def test_infinite_values():
    values = numpy.array([1, numpy.inf, numpy.inf, 2, -numpy.inf, 3])
    check(lambda np, *args: np.interp(*args), POINTS, KNOTS, values)


def test_periods_complex_values_and_shapes():
    check(lambda np, x: np.interp(x, [4, -1, 0.5], [1, 5, 3], period=-3), sample((3, 4)).T, ulps=4)
    check(lambda np, x: np.interp(x, [0, 1], [1j, 2 + 3j], left=4j), sample(9), ulps=4)
    check(lambda np: (np.interp(0.25, [0, 1], [2, 4]), np.interp([], [0], [1])))


@pytest.mark.parametrize(
    "body",
    [
        lambda np: np.interp(0, [], []),
        lambda np: np.interp(0, [0], [1, 2]),
        lambda np: np.interp(0, [[0]], [[1]]),
        lambda np: np.interp([1j], [0], [1]),
        lambda np: np.interp(0, [0], [1], period=0),
    ],
)
def test_errors(body):
    check_raises(body)
