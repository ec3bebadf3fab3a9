import itertools
import math

import numpy
import pytest

import clarray
from clarray._runtime.devices import backend_of
from tests.support import DTYPES, check, check_raises, sample


@pytest.mark.parametrize("dtype", DTYPES)
def test_dtypes(dtype):
    def body(np, a):
        return a.sum(1), a.prod(1), a.max(1), a.argmin(1), a.any(1), a.mean(1), a.std(1)

    check(body, sample((5, 3), dtype), ulps=4)


@pytest.mark.parametrize("order", ["C", "F", "strided"])
def test_every_set_of_axes(order, schedules):
    host = sample((4, 10, 3, 9), "i8")
    host = host[::-1, ::2, :, 1:].swapaxes(0, 2) if order == "strided" else host.copy(order)
    for count in range(5):
        for axes in itertools.combinations(range(4), count):
            check(lambda np, a, axes=axes: (a.sum(axes), a.sum(axes, keepdims=True)), host)
            check(lambda np, a, axes=axes: a.sum(axes).flags.c_contiguous, host)
    for axis in (None, 0, 1, 2, -1):
        check(lambda np, a, axis=axis: a.argmax(axis), host)


@pytest.mark.parametrize(
    ("shape", "axis"),
    [
        ((300_007,), None),
        ((3, 70_004), 1),
        ((311, 517), 1),
        ((20_011, 4), 1),
        ((20_011, 3), 1),
        ((311, 1_100), 0),
        ((70_001, 8), 0),
        ((70_001, 3), 0),
        ((2, 40_003), 0),
        ((37, 41, 53), 1),
    ],
)
def test_schedules(shape, axis, schedules):
    host = sample(shape, "i1").astype("f4")  # exact sums, and many equal extremes
    check(lambda np, a: ((a + 1).sum(axis), a.argmax(axis)), host)


def test_the_first_extreme_where_memory_is_in_another_order():
    host = numpy.zeros((311, 517), "f4", order="F")
    host[[300, 2], [0, 516]] = 1
    check(lambda np, a: a.argmax(), host)


def test_each_launch_merges_its_own_splits(schedules):
    for seed in range(20):
        check(lambda np, a: (a + 1).sum(0), sample((70_001, 8), "i1", seed).astype("f4"))


def test_two_axes_around_a_kept_one(schedules):
    check(lambda np, a: a[:, :, 1:].sum((0, 2)), sample((37, 5, 1301), "i4"))


@pytest.mark.parametrize("dtype", ["?", "u1", "f2", "c8"])
def test_large_arrays_of_other_storage_types(dtype, schedules):
    check(lambda np, a: (a.min(), a.max(0), a.argmin(1)), sample((150, 1008), dtype))


def test_a_tiny_axis_of_a_pending_value():
    check(lambda np, a: ((a * a).sum(1), (a + 1).max(1, initial=2)), sample((20_011, 3)))


def test_a_held_value_is_stored_by_a_reduction(schedules):
    def body(np, a):
        positive = a > 0
        return np.where(positive, a, 0).sum(0), positive

    check(body, sample((301, 203), "i4"))


def test_nan_and_signed_zero(schedules):
    host = sample((40, 3000))
    host[3, [7, 2900]], host[5] = numpy.nan, -numpy.inf
    check(lambda np, a: (a.max(1), a.argmax(1), a.argmin(1), np.fmax.reduce(a, 1)), host)
    check(lambda np, a: np.signbit((a * 0).sum()), numpy.array([-1.0]))


def test_float32_sums_are_accurate_and_repeatable(schedules):
    host = abs(sample(1_000_003, "f4")) + 1000
    array, exact = clarray.asarray(host), math.fsum(host.tolist())
    sums = {float((array + 0).sum()) for _ in range(3)}
    assert len(sums) == 1
    if backend_of().has_float64:
        assert abs(sums.pop() - exact) <= abs(float(host.sum()) - exact)


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: (a.sum(where=a > 0, initial=5), a.min(1, where=a[0] > 0, initial=1)),
        lambda np, a: (a.sum(dtype="f4"), a.sum(1, dtype=int), np.count_nonzero(a > 0, 1)),
        lambda np, a: np.sum(a, 1, out=np.zeros(3, "f4")),
        lambda np, a: np.mean(a.astype("f4"), 0, out=np.zeros(4)),
        lambda np, a: np.argmax(a, 1, out=np.zeros((3, 1), int), keepdims=True),
        lambda np, a: (a.all(1, where=a > 0), np.any(a > 9, keepdims=True)),
        lambda np, a: (a.mean(1, where=a > -2), a.var(ddof=1), np.std(a, 1, correction=1)),
        lambda np, a: np.var(a, 1, mean=a.mean(1, keepdims=True), where=a > -2, keepdims=True),
        lambda np, a: (np.subtract.reduce(a), np.divide.reduce(a, 1, initial=2)),
        lambda np, a: (np.logaddexp.reduce(a, 1), np.logical_xor.reduce(a > 0, 1)),
        lambda np, a: np.bitwise_and.reduce(a.astype(int), None),
        lambda np, a: (a[:0].sum(0), a[:0].max(1), a[:0].min(initial=3), a[:0].argmax(1)),
        lambda np, a: (a[:0].mean(), a[:1, :1].var(ddof=1), a[0, 0, ...].sum(), a[0, 0].argmax()),
        lambda np, a: np.broadcast_to(a[0], (5, 4)).sum(1),
    ],
)
def test_arguments(body):
    check(body, sample((3, 4)), ulps=4)


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: a.sum(2),
        lambda np, a: a.sum((0, 0)),
        lambda np, a: a.sum([0]),
        lambda np, a: (a.sum(1), a.sum(1.0)),
        lambda np, a: (a.sum((0, 1)), a.sum((0, 1.0))),
        lambda np, a: a.argmax((0, 1)),
        lambda np, a: a[:0].argmax(),
        lambda np, a: a[:0].max(0),
        lambda np, a: a.max(where=a > 0),
        lambda np, a: a.sum(0, out=np.zeros(3)),
        lambda np, a: a.sum(where=np.ones(3, bool)),
        lambda np, a: np.var(a, ddof=1, correction=1),
        lambda np, a: np.subtract.reduce(a, None),
        lambda np, a: np.negative.reduce(a),
        lambda np, a: np.power.reduce(np.array([2, -1])),
        lambda np, a: np.bitwise_or.reduce(a),
    ],
)
def test_errors(body):
    check_raises(body, sample((3, 4)))
