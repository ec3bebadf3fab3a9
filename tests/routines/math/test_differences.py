import numpy
import pytest

from tests.support import check, check_raises, sample


@pytest.mark.parametrize("dtype", ["f8", "u1", "?"])
@pytest.mark.parametrize("n", [0, 1, 3, 9])
def test_diff(dtype, n):
    check(lambda np, a: (np.diff(a, n), np.diff(a.T, n, 0)), sample((3, 5), dtype))


def test_diff_with_ends():
    check(lambda np, a: np.diff(a, prepend=0.5, append=a[:, :2]), sample((3, 5), "i8"))
    check(lambda np, a: np.diff(a, axis=0, append=[[1, 2]]), sample((3, 2)))


def test_ediff1d():
    check(
        lambda np, a: (np.ediff1d(a), np.ediff1d(a.T, [1, 2], 7), np.ediff1d(a[:0], 1)),
        sample((3, 2)),
    )


UNEVEN = numpy.array([0, 1, 3, 7, 8.5])


@pytest.mark.parametrize("edge_order", [1, 2])
@pytest.mark.parametrize("spacing", [(), (0.3,), (2, UNEVEN), (numpy.arange(4), UNEVEN[::-1])])
@pytest.mark.parametrize("dtype", ["f8", "f4", "u1"])
def test_gradient(spacing, edge_order, dtype):
    f = sample((4, 5), dtype)
    check(lambda np, f: np.gradient(f, *spacing, edge_order=edge_order), f, ulps=4)


def test_gradient_along_an_axis_with_even_coordinates_skips_the_centre():
    f = numpy.array([[1.0, 2, numpy.nan, 4, 9]] * 2)
    check(lambda np, f: np.gradient(f, np.arange(5), axis=-1), f)


def test_trapezoid():
    y = sample((4, 5))
    check(
        lambda np, y: (np.trapezoid(y), np.trapezoid(y[0], dx=0.1), np.trapezoid(y[:, :1])),
        y,
        ulps=4,
    )
    check(
        lambda np, y, x: (np.trapezoid(y.T, x, axis=0), np.trapezoid(y, y * y)), y, UNEVEN, ulps=4
    )


@pytest.mark.parametrize(
    "body",
    [
        lambda np: np.diff(np.ones(3), -1),
        lambda np: np.diff(np.ones(())),
        lambda np: np.diff(np.ones(3), axis=1),
        lambda np: np.diff(np.ones((2, 3)), prepend=[1, 2]),
        lambda np: np.ediff1d(np.arange(3), to_end=0.5),
        lambda np: np.gradient(np.ones(2), edge_order=2),
        lambda np: np.gradient(np.ones(4), edge_order=3),
        lambda np: np.gradient(np.ones(4), [1, 2]),
        lambda np: np.gradient(np.ones((3, 3)), 1, 2, 3),
        lambda np: np.gradient(np.ones(3), np.ones((3, 3))),
    ],
)
def test_errors(body):
    check_raises(body)


def test_unwrap():
    check(lambda np, p: (np.unwrap(p * 3), np.unwrap(p * 3, 5, 0)), sample((4, 9)), ulps=8)
    check(lambda np: (np.unwrap([0, 2, 4, 1, -1, 3], period=4), np.unwrap([1, 7, 2], period=5)))
