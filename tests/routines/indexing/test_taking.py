import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample


@pytest.mark.parametrize("axis", [None, 0, 1, -1])
def test_take(axis):
    a, indices = sample((4, 5, 6)), sample((2, 3), "i8")
    for view in (a, a.T, a[::-1, :, 1:]):
        check(lambda np, a, i: np.take(a, i % 8 - 4, axis), view, indices)
        check(lambda np, a, i: [a.take(i, axis, mode=m) for m in ("wrap", "clip")], view, indices)
        check(lambda np, a: (a.take(-1, axis), a.take([], axis), a.take([[1, -2]], axis)), view)


def test_take_from_many_groups(schedules):
    a, indices = sample((301, 131), "f4"), (sample(401, "i4") * 3)
    check(lambda np, a, i: (a.take(i, 0), a.take(i // 3, 1)), a, indices)


def test_take_into_out_and_from_odd_arrays():
    def body(np, a):
        assert a.take([2, 0, 1], out=a) is a
        return a, np.take(5, [0, 0]), a.take(a > 0), np.zeros((0, 2)).take([1], 1)

    check(body, sample(3))


def test_other_spellings_of_a_mode_or_an_index():
    check(lambda np, a: [a.take([7], mode=m) for m in (b"wrap", 0, numpy.int64(1))], sample(3))
    check(lambda np, a: a.take(a[1]), numpy.array([5, 2.5, 7]))


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_take_along_axis(axis):
    a = sample((4, 5, 6))
    for shape in [(4, 5, 6), (1, 5, 1), (4, 1, 6)]:
        indices = sample(shape, "i2") % 8 - 4
        check(lambda np, a, i: np.take_along_axis(a, i, axis), a, indices)
        check(lambda np, a, i: np.take_along_axis(a.T, i.T, axis), a, indices)
    check(lambda np, a, i: np.take_along_axis(a.T, i, None), a, sample(9, "i8"))
    check(lambda np, a, i: np.take_along_axis(a[:1], i, 1), a, sample((3, 2, 6), "i8") % 5)


def test_a_gather_fuses_and_host_indices_need_no_wait(fused):
    a = clarray.asarray(sample((50, 40)))
    with clarray.profile() as p:
        clarray.synchronize(a.take([3, 1, 7], 0) * 2 + 1)
    assert (p.launches, p.bytes_to_host) == (1, 0)


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: a.take([6]),
        lambda np, a: a.take([0, -4], 1),
        lambda np, a: a.take(np.asarray([0, 2]), 0),
        lambda np, a: a.take(np.asarray([-7, 2])),
        lambda np, a: a.take(np.asarray([1.0])),
        lambda np, a: a.take([0], 2),
        lambda np, a: a.take([0], mode="other"),
        lambda np, a: a.take([0], out=np.zeros(2)),
        lambda np, a: a[:0].take([0], 0, mode="wrap"),
        lambda np, a: np.take_along_axis(a, np.asarray([0]), 0),
        lambda np, a: np.take_along_axis(a, np.asarray([[3]]), 1),
        lambda np, a: np.take_along_axis(a, np.zeros((3, 1), int), 1),
        lambda np, a: np.take_along_axis(a, numpy.zeros((2, 1)), 1),
    ],
)
def test_errors(body):
    check_raises(body, sample((2, 3)))
