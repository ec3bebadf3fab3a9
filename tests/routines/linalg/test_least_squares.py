import numpy
import pytest

import clarray
from tests.abilities import with_float64
from tests.support import check, check_raises, sample


def of_rank(rank, m, n, dtype="f8"):
    """Whole numbers, so that the rank is exact in any precision."""
    return sample((m, rank), dtype).round() @ sample((rank, n), dtype, 1).round()


@pytest.mark.parametrize("dtype", ["f8", "c16", "f4"])
def test_lstsq(dtype):
    full = [sample(shape, dtype) for shape in [(7, 3), (3, 7), (4, 4), (90, 40)]]
    for a in [
        *full,
        of_rank(2, 7, 4, dtype),
        of_rank(9, 50, 40, dtype),
        numpy.zeros((3, 2), dtype),
    ]:
        for sides in [(), (2,)]:
            b = sample((len(a), *sides), dtype, 2)
            check(lambda np, a, b: np.linalg.lstsq(a, b), a, b, ulps=200)


@pytest.mark.needs("float64")
def test_lstsq_is_backward_stable_on_an_ill_conditioned_fit():
    a = numpy.vander(numpy.linspace(0, 1, 60), 14)
    b = a @ sample(14)
    x, _, rank, _ = map(numpy.asarray, clarray.linalg.lstsq(a, b))
    assert rank == 14
    bound = 60 * numpy.finfo("f8").eps * numpy.linalg.norm(a, 2) * numpy.linalg.norm(x)
    assert numpy.linalg.norm(a @ x - b) <= bound


@pytest.mark.parametrize("rcond", [with_float64(None), -1, 0, 1e-3, 0.6, 2])
def test_lstsq_cut_off(rcond):
    a = numpy.eye(5, 4) * [2, 1, 1e-6, 1e-17]
    check(lambda np, a, b: np.linalg.lstsq(a, b, rcond), a, sample(5), ulps=8)


@pytest.mark.parametrize(("m", "n", "sides"), [(0, 3, 2), (3, 0, 2), (3, 2, 0), (0, 0, 0)])
def test_lstsq_of_nothing(m, n, sides):
    check(lambda np, a, b: np.linalg.lstsq(a, b), sample((m, n)), sample((m, sides)), ulps=8)


def test_lstsq_promotes():
    check(lambda np, a, b: np.linalg.lstsq(a, b), sample((5, 2), "i4"), sample(5, "c8"), ulps=50)


@pytest.mark.parametrize("dtype", ["f8", "c16", "f4"])
def test_pinv_and_rank(dtype):
    deficient = [of_rank(2, 5, 4, dtype), numpy.zeros((2, 3), dtype)]
    for a in [sample((2, 5, 3), dtype), sample((3, 5), dtype), *deficient]:
        check(lambda np, a: np.linalg.pinv(a), a, ulps=100)
        check(lambda np, a: np.linalg.matrix_rank(a), a)
    a = of_rank(11, 40, 45, dtype)
    check(lambda np, a: [np.linalg.pinv(a, rtol=None), np.linalg.matrix_rank(a)], a, ulps=100)


def test_hermitian_reads_the_lower_triangle():
    check(lambda np, a: np.linalg.pinv(a, hermitian=True), sample((4, 4), "c16"), ulps=100)
    check(lambda np, a: np.linalg.matrix_rank(a, hermitian=True), numpy.tri(4))


@pytest.mark.parametrize("tolerance", [0.3, [1e-9, 0.3]])
def test_tolerances_broadcast_over_the_stack(tolerance):
    a = numpy.array([numpy.diag([4, 1, 1e-3])] * 2)
    check(lambda np, a: [np.linalg.pinv(a, tolerance), np.linalg.pinv(a, rtol=tolerance)], a)
    check(lambda np, a: np.linalg.matrix_rank(a, tolerance), a)
    check(lambda np, a: np.linalg.matrix_rank(a, rtol=np.asarray(tolerance)), a)


def test_pinv_and_rank_of_nothing_and_of_vectors():
    for shape in [(0, 3), (2, 3, 0), (0, 2, 3)]:
        check(lambda np, a: [np.linalg.pinv(a), np.linalg.matrix_rank(a)], numpy.zeros(shape))
    for a in (numpy.zeros(3), sample(3), sample(())):
        check(lambda np, a: np.linalg.matrix_rank(a), a)


@pytest.mark.parametrize("p", [None, 2, -2, 1, -1, numpy.inf, -numpy.inf, "fro"])
def test_cond(p):
    singular = numpy.array([numpy.diag([0.0, 1, 2]), numpy.zeros((3, 3)), numpy.eye(3)])
    large = numpy.diag(numpy.arange(40.0))
    for a in (sample((3, 3)), sample((2, 3, 3), "f4"), singular, singular[0], large):
        check(lambda np, a: np.linalg.cond(a, p), a, ulps=100)


def test_cond_of_other_shapes_and_of_nan():
    check(lambda np, a: np.linalg.cond(a), sample((5, 2), "c8"), ulps=20)
    check(lambda np, a: np.linalg.cond(a, "nuc"), sample((3, 3)), ulps=100)
    check(lambda np, a: np.linalg.cond(a, 1), numpy.array([[1, numpy.nan], [0, 1]]))


@pytest.mark.needs("float64")
def test_results_under_host_scalars(host_scalars):
    a = clarray.asarray(sample((4, 3)))
    assert type(clarray.linalg.cond(a)) is numpy.float64
    assert type(clarray.linalg.matrix_rank(a)) is numpy.intp
    assert type(clarray.linalg.lstsq(a, a)[2]) is numpy.int32


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.linalg.lstsq(a, a[:2]),
        lambda np, a: np.linalg.lstsq(a[None], a),
        lambda np, a: np.linalg.lstsq(a, a[None]),
        lambda np, a: np.linalg.lstsq(a * np.nan, a),
        lambda np, a: np.linalg.pinv(a, 0.1, rtol=0.1),
        lambda np, a: np.linalg.pinv(a, [0.1, 0.2]),
        lambda np, a: np.linalg.pinv(a[0]),
        lambda np, a: np.linalg.pinv(a * np.nan),
        lambda np, a: np.linalg.matrix_rank(a, 0.1, rtol=0.1),
        lambda np, a: np.linalg.cond(a, 1),
        lambda np, a: np.linalg.cond(a[:2], 3),
        lambda np, a: np.linalg.cond(a[:0]),
        lambda np, a: np.linalg.cond(a[0]),
    ],
)
def test_errors(body):
    check_raises(body, sample((3, 2)))
