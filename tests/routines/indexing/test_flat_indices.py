import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample


@pytest.mark.parametrize("order", ["C", "F"])
def test_indices_and_coordinates(order):
    def body(np):
        coordinates = np.unravel_index(np.arange(24).reshape(2, 12), (2, 3, 4), order)
        single = np.unravel_index(np.arange(9).max(), (3, 4), order)
        return coordinates, single, np.ravel_multi_index(coordinates, (2, 3, 4), order=order)

    check(body, strides="in order")


@pytest.mark.parametrize("mode", ["wrap", "clip", ("clip", "wrap")])
def test_modes(mode):
    check(lambda np, a: np.ravel_multi_index(a, (4, 6), mode), sample((2, 5), "i8"))


def test_iterating():
    def body(np, a):
        elements = a.flat
        next(elements)
        state = elements.index, elements.coords, len(elements), elements.base is a
        return state, list(elements), elements.coords, elements.copy(), a.flat > 0

    check(body, sample((2, 3)).T)
    assert isinstance(clarray.ones(2).flat, clarray.flatiter)
    assert numpy.asarray(clarray.eye(2).flat).tolist() == [1, 0, 0, 1]


def read_and_write(key, value):
    def body(np, a):
        before = a.flat[key]
        a.flat[key] = value
        return before, a

    return body


@pytest.mark.parametrize(
    ("key", "value"), [(-2, 7), (slice(None, None, 4), [1, 2]), (..., [1, 2, 3, 4, 5])]
)
def test_basic_keys(key, value):
    check(read_and_write(key, value), sample((3, 4)))


@pytest.mark.parametrize(
    "key", [slice(1, None, 5), [[1, -1], [3, 4]], numpy.arange(12) % 5 == 0, []]
)
def test_keys_that_scatter(key):
    check(read_and_write(key, [1, 2, 3]), sample((3, 4)).T)


def test_assigning_to_flat():
    def body(np, a):
        a.flat = [1, 2, 3, 4]
        return a

    check(body, sample((2, 3)).T)


@pytest.mark.parametrize(
    "body",
    [
        lambda np: np.unravel_index([6], (2, 3)),
        lambda np: np.unravel_index([1.0], (2, 3)),
        lambda np: np.unravel_index([0], ()),
        lambda np: np.ravel_multi_index(([0], [3]), (2, 3)),
        lambda np: np.ravel_multi_index(([0],), (2, 3)),
        lambda np: np.ravel_multi_index(([0], [0]), (2**40, 2**40)),
        lambda np: np.ravel_multi_index(([0], [0]), (2, 0), "wrap"),
        lambda np: np.ones(3).flat[3],
        lambda np: np.ones((3, 3)).flat[0, 0],
    ],
)
def test_errors(body):
    check_raises(body)
