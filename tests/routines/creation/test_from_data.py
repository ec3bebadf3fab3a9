import numpy
import pytest

import clarray
from tests.abilities import with_float64
from tests.support import DTYPES, check, check_raises, sample


@pytest.mark.parametrize("dtype", DTYPES)
def test_dtypes(dtype):
    def body(np, a):
        filled = np.zeros(3, dtype), np.ones((2, 1), dtype), np.full(2, 3.7, dtype)
        return np.array(a), filled, np.eye(2, 3, 1, dtype), np.full_like(a, 2), repr(a), str(a)

    check(body, sample((2, 3), dtype))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: (np.array([a[0], [1, 2, 3, 4]]), np.array([[a[0, 0], 1]], "f4")),
        lambda np, a: (np.array(3), np.array(range(3)), np.array([[], []]), np.array(a, ndmin=4)),
        lambda np, a: (np.asarray(a) is a, np.asarray(a, "f4"), np.ascontiguousarray(a) is a),
        lambda np, a: [np.array(a.T, order=order).strides for order in "CFAK"],
        lambda np, a: [np.zeros_like(a.T, order=order).strides for order in "CFAK"],
        lambda np, a: (
            np.ones_like(a.T, shape=(2, 5)).strides,
            np.ones_like([1, 2], "i1", shape=3),
        ),
        lambda np, a: (np.full((2, 4), a[0]), np.full(2, a[0, 0], "i8"), np.ndarray((2, 3)).shape),
        with_float64(lambda np, a: (np.zeros((0, 3)).strides, np.empty((2, 3), order="F").strides)),
        lambda np, a: (np.arange(5), np.arange(2, 30, 7, "i1"), np.arange(5, 0, -2), np.arange(0)),
        lambda np, a: (np.arange(0.1, 7, 0.3), np.arange(0.1, 7, 0.3, "f4"), np.arange(stop=2.0)),
        lambda np, a: (
            np.arange(0, 5, 0.5, int),
            np.arange(-3, 3, 0.7, "f2"),
            np.arange(a[0, 0], 9),
        ),
        lambda np, a: (
            np.linspace(0.1, 7, 13),
            np.linspace(0, 1, 7, False, True),
            np.linspace(1, 2, 1),
        ),
        lambda np, a: (np.linspace(a[0], 9, 5, axis=1), np.linspace(-9, 9, 7, dtype=int)),
        lambda np, a: (
            np.linspace(0, 1, 0),
            np.linspace(np.float32(0), 1, 9),
            np.linspace(2, 2, 3),
        ),
        with_float64(
            lambda np, a: (np.eye(3, k=-1, order="F").strides, np.identity(2), np.eye(2, k=5))
        ),
    ],
)
def test_calls(body):
    check(body, sample((3, 4)))


@pytest.mark.parametrize(
    "body",
    [
        lambda np: np.zeros(-1),
        lambda np: np.zeros(1.5),
        lambda np: np.zeros(2, order="K"),
        lambda np: np.array([np.ones(2), np.ones(3)]),
        lambda np: np.array([300], "u1"),
        lambda np: np.asarray([1], copy=False),
        with_float64(lambda np: np.asarray(np.ones(2), "f4", copy=False)),
        lambda np: np.full(2, [1, 2, 3]),
        lambda np: np.arange(0, 5, 0),
        lambda np: np.arange(np.nan),
        lambda np: np.linspace(0, 1, -1),
        lambda np: np.zeros(2, device="no such device"),
    ],
)
def test_errors(body):
    check_raises(body)


def test_uploads_keep_the_order_of_axes():
    host = sample((2, 3, 4)).transpose(1, 2, 0)[::-1]
    array = clarray.array(host)
    assert array.strides == numpy.array(host).strides == array.to_numpy().strides
    assert array.tolist() == host.tolist()
