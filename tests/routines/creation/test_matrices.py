import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample


@pytest.mark.parametrize("k", [-9, -1, 0, 2, numpy.int64(1)])
@pytest.mark.parametrize("shape", [(4,), (3, 5), (2, 4, 3), (0, 2)])
def test_triangles(shape, k):
    check(lambda np, a: (np.tril(a, k), np.triu(a, k), np.tril(a.T, k)), sample(shape))


def test_triangles_drop_infinities_and_keep_the_dtype():
    check(lambda np: (np.tril(np.full((3, 3), np.inf)), np.triu(np.ones((2, 2), bool))))


def test_large_triangle(schedules):
    check(lambda np, a: np.triu(a, 3), sample((211, 301), "f4"))


def test_tri():
    check(lambda np: (np.tri(3), np.tri(2, 4, 1, int), np.tri(4, k=-2, dtype=bool), np.tri(0)))


@pytest.mark.parametrize("k", [-2, 0, 1])
def test_diag(k):
    check(
        lambda np, a: (np.diag(a, k), np.diag(a[::-1, 0], k), np.diagflat(a.T, k)), sample((3, 4))
    )
    check(lambda np: np.diag([], k))


@pytest.mark.parametrize("shape", [(3, 3), (2, 5), (11, 3), (8, 3), (3, 3, 3), (0, 2)])
@pytest.mark.parametrize("value", [5, [1, 2], [[1, 2, 3], [4, 5, 6]], []])
@pytest.mark.parametrize("wrap", [False, True])
def test_fill_diagonal(shape, value, wrap):
    def body(np, a):
        np.fill_diagonal(a, value, wrap)
        return a

    check(body, sample(shape[::-1]).T)


def test_fill_diagonal_of_a_host_array_writes_to_it():
    host = numpy.zeros((2, 2))
    clarray.fill_diagonal(host, clarray.arange(1, 3))
    assert host.tolist() == [[1, 0], [0, 2]]


def test_diag_indices():
    check(lambda np, a: (np.diag_indices(3), np.diag_indices_from(a)), sample((2, 2, 2)))


@pytest.mark.parametrize(
    "shapes", [((2, 3), (3, 2)), ((3,), (2, 2, 2)), ((2, 2), (3,)), ((), (2,)), ((0, 2), (2, 2))]
)
def test_kron(shapes):
    check(lambda np, a, b: np.kron(a.T, b), sample(shapes[0], "i8"), sample(shapes[1]))


@pytest.mark.parametrize(
    "body",
    [
        lambda np: np.tril(1),
        lambda np: np.diag(np.ones((2, 2, 2))),
        lambda np: np.fill_diagonal(np.ones(3), 0),
        lambda np: np.fill_diagonal(np.ones((2, 2, 3)), 0),
        lambda np: np.fill_diagonal(np.broadcast_to(np.ones(2), (2, 2)), 0),
        lambda np: np.diag_indices_from(np.ones((2, 3))),
        lambda np: np.triu_indices_from(np.ones(2)),
        lambda np: np.vander(np.ones((2, 2))),
    ],
)
def test_errors(body):
    check_raises(body)


@pytest.mark.parametrize("k", [-1, 0, 2])
def test_indices_of_triangles(k):
    def body(np, a):
        own = np.tril_indices(4, k), np.triu_indices(3, k, 5), np.mask_indices(3, np.triu, k)
        return own, np.tril_indices_from(a, k), np.triu_indices_from(a, k)

    check(body, sample((2, 4)), strides="in order")


@pytest.mark.parametrize("columns", [None, 0, 1, 5])
def test_vander(columns):
    check(
        lambda np, x: (np.vander(x, columns), np.vander([2, 3], columns, True)), sample(3), ulps=4
    )
