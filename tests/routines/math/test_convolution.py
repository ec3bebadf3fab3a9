import numpy
import pytest

from tests.support import check, check_raises, sample

MODES = ["full", "same", "valid"]


def both(np, a, v):
    return [f(a, v, mode) for f in (np.convolve, np.correlate) for mode in MODES]


@pytest.mark.parametrize(
    "sizes", [(1, 1), (5, 4), (4, 7), (2, 6), (3001, 3), (2500, 201), (700, 699)]
)
def test_every_mode_and_length(sizes, schedules):
    check(both, sample(sizes[0], "i8")[::-1], sample(sizes[1], "i8", seed=1))


@pytest.mark.parametrize("dtype", ["?", "i1", "f2", "f4", "c16"])
def test_dtypes(dtype):
    check(both, sample(6, dtype), sample(150, dtype, seed=1), ulps=4)


def test_an_infinite_tap_meets_no_padding():
    check(lambda np, a: np.convolve(a, [numpy.inf, 1]), numpy.ones(4))


def test_a_scalar_is_a_sequence_of_one():
    check(lambda np, a: np.convolve(2, a), sample(3))


@pytest.mark.parametrize(
    "body",
    [
        lambda np: np.convolve([], [1]),
        lambda np: np.correlate([1], []),
        lambda np: np.convolve([[1]], [1]),
        lambda np: np.convolve([1], [1], "half"),
    ],
)
def test_errors(body):
    check_raises(body)
