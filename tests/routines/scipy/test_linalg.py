import numpy
import pytest

import clarray
from tests.routines.scipy.support import agrees, is_scipys, on_device
from tests.support import assert_same, sample

linalg = pytest.importorskip("scipy.linalg")


def regular(n, dtype="f8", stack=()):
    """Well conditioned, and in need of pivoting."""
    a = sample((*stack, n, n), dtype)
    return a + (4 * n * numpy.eye(n)[numpy.random.default_rng(0).permutation(n)]).astype(a.dtype)


def definite(n, dtype="f8"):
    a = sample((n, n), dtype)
    return a + a.conj().T + 8 * n * numpy.eye(n, dtype=a.dtype)


@pytest.mark.parametrize("dtype", ["f8", "c16"])
@pytest.mark.parametrize("lower", [False, True])
def test_solve_triangular(lower, dtype):
    a, b = definite(37, dtype)[::-1, ::-1], sample((37, 10), dtype)[:, ::2]
    for trans in (0, "T", 2):
        agrees("linalg.solve_triangular", a, b, trans, lower, ulps=16)
    agrees("linalg.solve_triangular", a / 64, b[:, 0], "N", lower, True, ulps=16)


@pytest.mark.parametrize(("n", "dtype"), [(1, "f8"), (33, "c16"), (128, "f8"), (301, "f8")])
def test_lu(n, dtype):
    a = regular(n, dtype)
    agrees("linalg.lu_factor", a, ulps=64)
    factors = linalg.lu_factor(a)
    for trans in (0, 1, 2):
        agrees("linalg.lu_solve", factors, sample((n, 3)), trans, ulps=64)
    agrees("linalg.lu_solve", factors, sample(n), ulps=64)


@pytest.mark.parametrize("dtype", ["f4", "c16"])
@pytest.mark.parametrize("lower", [False, True])
def test_cholesky(lower, dtype):
    a = definite(45, dtype) + numpy.tri(45, k=-1, dtype=dtype)
    agrees("linalg.cholesky", a, lower, ulps=16)
    agrees("linalg.cho_factor", a, lower, ulps=16)
    agrees("linalg.cho_solve", (linalg.cho_factor(a, lower)[0], lower), a[:, 3], ulps=16)


def test_systems():
    a, b = regular(37), sample((37, 4))
    agrees("linalg.solve", a, b, transposed=True, ulps=32)
    agrees("linalg.solve", regular(5, "c8", (3,)), b[:5, 0].astype("f4"), ulps=32)
    agrees("linalg.solve", regular(5, "i4"), sample((2, 5, 3), "i4"), ulps=32)
    agrees("linalg.inv", a.T, ulps=32)
    agrees("linalg.det", regular(6, "f4", (2,)), ulps=2**33)
    agrees("linalg.det", a, ulps=1024)


@pytest.mark.parametrize("structure", ["sym", "her", "pos", "lower triangular", "upper triangular"])
def test_only_the_assumed_part_is_read(structure):
    a = definite(9, "c16") + numpy.tri(9, k=-1)
    for lower in (False, True):
        agrees("linalg.solve", a, sample(9), lower, assume_a=structure, ulps=32)


@pytest.mark.parametrize("dtype", ["f4", "f8", "c16"])
def test_expm(dtype):
    scales = numpy.array([0, 1e-3, 0.1, 1], "f4")[:, None, None]
    stack = sample((4, 11, 11), dtype) * scales
    ours = on_device(lambda: clarray.scipy.linalg.expm(clarray.asarray(stack)))
    for got, matrix in zip(ours, stack, strict=True):
        assert_same(got, linalg.expm(matrix), ulps=256)
    agrees("linalg.expm", stack[2].T, ulps=16)


def test_decompositions():
    tall, a = sample((12, 7)), definite(9)
    for mode in ("full", "economic", "r"):
        agrees("linalg.qr", tall, mode=mode, ulps=64)
    agrees("linalg.svdvals", tall, ulps=64)
    agrees("linalg.eigvalsh", a + numpy.tri(9), lower=False, subset_by_index=(2, 5), ulps=64)
    agrees("linalg.pinv", tall, rtol=0.5, return_rank=True, ulps=64)
    for b in (sample(12), sample((12, 2))):
        agrees("linalg.lstsq", tall, b, ulps=64)
    agrees("linalg.lstsq", tall.T, sample(7), ulps=64)
    u, s, vh = on_device(lambda: clarray.scipy.linalg.svd(tall, full_matrices=False))
    assert_same((u * s) @ vh, tall, ulps=64)
    values, vectors = on_device(lambda: clarray.scipy.linalg.eigh(a))
    assert_same((vectors * values) @ vectors.T, a, ulps=64)


def test_norm():
    a = sample((7, 9))
    for order in (None, 2, "fro"):
        agrees("linalg.norm", a, order, ulps=16)
    agrees("linalg.norm", a, 1, 0, True, ulps=16)
    length = on_device(lambda: clarray.scipy.linalg.norm(clarray.asarray(a[0])))
    assert type(length) is float and length == pytest.approx(linalg.norm(a[0]))
    is_scipys("linalg.norm", a[0].astype("f4") * 1e30)


def test_what_scipy_would_overwrite_is_overwritten():
    a, b = definite(5), sample(5)
    factor, x = clarray.asarray(a, order="F"), clarray.asarray(b)
    clarray.scipy.linalg.cho_factor(factor, overwrite_a=True)
    clarray.scipy.linalg.cho_solve((factor, False), x, overwrite_b=True)
    assert_same(x, linalg.solve(a, b), ulps=16)
    agrees("linalg.lu_factor", a, overwrite_a=True, ulps=16)  # which LAPACK gets as a copy


def test_errors_and_warnings_are_scipys():
    a, b = regular(5), sample(5)
    is_scipys("linalg.solve", a * numpy.nan, b)
    is_scipys("linalg.solve", a * 0, b)
    is_scipys("linalg.solve", a, b, assume_a="pos")
    is_scipys("linalg.solve", linalg.hilbert(13), sample(13))
    is_scipys("linalg.inv", linalg.hilbert(13))
    is_scipys("linalg.solve_triangular", a - numpy.diag(a.diagonal()), b)
    is_scipys("linalg.solve_triangular", a, b[:4])
    is_scipys("linalg.lu_factor", numpy.ones((3, 3)))
    is_scipys("linalg.lu_factor", a[:3])
    is_scipys("linalg.cho_factor", -definite(4))
    is_scipys("linalg.expm", numpy.triu(a) * -100)
    is_scipys("linalg.expm", a[:3])
    is_scipys("linalg.eigh", definite(5), definite(5))
    is_scipys("linalg.qr", a, pivoting=True)
    is_scipys("linalg.lstsq", numpy.ones((5, 3)), b)
