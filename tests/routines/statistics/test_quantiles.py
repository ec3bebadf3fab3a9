import numpy
import pytest

import clarray
from tests.support import DTYPES, check, check_raises, sample

METHODS = [
    *["inverted_cdf", "averaged_inverted_cdf", "closest_observation", "interpolated_inverted_cdf"],
    *["hazen", "weibull", "linear", "median_unbiased", "normal_unbiased"],
    *["lower", "higher", "midpoint", "nearest"],
]
# With rows of 1 to 12 values, many of these fall on a value or midway between two.
FRACTIONS = [0, 0.01, 0.1, 0.125, 0.25, 1 / 3, 0.375, 0.5, 0.625, 0.7, 0.75, 0.99, 1]


def with_gaps(dtype="f8"):
    """Row k has 12 - k numbers; the last has none."""
    a = sample((13, 12), dtype)
    a[numpy.tri(13, 12, -1, dtype=bool)] = numpy.nan
    return a


@pytest.mark.parametrize("dtype", DTYPES)
def test_median(dtype):
    check(lambda np, a: (np.median(a), np.median(a, 0), np.median(a, 1)), sample((7, 10), dtype))


@pytest.mark.parametrize("name", ["median", "nanmedian"])
@pytest.mark.parametrize("axis", [None, 1, -1, (2, 0), ()])
def test_median_axes(name, axis):
    a = numpy.asfortranarray(sample((3, 4, 5)))
    a[1, 2, 3] = numpy.nan
    check(lambda np, a: [getattr(np, name)(a, axis, keepdims=keep) for keep in (False, True)], a)


@pytest.mark.parametrize("dtype", ["u1", "i8", "f4"])
def test_selection_in_long_rows(dtype):
    a = sample((3, 20_001), dtype)
    check(lambda np, a: (np.median(a), np.median(a, 1), np.quantile(a[:, 1:], 0.3, 1)), a)


def test_selection_of_several_ranks_beside_nan(schedules):
    a = sample((4, 20_000), "f4")
    a[1, ::3] = a[2] = numpy.nan
    a[3] = numpy.round(a[3])
    for name in ("quantile", "nanquantile"):
        check(lambda np, a, name=name: getattr(np, name)(a, [0, 0.25, 0.5, 0.75, 1], 1), a)
    check(lambda np, a: (np.median(a, 1), np.nanmedian(a, 1)), a)


def test_median_of_nothing_and_into_out():
    check(lambda np, a: (np.median(a), np.median(a, 0), np.median(a, 1)), sample((0, 3), "f4"))
    check(lambda np, a: np.median(a, 0, np.zeros(3, "f4")), sample((5, 3), "f4"))
    check(lambda np: (np.median(3), np.median([3, 1, 2]), np.nanmedian([])))


@pytest.mark.parametrize("dtype", ["f4", "c16"])
def test_nan_spoils_the_median_but_not_the_nanmedian(dtype):
    check(lambda np, a: (np.median(a, 1), np.nanmedian(a, 1), np.nanmedian(a)), with_gaps(dtype))


def test_quantiles_bring_nothing_to_the_host():
    with clarray.profile() as profile:
        clarray.quantile(clarray.asarray(sample(9)), [0.25, 0.5])
    assert profile.bytes_to_host == 0


def test_slices_without_numbers_warn():
    for body in (lambda a: clarray.nanmedian(a, 1), lambda a: clarray.nanquantile(a, 0.5, 1)):
        with pytest.warns(RuntimeWarning, match="All-NaN"):
            body(clarray.asarray(with_gaps()))


@pytest.mark.parametrize("method", METHODS)
def test_methods_match_bit_for_bit(method):
    for length in (1, 2, 4, 9, 12):
        check(lambda np, a: np.quantile(a, FRACTIONS, 1, method=method), sample((3, length)))
    check(lambda np, a: np.quantile(a, FRACTIONS, 1, method=method), with_gaps())
    check(lambda np, a: np.nanquantile(a, FRACTIONS, 1, method=method), with_gaps())


