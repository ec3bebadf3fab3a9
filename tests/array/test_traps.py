"""`errstate(...="raise")`."""

import numpy
import pytest

import clarray
from tests.support import check, check_raises, held, to_device

HUGE, TINY = (1e300, 1e-300) if held("f8") == "f8" else (1e30, 1e-30)
VALUES = numpy.array([0.0, -1.0, HUGE, TINY], held(float))


@pytest.mark.parametrize(
    ("error", "body"),
    [
        ("divide", lambda np, a: 1 / a),
        ("divide", lambda np, a: np.log(abs(a))),
        ("divide", lambda np, a: 5 // a[:2].astype(int)),
        ("divide", lambda np, a: 1 / a[0]),
        ("invalid", lambda np, a: np.sqrt(a)),
        ("invalid", lambda np, a: a.astype(int)),
        ("over", lambda np, a: a * 1e10),
        ("over", lambda np, a: a[:3].astype("f4" if a.itemsize == 8 else "f2")),
        ("over", lambda np, a: np.full(3, HUGE, a.dtype).prod()),
        ("over", lambda np, a: np.var(a)),
        ("under", lambda np, a: a * TINY),
    ],
)
def test_each_error_raises_only_where_it_is_trapped(error, body):
    def trapping(**modes):
        return lambda np, a: np.errstate(**modes)(body)(np, a)

    check_raises(trapping(**{"all": "ignore", error: "raise"}), VALUES)
    trapping(**{"all": "raise", error: "ignore"})(clarray, to_device(VALUES))


def test_the_target_is_left_as_numpy_leaves_it():
    def body(np, array):
        with numpy.errstate(over="raise"), pytest.raises(FloatingPointError):
            array *= 1e10
        return array

    check(body, VALUES)


def test_clean_work_and_quiet_nan_stay_on_the_device():
    def body(np, a):
        with np.errstate(divide="raise", over="raise", invalid="raise"):
            a += 1
            return np.sqrt(a) * 2, np.nanmax(a), a[1:].sum()

    with clarray.profile() as counters:
        check(body, numpy.array([numpy.nan, 3, 8]))
    assert counters.fallbacks == []
