"""`dot` and the other products of two arrays, and `trace`."""

import itertools

import numpy
import pytest

from tests.abilities import with_float64
from tests.support import check, check_raises, sample

A, B = sample((2, 3, 4)), sample((3, 4, 2), seed=1)


def test_dot_and_inner_of_every_rank():
    for first, second in itertools.product([(), (4,), (4, 4), (2, 4, 4)], repeat=2):
        a, b = sample(first), sample(second, seed=1)
        check(lambda np, a, b: (np.dot(a, b), a.dot(b), np.inner(a, b)), a, b, ulps=8)


@pytest.mark.parametrize("dtype", ["?", "i1", "f2", "c16"])
def test_dtypes(dtype):
    def body(np, a, b):
        return np.dot(a, b), np.vdot(a, b), np.outer(a, b), np.tensordot(a, b), np.dot(a, 2)

    check(body, sample((2, 3, 4), dtype), sample((3, 4, 2), dtype, seed=1), ulps=8)


@pytest.mark.parametrize(
    "axes", [0, 2, (0, 2), ([2, 1], [1, 0]), ([0, 1, -1], [2, 0, 1]), ([], [])]
)
def test_tensordot(axes):
    check(lambda np, a, b: np.tensordot(a, b, axes), A, B, ulps=8)


def test_empty_operands():
    check(lambda np, a: (np.dot(a, a.T), np.dot(a[0], a[1]), np.inner(a.T, a.T)), sample((3, 0)))


def test_out():
    def body(np, a):
        return np.dot(a, a.T, np.empty((3, 3), a.dtype)), np.outer(a[0], a[1], np.empty((4, 4)))

    check(body, A[0], ulps=8)


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a, b: np.dot(a, a),
        lambda np, a, b: np.inner(a, b),
        lambda np, a, b: np.cross(a, a),
        lambda np, a, b: np.trace(a[0, 0]),
        lambda np, a, b: np.vdot(a, b[0]),
        with_float64(lambda np, a, b: np.dot(a[0], b[0], np.empty((3, 2), "f4"))),
        lambda np, a, b: np.dot(a[0], b[0], np.empty((2, 3)).T),
        lambda np, a, b: np.dot(a[0], b[0], np.empty((3, 3))),
        lambda np, a, b: np.tensordot(a, b, 1),
        lambda np, a, b: np.tensordot(a, b, 4),
        lambda np, a, b: np.tensordot(a, b, ([1, 1], [0, 0])),
    ],
)
def test_errors(body):
    check_raises(body, A, B)


@pytest.mark.parametrize("dtype", ["i1", "f8"])
def test_trace_and_cross(dtype):
    def body(np, a, b):
        traces = np.trace(a), a.trace(1, 2, 1), np.trace(a[0], dtype="f4")
        return traces, np.cross(a, b, 1, 0), np.cross(b[:, 0], b[:, 1]), np.cross(a, b, 1, 0, 0)

    check(body, sample((2, 3, 4), dtype), sample((3, 4), dtype, seed=1), ulps=4)


@pytest.mark.skipif(numpy.lib.NumpyVersion(numpy.__version__) >= "2.5.0", reason="deprecated")
def test_cross_of_vectors_of_two():
    def body(np, a, b):
        return np.cross(a, a[::-1]), np.cross(a, b), np.cross(b, a), np.cross(a[0], a[1])

    check(body, sample((4, 2)), sample((4, 3), seed=1))