@pytest.mark.parametrize("dtype", ["i2", "f2", "f4"])
@pytest.mark.parametrize("method", ["linear", "midpoint", "lower", "averaged_inverted_cdf"])
def test_result_dtypes(dtype, method):
    def body(np, a):
        fractions = [0.3, 1, [0.3], [0, 1], numpy.float64(0.3), np.asarray([0.3], "f4")]
        percents = [np.percentile(a, q, method=method) for q in (30, [30, 80])]
        return [np.quantile(a, q, method=method) for q in fractions], percents

    check(body, sample(20, dtype))


@pytest.mark.parametrize("name", ["percentile", "nanpercentile"])
@pytest.mark.parametrize("axis", [None, 1, (2, 0)])
def test_shapes(name, axis):
    def body(np, a):
        wanted = 40, [10, 90], [[10, 20, 30], [50, 60, 70]]
        function = getattr(np, name)
        return [function(a, q, axis, keepdims=keep) for q in wanted for keep in (False, True)]

    if name == "percentile" or axis != (2, 0):  # NumPy misplaces a matrix of q after such axes
        check(body, sample((3, 4, 5)))
    check(lambda np, a: getattr(np, name)(a, [5, 50], axis), sample((3, 4, 5)))
    check(lambda np, a: getattr(np, name)(a, [5, 50], 0, np.zeros((2, 4))), sample((3, 4)))


@pytest.mark.parametrize("name", ["quantile", "nanquantile"])
def test_weights(name):
    def weighted(axis):
        options = {"method": "inverted_cdf", "axis": axis}
        return lambda np, a, w: getattr(np, name)(a, FRACTIONS, weights=w, **options)

    weights = sample((13, 12), "u1") % 4
    weights[:, -1] = 2
    for a in (sample((13, 12)), with_gaps(), sample((13, 12), "i8") % 5):
        check(weighted(None), a, weights)
        check(weighted(1), a, weights)
    check(weighted(0), sample((13, 12)), numpy.broadcast_to(weights[:, :1], (13, 12)).copy())
    if name == "quantile":
        check(weighted(0), sample((13, 12)), weights[:, 0].copy())


def test_a_value_of_no_weight_is_never_chosen():
    weights = abs(sample(50_000))
    weights[:7000] = weights[-9000:] = 0
    values = clarray.arange(50_000)
    ends = clarray.quantile(values, [0, 1], weights=weights, method="inverted_cdf")
    assert ends.tolist() == [7000, 40_999]


@pytest.mark.parametrize(
    "body",
    [
        lambda np, a: np.median(a, 2),
        lambda np, a: np.median(a, (0, 0)),
        lambda np, a: np.quantile(a, 1.5),
        lambda np, a: np.quantile(a, 0.5, out=[0]),
        lambda np, a: np.quantile(a, numpy.nan),
        lambda np, a: np.percentile(a, [-1, 5]),
        lambda np, a: np.quantile(a, [[[0.5]]]),
        lambda np, a: np.quantile(a * 1j, 0.5),
        lambda np, a: np.quantile(a > 0, 0.5),
        lambda np, a: np.quantile(a[:0], 0.5),
        lambda np, a: np.quantile(a, 0.5, method="cubic"),
        lambda np, a: np.quantile(a, 0.5, weights=a * a),
        lambda np, a: np.quantile(a, 0.5, weights=a, method="inverted_cdf"),
        lambda np, a: np.quantile(a, 0.5, weights=[1, 2], method="inverted_cdf"),
        lambda np, a: np.quantile(a, 0.5, 0, weights=[1, 2], method="inverted_cdf"),
        lambda np, a: np.quantile(a, 0.5, 0, weights=[0, 0, 0], method="inverted_cdf"),
        lambda np, a: np.quantile(a, 0.5, 0, weights=[0, np.inf, 0], method="inverted_cdf"),
    ],
)
@pytest.mark.filterwarnings("ignore:invalid value")
def test_errors(body):
    check_raises(body, sample((3, 4)))


def test_a_single_percentile_fills_its_out():
    check(lambda np, a: np.percentile(a, 50, out=np.zeros(1)), sample(5))
