import gc
import weakref

import pytest

import clarray
from tests.support import check, check_raises, sample


def test_select_takes_the_first_match():
    check(
        lambda np, a: np.select([a > 1, a[0] > -1, False], [a, -a[0], 3], 42), sample((3, 4), "f4")
    )
    check(lambda np, a: np.select(a > 0, a), sample((3, 4)))


def test_a_default_of_select_wraps_into_the_dtype():
    check(lambda np, a: np.select([a > 50], [a], -1), sample(9, "u1"))


def test_piecewise():
    def body(np, x):
        pieces = [lambda x, k: x * k, 7, lambda x, k: -x]
        return (
            np.piecewise(x, [x < 0, x < -2], pieces, 3),
            np.piecewise(x, x > 0, [1, -1]),
            np.piecewise(x, [x > 9], [lambda x: 1 // 0]),
            np.piecewise(np.array(2.0), [False, True], [1, lambda x: x * 2]),
        )

    check(body, sample(20))


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_apply_along_axis(axis):
    def body(np, a):
        functions = [lambda v, k: v[0] * k, lambda v, k: v[::-k], lambda v, k: np.diag(v, k)]
        return [np.apply_along_axis(function, axis, a, 2) for function in functions]

    check(body, sample((2, 3, 2)))


def test_apply_along_axis_can_give_text():
    check(lambda np, a: np.apply_along_axis(lambda v: str(len(v)), 0, a).tolist(), sample((2, 3)))


def test_apply_over_axes():
    check(lambda np, a: np.apply_over_axes(np.sum, a, [0, -1]), sample((2, 3, 4)), ulps=4)


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.select([a], [a]),
        lambda np, a: np.select([a > 0], []),
        lambda np, a: np.select([], []),
        lambda np, a: np.piecewise(a, [a > 0], [1, 2, 3]),
        lambda np, a: np.apply_along_axis(np.sum, 1, a[:0]),
        lambda np, a: np.apply_over_axes(lambda x, axis: x.sum(), a, 0),
    ],
)
def test_errors(body):
    check_raises(body, sample((2, 3)))


def test_errstate_reaches_into_the_users_function():
    def body(np, a):
        with np.errstate(divide="raise"):
            np.apply_along_axis(lambda line: line / 0, 0, a)

    check_raises(body, sample((2, 3)))


def test_a_ufunc_of_the_users_frees_its_function_at_once():
    def double(x):
        return 2 * x

    alive = weakref.ref(double)
    gc.disable()
    try:
        assert clarray.frompyfunc(double, 1, 1)(clarray.arange(2)).tolist() == [0, 2]
        del double
        assert alive() is None
    finally:
        gc.enable()
