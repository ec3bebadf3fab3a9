import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample


def applied(name, **options):
    def body(np, a, *args):
        getattr(np, name).at(a, *args)
        return a

    return lambda *hosts: check(body, *hosts, **options)


def places(count, size):
    return numpy.random.default_rng(1).integers(-size, size, count)


@pytest.mark.parametrize(("count", "size"), [(5, 3), (129, 300), (70_001, 300)])
def test_add_at(schedules, count, size):
    # Sums of whole numbers are exact in any order.
    values = sample(count, "i8")
    applied("add")(sample(size, "i8").astype("f8"), places(count, size), values.astype("f8"))


def test_add_at_carries_between_words(schedules):
    values = sample(5001, "i8") * (2**31 + 12345)
    applied("add")(sample(40, "i8"), places(5001, 40), values)
    applied("subtract")(sample(40, "i4"), places(5001, 40), values)


def test_short_runs_are_added_in_numpys_order(schedules):
    applied("add")(sample(3000), places(9000, 3000), sample(9000))


def test_at_on_rows_and_columns(schedules):
    def body(np, a, i, rows):
        np.add.at(a, i, rows)
        np.add.at(a.T, (slice(None, None, 2), i), rows[:, 0])
        np.add.at(a, (i, i), 1)
        np.add.at(a, a > 0, 1)
        np.add.at(a, slice(1, None), a[:-1].copy())
        np.add.at(a, (0, 0), 1)
        np.add.at(a, [], 1)
        return a

    check(body, sample((3, 5)), places(2000, 3), sample((2000, 5)), ulps=100)


def test_each_step_is_cast_to_the_target(schedules):
    applied("add")(numpy.array([-900, 900], "i2"), places(2000, 2), sample(2000))


def test_unary_at(schedules):
    applied("negative")(sample(7), places(201, 7))


def test_at_reads_old_values(schedules):
    def body(np, a):
        np.add.at(a, a, a)
        return a

    check(body, numpy.arange(500)[::-1] // 2)


def test_a_bad_index_applies_nothing():
    a = clarray.zeros(3)
    with pytest.raises(IndexError):
        clarray.add.at(a, clarray.asarray([0, 3]), 1)
    assert not a.any()


def test_reduceat(schedules):
    a = sample((6, 7, 5), "i8")
    for view in (a, a.T):
        for axis in range(3):
            check(lambda np, a, k=axis: np.add.reduceat(a, [0, 3, 3, 4, 1], k), view)
    check(lambda np, a: (np.add.reduceat(a, [], 1), np.add.reduceat(a, [1], 1).strides[0]), a.T)
    check(lambda np, a: np.subtract.reduceat(a, np.asarray([0, 2])), a)


@pytest.mark.parametrize("shape", [(300_007,), (2, 9001, 3)])
def test_reduceat_over_long_segments(shape):
    axis = len(shape) // 2
    starts = numpy.array([0, 63, 64, 4097, 5, 8192, 8193, 1])
    check(lambda np, a, i: np.add.reduceat(a, i, axis), sample(shape, "i8"), starts)


def test_reduceat_dtype_and_out():
    def body(np, a):
        out = np.zeros(2, "i8")
        assert np.add.reduceat(a, [0, 2], out=out) is out
        return out, np.add.reduceat(a > 0, [1])

    check(body, sample(9, "i1"))


def test_outer():
    def body(np, a, b):
        out = np.zeros((2, 3, 4))
        assert np.multiply.outer(a, b, out=out) is out
        return out, np.subtract.outer(b, [1, 2]), np.add.outer(2, b), np.add.outer(b[0], b[1])

    check(body, sample((2, 3)), sample(4, "f4"))


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.add.at(a, [0]),
        lambda np, a: np.negative.at(a, [0], 1),
        lambda np, a: np.divmod.at(a, [0], 1),
        lambda np, a: np.add.at(a, [0], [1, 2]),
        lambda np, a: np.add.at(a, [0], [[[1]]]),
        lambda np, a: np.add.at([1], [0], 1),
        lambda np, a: np.power.at(a, [0], -1),
        lambda np, a: np.add.reduceat(a, [2]),
        lambda np, a: np.add.reduceat(a, np.asarray([-1])),
        lambda np, a: np.add.reduceat(a, [[0]]),
        lambda np, a: np.add.reduceat(a, [0], 2),
        lambda np, a: np.negative.reduceat(a, [0]),
        lambda np, a: np.negative.outer(a, a),
        lambda np, a: np.matmul.outer(a, a),
    ],
)
def test_errors(body):
    check_raises(body, sample((2, 3), "i8"))
