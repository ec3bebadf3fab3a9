"""Arrays of up to 64 axes, whether most have length 1 or none can be merged with another."""

import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample

TALL = (2, *[1] * 30, 3, *[1] * 31, 4)
SHUFFLED = numpy.random.default_rng(0).permutation(20).tolist()
ON_64_AXES = {
    "arithmetic": lambda np, a: a.T * 2 + a.T[..., :1],
    "reductions": lambda np, a: (a.sum((0, 63), keepdims=True), a.max(31), a.argmax(0)),
    "scan": lambda np, a: a.cumsum(31),
    "mask": lambda np, a: a[a > 0],
    "indices": lambda np, a: (a[..., [3, 0]], a[(np.zeros(2, int),) * 63]),
    "joining": lambda np, a: (np.concatenate([a, a], 5), np.tile(a, (2, 2)), np.roll(a, 1, 0)),
    "matmul": lambda np, a: a @ a.mT,
    "norm": lambda np, a: np.linalg.norm(a, axis=-1),
    "as_strided": lambda np, a: np.lib.stride_tricks.as_strided(a),
    "text": lambda np, a: str(a),
}


@pytest.mark.parametrize("case", ON_64_AXES)
def test_64_axes(case):
    check(ON_64_AXES[case], sample(TALL), ulps=4)


def test_axes_of_length_one_do_not_split_a_kernel(fused):
    a = clarray.asarray(sample(TALL))
    with clarray.profile() as profile:
        clarray.synchronize(a * a + a - 1)
    assert profile.launches == 1


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.zeros((1,) * 65),
        lambda np, a: a[None],
        lambda np, a: a[..., ::2].reshape(*a.shape[:-1], 2, 1),
        lambda np, a: np.broadcast_to(a, (2, *a.shape)),
        lambda np, a: np.array(a, ndmin=65),
        lambda np, a: np.lib.stride_tricks.as_strided(a, (1,) * 65, (0,) * 65),
    ],
)
def test_a_65th_axis_is_refused(body):
    check_raises(body, sample(TALL))


def test_a_routine_that_needs_a_65th_axis_says_so():
    with pytest.raises((ValueError, IndexError), match=r"dimension.* 64"):
        clarray.asarray(sample(TALL)).byteswap()


def test_twenty_axes_that_do_not_merge(schedules):
    check(lambda np, a: a.transpose(SHUFFLED) + a, sample((2,) * 20))


def test_reduction_of_twenty_axes_that_do_not_merge():
    check(lambda np, a: a.transpose(SHUFFLED).max(tuple(range(0, 20, 2))), sample((2,) * 20))


def test_rolling_many_axes_takes_few_launches():
    with clarray.profile() as profile:
        check(lambda np, a: np.roll(a, 1, tuple(range(7))), sample((2,) * 7))
    assert profile.launches <= 2 * 7
