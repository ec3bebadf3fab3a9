import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample


@pytest.mark.parametrize("reps", [2, 1, 0, (), (2, 1), [2, 1, 3], numpy.array([1, 2])], ids=repr)
def test_tile(reps):
    for a in (sample((2, 3)), sample((3, 2)).T, sample(()), sample((0, 2))):
        check(lambda np, a: np.tile(a, reps), a)


def test_a_single_tile_keeps_the_memory_order():
    check(lambda np, a: np.tile(a, iter([1, 1])).strides, sample((3, 2)).T)


@pytest.mark.parametrize("axis", [None, 0, -1])
def test_repeat(axis):
    a = sample((4, 3)).T
    counts = sample(a.size if axis is None else a.shape[axis], "u1") % 3
    check(lambda np, a, n: (a.repeat(n, axis), a.repeat(n * 0, axis)), a, counts)
    check(lambda np, a: [np.repeat(a, n, axis) for n in (2, [3], 0, counts.tolist())], a)


def test_repeat_many(schedules):
    check(lambda np, a, n: np.repeat(a, n), sample(9001), sample(9001, "i8") % 4)


def test_results_are_copies():
    def body(np, a):
        for copy in (np.tile(a, 1), a.repeat(1), np.choose(0, [a])):
            copy[0] = 0
        return a, np.repeat(3, 2), np.repeat(a[:0], [])

    check(body, sample(3))


def test_choose():
    def body(np, a, i):
        out = np.zeros((2, 3), "f4")
        assert np.choose(i % 2, a, out) is out
        wrapped, clipped = (np.choose(i, [a, 1, a[0]], mode=mode) for mode in ("wrap", "clip"))
        return out, wrapped, clipped, (i > 0).choose(a[0], 2), np.choose(1, [3, 4])

    check(body, sample((2, 3)), sample((2, 3), "i8") // 30)


def test_counts_whose_sum_overflows():
    with pytest.raises(ValueError, match="too big"):
        clarray.repeat(clarray.ones(5), [2**62] * 4 + [1])


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: a.repeat(-1),
        lambda np, a: a.repeat([1, 2]),
        lambda np, a: a.repeat(np.asarray([1, -1]), 0),
        lambda np, a: a.repeat([[1, 1]], 0),
        lambda np, a: a.repeat(np.ones(2), 0),
        lambda np, a: a.repeat(1, 2),
        lambda np, a: np.tile(a, -1),
        lambda np, a: np.tile(a, 1.5),
        lambda np, a: np.choose([2], a),
        lambda np, a: np.choose([-1], a),
        lambda np, a: np.choose([0, 1], a),
        lambda np, a: np.choose(a, a),
        lambda np, a: np.choose([0], []),
        lambda np, a: np.choose([0], a, out=np.zeros(2)),
    ],
)
def test_errors(body):
    check_raises(body, sample((2, 3)))
