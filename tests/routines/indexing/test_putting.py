import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample


@pytest.mark.parametrize(
    "write",
    [
        lambda np, a: np.put(a, [0, -1, 0], [1, 2, 3, 4]),
        lambda np, a: a.put(np.asarray([[5, 2], [7, 5]]), [1, 2, 3]),
        lambda np, a: a.put([40, -40], a, mode="wrap"),
        lambda np, a: a.put([40, -40], 9, mode="clip"),
        lambda np, a: a.put(3, []),
        lambda np, a: np.put_along_axis(a, a.argmax(1, keepdims=True), 0, 1),
        lambda np, a: np.put_along_axis(a, np.asarray([[1], [1], [-1]]), a[0] * [[1], [2], [3]], 0),
        lambda np, a: np.putmask(a, a > 0, -a),
        lambda np, a: np.putmask(a, a.ravel(), [1, 2, 3, 4, 5]),
        lambda np, a: np.putmask(a, a > 0, 3),
        lambda np, a: np.putmask(a, a > 0, []),
        lambda np, a: np.place(a, a > 0, [1, 2]),
        lambda np, a: np.place(a, a < 0, a.copy()),
        lambda np, a: np.place(a, a > 0, 4),
        lambda np, a: np.place(a, a > 9, []),
    ],
)
def test_writes(write):
    def body(np, a):
        assert write(np, a) is None
        return a

    check(body, sample((3, 4)))
    check(body, sample((4, 6))[::-1, ::2].T)


def test_put_along_the_flattened_array():
    def body(np, a):
        np.put_along_axis(a, np.asarray([5, -2]), [1, 2], None)
        return a

    check(body, sample((3, 4)))


def test_a_host_target_is_written_itself():
    host = numpy.zeros(3)
    clarray.put(host, clarray.asarray([2]), clarray.ones(1))
    assert host.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: a.put([6], 0),
        lambda np, a: a[:0].put([0], 0, mode="wrap"),
        lambda np, a: a.put(np.ones(1), 0),
        lambda np, a: np.put([1], 0, 0),
        lambda np, a: np.broadcast_to(a, (2, 3)).put(0, 0),
        lambda np, a: np.put_along_axis(a, np.asarray([[3]]), 0, 1),
        lambda np, a: np.put_along_axis(a, np.asarray([[0]]), [1, 2, 3], 1),
        lambda np, a: np.putmask(a, [True], 0),
        lambda np, a: np.putmask(a, a > 0, a * 1j),
        lambda np, a: np.place(a, a == a, []),
    ],
)
def test_errors(body):
    check_raises(body, sample((2, 3)))
