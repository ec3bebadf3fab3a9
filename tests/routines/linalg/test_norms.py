"""Norms of vectors and matrices."""

import numpy
import pytest

from tests.support import check, check_raises, sample

INF = numpy.inf


@pytest.mark.parametrize("dtype", ["f4", "c16", "i4"])
@pytest.mark.parametrize("order", [None, 0, 1, 2, 3, -1.5, INF, -INF])
def test_vectors(order, dtype):
    def body(np, x):
        la = np.linalg
        return (
            la.norm(x[0, 0], order),
            la.norm(x, order, 1, True),
            la.vector_norm(x, ord=order),
            la.vector_norm(x, ord=order, axis=(2, 0), keepdims=True),
            la.vector_norm(x[0, 0, 0], ord=order),
        )

    check(body, sample((3, 4, 5), dtype), ulps=8)


@pytest.mark.parametrize("order", [None, "fro", 1, -1, INF, -INF, 2, -2, "nuc"])
def test_matrices(order):
    def body(np, x):
        la = np.linalg
        return la.norm(x[0], order), la.norm(x, order, (2, 0), True), la.matrix_norm(x, ord=order)

    check(body, sample((3, 4, 5), "c16"), ulps=20)


def test_any_rank_and_empty(host_scalars):
    def body(np, x):
        la = np.linalg
        return la.norm(x), la.norm(x, keepdims=True), la.norm(-2), la.norm(x[0, :0], INF)

    check(body, sample((3, 4, 5)), ulps=8)


@pytest.mark.parametrize(
    "arguments", [(1,), ("fro", 0), (3, (0, 1)), (1, (1, -2)), (1, 3), (1, [0]), (None, (0, 1, 2))]
)
def test_errors(arguments):
    check_raises(lambda np, x: np.linalg.norm(x, *arguments), sample((3, 4, 5)))
