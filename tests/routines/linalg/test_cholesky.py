"""The Cholesky factorization."""

import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample, to_device


def positive_definite(shape, dtype="f8", condition=1e3):
    q = numpy.linalg.qr(sample(shape, dtype)).Q
    return q * numpy.geomspace(1, 1 / condition, shape[-1]) @ q.conj().mT


@pytest.mark.parametrize("dtype", ["f8", "c16"])
@pytest.mark.parametrize(
    "shape", [(1, 1), (301, 5, 5), (32, 32), (3, 33, 33), (2, 65, 65), (331, 331)]
)
def test_scaled_residual(schedules, shape, dtype):
    a = positive_definite(shape, dtype, 1e13)
    factor = numpy.asarray(clarray.linalg.cholesky(to_device(a)))
    assert not numpy.triu(factor, 1).any()
    residual = numpy.linalg.matrix_norm(factor @ factor.conj().mT - a, ord=1)
    assert (residual < 8 * numpy.finfo(dtype).eps * numpy.linalg.matrix_norm(a, ord=1)).all()


@pytest.mark.parametrize("order", [4, 70])
def test_only_one_triangle_is_read(order):
    a = positive_definite((order, order), "c16")
    a[numpy.triu_indices(order, 1)] = numpy.nan

    def body(np, a):
        return np.linalg.cholesky(a), np.linalg.cholesky(a.T, upper=True), a

    check(body, a, ulps=1000)


@pytest.mark.parametrize("order", [4, 70])
def test_indefinite_raises_and_nan_does_not(schedules, order):
    a = positive_definite((3, order, order))
    a[1, -1, -1] = -1
    check_raises(lambda np, a: np.linalg.cholesky(a), a)
    a[1] = numpy.nan
    factors = numpy.asarray(clarray.linalg.cholesky(to_device(a)))
    assert numpy.isnan(factors[1].diagonal()).all() and numpy.isfinite(factors[::2]).all()


@pytest.mark.parametrize("host", [numpy.eye(3, dtype="f4"), numpy.eye(2, dtype=int), numpy.eye(0)])
def test_dtypes_and_empty(host):
    check(lambda np, a: np.linalg.cholesky(4 * a), host)
