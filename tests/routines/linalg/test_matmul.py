"""`matmul` and the other generalised ufuncs."""

import numpy
import pytest

import clarray
from tests.abilities import with_float64
from tests.support import DTYPES, check, check_raises, sample, to_device

STACK, MATRIX, VECTOR = sample((2, 3, 4)), sample((4, 4), seed=1), sample(4, seed=2)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype(dtype):
    a, b = sample((5, 9), dtype), sample((9, 3), dtype, seed=1)
    check(lambda np, a, b: (a @ b, a @ b[:, 0], a[0] @ b, a[0] @ a[1]), a, b, ulps=8)


def test_mixed_dtypes_and_host_operands():
    check(
        lambda np, a, b: (a @ b, [1, 2, 3, 4] @ b, MATRIX @ b), sample((3, 4), "i1"), MATRIX, ulps=8
    )


def test_many_truths_stay_true():
    check(lambda np, a: a @ a.T, numpy.ones((2, 256), bool))


@pytest.mark.parametrize(
    "shapes", [((2, 0), (0, 3)), ((0, 2), (2, 3)), ((0,), (0,)), ((0, 2, 2), (2,))]
)
def test_empty(shapes):
    check(lambda np, a, b: a @ b, *map(sample, shapes))


def test_vector_forms_conjugate_as_numpy_does():
    def body(np, a, v):
        return np.matvec(a, v), np.vecmat(v[:3], a), np.vecdot(a, v), np.vecdot(v, v)

    check(body, sample((2, 3, 4), "c16"), sample(4, "c16", seed=1), ulps=8)


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a, m, v: np.matmul(a, m, axes=[(0, 2), (1, 0), (2, 0)]),
        lambda np, a, m, v: np.matmul(a, v, axes=[(0, 2), 0, 0]),
        lambda np, a, m, v: np.matmul(a, m, dtype="f4").astype("f2"),
        lambda np, a, m, v: np.matmul(a, m, signature="DD->D"),
        lambda np, a, m, v: np.matmul(a, m, order="F").strides,
        with_float64(lambda np, a, m, v: (np.ones((3, 2, 4, 4)).swapaxes(0, 1) @ m).strides),
        lambda np, a, m, v: np.matmul(m, m, np.empty((2, 4, 4), "c16")),
        lambda np, a, m, v: np.matmul(m, m, out=(m,)),
        lambda np, a, m, v: np.matmul(v, v, out=...),
        lambda np, a, m, v: np.vecdot(a, a, axis=1),
        lambda np, a, m, v: np.vecdot(a, a, axis=0, keepdims=True),
        lambda np, a, m, v: np.vecdot(a, v, axes=[2, 0]),
        lambda np, a, m, v: np.vecdot(a, a, axis=1, out=np.empty((2, 4))),
        lambda np, a, m, v: np.matvec(a, v, axes=[(1, 2), 0, 0], out=np.empty((3, 2))),
    ],
)
def test_keywords(body):
    check(body, STACK, MATRIX, VECTOR, ulps=8)


def test_in_place():
    def body(np, a, m):
        view = a[0]
        a @= m
        m @= m
        return a, view, m

    check(body, STACK, MATRIX, ulps=8)


def test_host_out_is_written_and_returned():
    out = numpy.empty((4, 4))
    assert clarray.matmul(to_device(MATRIX), MATRIX, out=out) is out
    numpy.testing.assert_allclose(out, MATRIX @ MATRIX)


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a, m, v: m @ a,
        lambda np, a, m, v: m @ 2,
        lambda np, a, m, v: v @ v[:1],
        lambda np, a, m, v: a @ np.ones((3, 4, 2)),
        lambda np, a, m, v: m.__imatmul__(v),
        lambda np, a, m, v: m.__imatmul__(m[:, :1]),
        lambda np, a, m, v: m.astype(int).__imatmul__(m),
        lambda np, a, m, v: np.matmul(a, m, out=np.empty((3, 4))),
        lambda np, a, m, v: np.matmul(m, m, axis=0),
        lambda np, a, m, v: np.matmul(m, m, keepdims=True),
        lambda np, a, m, v: np.matmul(m, m, axes=[(0, 1), (0, 1)]),
        lambda np, a, m, v: np.matmul(m, m, axes=[0, 0, 0]),
        lambda np, a, m, v: np.matmul(m, m, where=True),
        lambda np, a, m, v: np.matvec(v, v),
        lambda np, a, m, v: np.vecdot(a, v, axis=1),
        lambda np, a, m, v: np.vecdot(a, v[:1]),
    ],
)
def test_errors(body):
    check_raises(body, STACK, MATRIX, VECTOR)


def test_a_large_matrix_and_a_vector(schedules):
    matrix, vector = sample((2051, 2052), "i1").astype("f4"), sample(2052, "u1").astype("f4") % 7
    check(lambda np, m, v: (m @ v, v[1:] @ m, v @ m.T, m[::-1] @ v), matrix, vector)
