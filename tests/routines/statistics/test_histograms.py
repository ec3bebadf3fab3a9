import numpy
import pytest
from numpy.lib import NumpyVersion

import clarray
from tests.support import check, check_raises, sample

NAN, INF = numpy.nan, numpy.inf


@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "u8", "f2", "f4", "f8"])
def test_histogram_dtypes(dtype):
    check(lambda np, a: (np.histogram(a), np.histogram(a, 7, (1, 2.5))), sample((30, 9), dtype).T)


@pytest.mark.parametrize("bins", [1, 37, 4096, 70_000])
def test_samples_on_and_beside_every_edge(schedules, bins):
    edges = numpy.histogram_bin_edges(numpy.zeros(0, "f4"), bins, (-0.3, 3.1))
    beside = [numpy.nextafter(edges, numpy.float32(end)) for end in (-INF, INF)]
    a = numpy.concatenate([edges, *beside, [NAN, INF, -INF], sample(140_001)], dtype="f4")
    check(lambda np, a: np.histogram(a, bins, (-0.3, 3.1)), a)
    weights = sample(a.size, "i8")
    check(lambda np, a, w: np.histogram(a, bins, (-0.3, 3.1), weights=w), a, weights)


def test_given_edges(schedules):
    a = numpy.append(sample(5000, "f4"), numpy.array([0, 0, 3, NAN, INF], "f4"))
    for edges in ([-3, 0, 0, 0.1, 3, 3], [-INF, -1, 2, INF], [0, 0], [1]):
        check(lambda np, a, e: np.histogram(a, e), a, numpy.array(edges, "f4"))


def test_integer_edges_are_compared_exactly():
    a = 2**62 + sample(500, "i8")
    check(lambda np, a: np.histogram(a, [-(2**63), 2**62 - 1, 2**62, 2**62 + 50]), a)


@pytest.mark.parametrize("dtype", ["?", "i4", "f4", "f8", "c16"])
def test_weights_and_density(dtype):
    def body(np, a, w):
        return np.histogram(a, 5, weights=w), np.histogram(a, 5, weights=w, density=True)

    check(body, sample((20, 30)), abs(sample((20, 30), dtype, 1)).astype(dtype), ulps=16)


def test_no_samples_and_equal_samples():
    for a in (numpy.zeros(0), numpy.full(4, 2.0)):
        check(lambda np, a: (np.histogram(a, 3), np.histogram(a, "auto")), a)


@pytest.mark.parametrize(
    "name", ["auto", "doane", "fd", "rice", "scott", "sqrt", "stone", "sturges"]
)
def test_estimators(name):
    for a in (sample(1024) ** 3, sample(1000, "f4"), sample(300, "i2") % 4, sample(2)):
        check(lambda np, a: np.histogram_bin_edges(a, name), a)
    check(lambda np, a: np.histogram(a, name, (-1, 2)), sample(500))


@pytest.mark.parametrize("spread", [1, 700])
def test_bincount(schedules, spread):
    def body(np, x, w):
        return np.bincount(x), np.bincount(x, w), np.bincount(x[::-3], minlength=300)

    check(body, abs(sample(140_001, "i8")) * spread, sample(140_001, "f4"), ulps=16)


def test_bincount_of_small_types_and_nothing():
    check(lambda np, x: (np.bincount(x), np.bincount(x > 9)), sample(99, "u1") + 156)
    check(lambda np: (np.bincount([], minlength=2), np.bincount([2, 0], [1, 2])))


def test_weighted_sums_repeat_exactly(schedules):
    x, w = clarray.asarray(abs(sample(140_001, "i8"))), clarray.asarray(sample(140_001))
    assert len({clarray.bincount(x, w).tobytes() for _ in range(4)}) == 1


def test_several_dimensions():
    def body(np, a, w):
        x, y, edges = a[:, 0], a[:, 1], [-2, 0, 1, 4]
        return (
            np.histogramdd(a, (2, 3, 4)),
            np.histogramdd([x, y], [edges, 3], [None, (0, 1)], True, w),
            np.histogramdd(x, 3),
            np.histogramdd(a[:0], 2),
            np.histogram2d(x, y),
            np.histogram2d(x, y, edges, weights=w),
            np.histogram2d(x, y, np.asarray([2, 5]), [[0, 1], [-1, 1]], density=True),
        )

    check(body, sample((400, 3)), abs(sample(400)), ulps=16, strides="in order")


@pytest.mark.parametrize("bins", [[-2, 0, 0, 3], [3, 0, 0, -2], [1, 1], [0], [], [0, 1, NAN]])
def test_digitize(bins):
    def body(np, x):
        return np.digitize(x, bins), np.digitize(x, bins, right=True), np.digitize(0.5, bins)

    check(body, numpy.array([[-5, -2, 0, 0.5], [1, 3, 7, NAN]]))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.bincount(a),
        lambda np, a: np.bincount([1, -1]),
        pytest.param(
            lambda np, a: np.bincount(np.asarray([3, 2**64 - 1], "u8")),
            marks=pytest.mark.skipif(NumpyVersion(numpy.__version__) < "2.2.6", reason="TypeError"),
        ),
        lambda np, a: np.bincount([[1]]),
        lambda np, a: np.bincount([1], minlength=-1),
        lambda np, a: np.bincount([1], a),
        lambda np, a: np.bincount([1], np.asarray([1j])),
        lambda np, a: np.histogram(a, 0),
        lambda np, a: np.histogram(a, 2.5),
        lambda np, a: np.histogram(a, "best"),
        lambda np, a: np.histogram(a, "auto", weights=a),
        lambda np, a: np.histogram(a, [2, 1]),
        lambda np, a: np.histogram(a, [[1, 2]]),
        lambda np, a: np.histogram(a, 3, (2, 1)),
        lambda np, a: np.histogram(a, 3, (0, INF)),
        lambda np, a: np.histogram(a, 100, (1, 1 + 1e-15)),
        lambda np, a: np.histogram(a * NAN),
        lambda np, a: np.histogram(a, weights=a[1:]),
        lambda np, a: np.histogramdd([a, a], [1, 2, 3]),
        lambda np, a: np.histogramdd([a, a], [1, 0]),
        lambda np, a: np.histogramdd([a, a], [1, 2.5]),
        lambda np, a: np.histogramdd([a, a], 2, [(0, 1)]),
        lambda np, a: np.histogram2d(a, a[1:]),
        lambda np, a: np.digitize(a, [0, 2, 1]),
        lambda np, a: np.digitize(a, [[0, 1]]),
        lambda np, a: np.digitize(a * 1j, [0, 1]),
    ],
)
def test_errors(body):
    check_raises(body, sample(6))


def test_edges_from_the_host_are_checked_there():
    a = clarray.asarray(sample(6))
    with clarray.profile() as p:
        for edges in ([0, 1, 4], numpy.array([0, 1, 4])):
            clarray.histogram(a, edges), clarray.digitize(a, edges[::-1])
    assert p.bytes_to_host == 0
