import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample

REDUCTIONS = ["nansum", "nanprod", "nanmax", "nanmin", "nanmean", "nanvar", "nanstd"]


def holed(shape, dtype="f8"):
    a = sample(shape, dtype)
    a.reshape(-1)[::3] = numpy.nan
    return a


@pytest.mark.parametrize("name", REDUCTIONS)
@pytest.mark.parametrize("axis", [None, 0, -1])
def test_reductions_pass_over_nan(name, axis):
    # Every third column is all NaN.
    check(lambda np, a: getattr(np, name)(a, axis, keepdims=axis == 0), holed((5, 6)), ulps=8)


@pytest.mark.parametrize("name", ["nansum", "nanmean", "nanstd"])
@pytest.mark.parametrize("dtype", ["f4", "c16"])
def test_other_dtypes(name, dtype):
    check(lambda np, a: getattr(np, name)(a, 0), holed((7, 5), dtype), ulps=8)


@pytest.mark.parametrize("name", [*REDUCTIONS, "nanargmax"])
def test_integers_have_no_nan(name):
    check(lambda np, a: getattr(np, name)(a), sample(5, "i8"), ulps=4)


def test_options():
    def body(np, a):
        chosen, out = np.arange(5) != 1, np.zeros(7)
        assert np.nanmean(a, 1, out=out, where=chosen) is out
        centre = np.nanmean(a, 1, keepdims=True)
        return (
            out,
            np.nanvar(a, 1, ddof=3),
            np.nanstd(a, 1, correction=1, mean=centre),
            np.nanvar(a, 1, where=chosen),
            np.nansum(a, 1, initial=3, where=chosen),
            np.nanmax(a, 1, initial=0, where=chosen),
        )

    check(body, holed((7, 5)), ulps=8)


def test_a_wider_out_gets_all_its_digits():
    check(lambda np, a: np.nanmean(a, 0, out=np.zeros(5)), holed((7, 5), "f4"), ulps=8)


def test_positions():
    check(lambda np, a: (np.nanargmax(a), np.nanargmin(a, 0, keepdims=True)), holed((7, 5)))


def test_scans():
    check(lambda np, a: (np.nancumsum(a), np.nancumprod(a, 1)), holed((7, 5)), ulps=8)


def test_a_large_mean_stores_no_mask(schedules):
    host = holed(100_003, "f4")
    a = clarray.asarray(host)
    check(lambda np, a: np.nanmean(a), host, ulps=64)
    with clarray.profile() as counters:
        clarray.nanmean(a)
    assert counters.bytes_to_host <= 8


@pytest.mark.parametrize(
    ("name", "message"),
    [("nanmax", "All-NaN"), ("nanmean", "empty slice"), ("nanvar", "Degrees of freedom")],
)
def test_a_slice_without_numbers_warns(name, message):
    with pytest.warns(RuntimeWarning, match=message):
        getattr(clarray, name)(clarray.asarray(holed((5, 6))), 0)


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.nanargmax(a, 0),
        lambda np, a: np.nanmin(a[:0]),
        lambda np, a: np.nanmean(a, dtype=int),
        lambda np, a: np.nanvar(a, 0, out=np.zeros(6, int)),
        lambda np, a: np.nanstd(a, ddof=1, correction=1),
    ],
)
def test_errors(body):
    check_raises(body, holed((5, 6)))
