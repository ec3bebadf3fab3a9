import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample


@pytest.mark.parametrize("length", [1, 32, 33, 257, 2048, 2049, 16385, 150_001])
def test_awkward_lengths(schedules, length):
    check(lambda np, a: a.cumsum(), sample(length, "i8"))


@pytest.mark.parametrize(
    "shape", [(3, 20_001), (300, 70), (5001, 3), (2, 700, 5), (9, 2500), (1, 5, 1), (0, 3), (3, 0)]
)
def test_every_axis(schedules, shape):
    a = sample(shape, "i8")
    for axis in range(a.ndim):
        check(lambda np, a, k=axis: np.cumulative_sum(a, axis=k, include_initial=True), a)
        check(lambda np, a, k=axis: np.cumsum(a, k), a)


def test_views_keep_their_memory_order(schedules):
    a = sample((6, 50, 7), "i8")
    for view in (a.T, a.transpose(1, 0, 2), a[::-1, ::2], a[2:]):
        check(lambda np, a: (a.cumsum(), a.cumsum(1), a.cumsum(1).strides), view)


@pytest.mark.parametrize("dtype", ["?", "f2", "c16"])
def test_dtypes(schedules, dtype):
    # Small whole numbers add up exactly in any order.
    a = (sample((2, 300), "i8") % 3).astype(dtype)
    check(lambda np, a: a.cumsum(1), a)


def test_long_float_sums(schedules):
    check(lambda np, a: a.cumsum(), sample(70_001), ulps=200)


def test_a_cpu_adds_in_numpys_order(monkeypatch):
    monkeypatch.setattr(clarray.zeros(1)._storage.backend, "gpu_schedules", False)
    check(lambda np, a: (a.cumsum(), a.cumsum(0)), sample((900, 40), "f4"))


def test_the_first_element_is_untouched(schedules):
    check(lambda np, a: np.signbit(a.cumsum()), numpy.full(100, -0.0))


def test_other_ufuncs(schedules):
    a = sample(20_000)
    a[17_000] = numpy.nan
    check(lambda np, a: np.maximum.accumulate(a), a)
    check(lambda np, a: np.subtract.accumulate(a), a)
    check(lambda np, a: np.logical_xor.accumulate(a > 0), a)
    check(lambda np, a: np.cumulative_prod(a, include_initial=True), sample(90, "i8") | 1)


def test_dtype_and_out():
    def body(np, a):
        out = np.zeros(a.shape, "f8")
        assert np.cumsum(a, 1, out=out) is out
        narrow = a.cumsum(dtype="i1")
        np.add.accumulate(a, 0, out=a)
        return out, narrow, a, np.cumsum(3), np.cumprod([2, 3])

    check(body, sample((4, 5), "i8"))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: a.cumsum(2),
        lambda np, a: a.cumsum(out=np.zeros(3)),
        lambda np, a: np.cumulative_sum(a),
        lambda np, a: np.add.accumulate(a, None),
        lambda np, a: np.add.accumulate(a, (0, 1)),
        lambda np, a: np.add.accumulate(a[0, 0]),
        lambda np, a: np.negative.accumulate(a),
        lambda np, a: np.power.accumulate(-abs(a)),
    ],
)
def test_errors(body):
    check_raises(body, sample((2, 3), "i8"))
