import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample


def test_polyval():
    def body(np, p, x):
        return np.polyval(p, x), np.polyval([1, 2], x), np.polyval(p, 2), np.polyval([3, 1], 2)

    check(body, sample(4), sample((2, 3), "f4"))


def test_arithmetic():
    def body(np, p, q):
        sums = np.polyadd(p, q), np.polysub(q, p), np.polymul([0, 0, 2, 1], p), np.polymul(0, q)
        return sums, np.polydiv(p, q), np.polydiv(q, p), np.polydiv([1, 3, 2], [1, 1])

    check(body, sample(5), sample(3, seed=1), ulps=8)


@pytest.mark.parametrize("m", [0, 1, 2, 5])
def test_calculus(m):
    check(
        lambda np, p: (np.polyder(p, m), np.polyint(p, m), np.polyint(p, m, range(5))),
        sample(4, "i8"),
    )


def test_poly1d_stays_a_poly1d_and_evaluates_on_the_device():
    p = clarray.poly1d(clarray.asarray([1.0, 2.0]))
    assert clarray.polyadd(p, clarray.ones(1)) == numpy.poly1d([1, 3])
    values = p(clarray.arange(3))
    assert type(values) is clarray.ndarray and values.tolist() == [2, 3, 4]


def test_from_roots():
    check(
        lambda np: (np.poly([1, 2, 3]), np.poly([1j, -1j, 2]), np.poly([1j]), np.poly([])), ulps=4
    )


@pytest.mark.parametrize(
    "options", [{}, {"cov": True}, {"w": numpy.arange(1, 10), "cov": "unscaled"}]
)
@pytest.mark.parametrize("shape", [9, (9, 2)])
def test_polyfit(options, shape):
    check(
        lambda np, x, y: np.polyfit(x, y, 2, **options), sample(9), sample(shape, seed=1), ulps=1000
    )


@pytest.mark.parametrize(
    "body",
    [
        lambda np: np.polyder([1], -1),
        lambda np: np.polyint([1], 3, [1, 2]),
        lambda np: np.poly(np.ones((2, 3))),
        lambda np: np.roots([[1]]),
        lambda np: np.polyfit([1, 2], [1], 1),
        lambda np: np.polyfit([1, 2], [1, 2], -1),
    ],
)
def test_errors(body):
    check_raises(body)
