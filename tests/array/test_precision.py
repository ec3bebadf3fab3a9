"""A device without float64. `tests/test_rusticl.py` runs these tests where the default has it."""

import math
import pickle
import warnings

import numpy
import pytest

import clarray
from clarray._array import precision
from clarray._meta.settings import settings
from tests.abilities import has
from tests.support import assert_same, check, sample

if has("float64"):
    pytest.skip("the device has float64", allow_module_level=True)

EPS = float(numpy.finfo("f4").eps)


@pytest.fixture
def first_narrowing(monkeypatch):
    monkeypatch.setattr(precision, "_warned", set())


@pytest.fixture
def other():
    """A device that has float64."""
    found = [device for device in clarray.devices() if device._handle.double_fp_config]
    return found[0] if found else pytest.skip("needs a second device, with float64")


def test_the_namespace_tells_the_truth():
    info = clarray.__array_namespace_info__()
    assert info.default_dtypes() == {
        "real floating": numpy.float32,
        "complex floating": numpy.complex64,
        "integral": numpy.int64,
        "indexing": numpy.int64,
    }
    assert list(info.dtypes(kind=("real floating", "complex floating"))) == ["float32", "complex64"]
    assert clarray.result_type(clarray.arange(2), 0.5) == numpy.float32


def test_one_warning_points_at_the_line(first_narrowing):
    with warnings.catch_warnings(record=True, action="always") as caught:
        x = clarray.ones(5, "f4")
        (x * 0.1 + 1).mean(), x.var(), clarray.nanmean(x), clarray.fft.fft(x), clarray.arange(3) + 1
        assert not caught
        clarray.zeros(3), clarray.asarray(numpy.ones(3)), clarray.arange(3) / 2
    assert [(x.category, x.filename) for x in caught] == [(UserWarning, __file__)]


def test_as_an_error_the_warning_stops_every_narrowing(first_narrowing):
    with warnings.catch_warnings(action="error"):
        for make in (
            lambda: clarray.asarray([0.1]),
            lambda: clarray.ones(2),
            lambda: clarray.eye(2),
        ):
            with pytest.raises(UserWarning, match="no float64"):
                make()


def test_a_value_beyond_float32_warns_each_time():
    for _ in range(2):
        with pytest.warns(RuntimeWarning, match="overflow"):
            assert clarray.asarray(numpy.array([1e300])).tolist() == [math.inf]


@pytest.mark.parametrize(
    "body",
    [
        lambda np, i: (np.array([0.1, 2]), np.array([1j]), np.array(0.1), np.array([i[0], 0.5])),
        lambda np, i: (np.zeros(2, float), np.ones(2, complex), np.full(2, 0.1), i.astype(float)),
        lambda np, i: (i / 3, 1 / (i + 200), i * 0.5, i > 0.5, i + 1j, np.sqrt(abs(i)), i**2.0),
        lambda np, i: (i * i.astype("f4"), i.astype("f4") * numpy.float64(0.1), i + i.astype("u8")),
        lambda np, i: (i * numpy.linspace(0, 1, 40), np.where(i > 0, i, 0.5), np.append(i, 0.5)),
        lambda np, i: (i.mean(), i.std(), i.sum(dtype=float), i.cumsum(dtype=float), np.median(i)),
        lambda np, i: (np.average(i, weights=abs(i)), np.histogram(i, 3, density=True), np.cov(i)),
        lambda np, i: (np.add.reduceat(i, [0, 9], dtype=float), np.sin(i, dtype=float)),
        lambda np, i: (i @ i.astype("f4"), np.convolve(i, [0.5, 0.25]), np.fft.rfft(i)),
        lambda np, i: (np.arange(1000, 1001, 0.001), np.linspace(0, 1, 999), np.eye(2)),
        lambda np, i: (np.frombuffer(numpy.arange(3.0).tobytes(), "f8"), np.roots([1, -3, 2.0])),
    ],
)
def test_results_are_numpys_in_single_precision(body, tier, fallback_allowed):
    check(body, sample(40, "i4"))


def test_a_python_float_as_a_dtype_is_the_devices_own():
    a = clarray.zeros(4)
    assert clarray.asarray(a, float) is a and a.astype(float, copy=False) is a
    assert clarray.ones(2, complex).view(float).tolist() == [1, 0, 1, 0]


def test_updates_by_float64_values():
    a, counts, host = clarray.zeros(3), clarray.arange(3), numpy.zeros(3)
    a += numpy.array([0.5, 1, 2])
    clarray.add.at(a, [0, 0], numpy.float64(0.25))
    clarray.add.at(counts, [2], 1.5)
    assert clarray.multiply(a, 2, out=host) is host
    assert (a.tolist(), counts.tolist(), host.tolist()) == ([1, 1, 2], [0, 1, 3], [2, 2, 4])


@pytest.mark.parametrize(
    "ask",
    [
        lambda a: clarray.zeros(3, numpy.float64),
        lambda a: clarray.array([1j], dtype="complex128"),
        lambda a: clarray.asarray(numpy.ones(3), dtype=numpy.dtype("f8")),
        lambda a: clarray.arange(3, dtype="d"),
        lambda a: clarray.ndarray(3, "f8"),
        lambda a: a.astype("f8"),
        lambda a: clarray.astype(a, clarray.float64),
        lambda a: a.view("f8"),
        lambda a: setattr(a, "dtype", "f8"),
        lambda a: a.sum(None, "f8"),
        lambda a: numpy.mean(a, dtype="f8"),
        lambda a: clarray.add.accumulate(a, dtype="f8"),
        lambda a: clarray.concatenate([a, a], dtype="f8"),
        lambda a: clarray.add(a, 1, dtype="f8", out=a),
        lambda a: clarray.add(a, a, signature="dd->d"),
        lambda a: clarray.matmul(a, a, dtype="f8"),
        lambda a: clarray.random.default_rng().random(3, "f8"),
        lambda a: clarray.random.default_rng(0).standard_normal(3, dtype="f8"),
    ],
)
def test_a_request_for_double_precision_is_refused(ask):
    a = clarray.ones(4)
    with pytest.raises(TypeError, match=r"does not support (float64|complex128)"):
        ask(a)
    assert_same(a, numpy.ones(4, "f4"))


def test_a_users_function_may_have_no_single_precision_loop():
    twice = clarray.opencl.elementwise("x", "2 * x", types=["i->i", "d->d"])
    assert twice(clarray.ones(2, "i4")).tolist() == [2, 2]
    with pytest.raises(TypeError, match="does not support float64"):
        twice(clarray.ones(2, "f4"))


def test_the_host_still_has_float64():
    assert numpy.asarray(clarray.ones(2), "f8").dtype == "f8"
    masked = numpy.ma.array([0.1, 5], mask=[0, 1])
    assert clarray.sum(masked, dtype="f8") == 0.1


@pytest.mark.parametrize("shape", [(3_000_001,), (3, 700_001), (700_001, 3), (4099, 1100)])
@pytest.mark.parametrize("value", [0.1, 0.1 + 0.7j])
def test_long_sums_keep_their_digits(shape, value):
    # Equal terms round the same way each time, which is the worst case of a running sum.
    a = clarray.asarray(numpy.full(shape, value))
    for axis, count in [(None, a.size), *enumerate(shape)]:
        exact = count * a.dtype.type(value).item()
        assert abs(numpy.asarray(a.sum(axis)).astype(complex) - exact).max() <= EPS * abs(exact)


def test_sums_of_special_values():
    largest = numpy.finfo("f4").max
    rows = [[1, math.inf, 1], [-math.inf, 1, math.inf], [1, math.nan, 1], [largest] * 3, [0] * 3]
    check(lambda np, a: (a.sum(1), a.T.copy().sum(0)), numpy.array(rows, "f4"))


def test_counts_do_not_stop_at_two_to_the_24():
    ones = clarray.ones(2**24 + 2**20, "i1")
    assert ones.mean() == 1
    assert clarray.bincount(ones, ones).tolist() == [0, ones.size]


@pytest.mark.parametrize("fallback", ["error", "warn"])  # on the device, and by LAPACK
def test_the_noise_of_narrowing_adds_no_rank(fallback, monkeypatch):
    monkeypatch.setattr(settings, "fallback", fallback)
    a, b = numpy.outer([0.1, 0.7, 0.3, 1.9], [0.3, 1.1, 0.9]), numpy.arange(4.0)
    assert_same(clarray.linalg.pinv(a), numpy.linalg.pinv(a), ulps=8)
    assert_same(clarray.linalg.lstsq(a, b)[0], numpy.linalg.lstsq(a, b)[0], ulps=8)


def test_quantiles_pick_numpys_elements():
    def body(np, a):
        fractions = numpy.linspace(0, 1, 101)
        return [np.nanquantile(a, fractions, 1, method=x) for x in ("lower", "higher", "nearest")]

    host = sample((2, 102))
    host[:, 0] = math.nan
    check(body, host)


def test_the_hosts_part_in_a_quantile_is_counted(first_narrowing):
    host = sample((2, 102), "f4")
    host[0, :9] = math.nan
    a = clarray.asarray(host)
    with warnings.catch_warnings(action="error"), clarray.profile() as p:
        clarray.quantile(a, 0.3, 1)
        assert not p.fallbacks
        got = clarray.nanquantile(a, 0.3, 1)
    assert len(p.fallbacks) == 1
    assert_same(got, numpy.nanquantile(host, 0.3, 1), ulps=1)


def test_seeded_draws_are_numpys_narrowed(fallback_allowed):
    ours, theirs = clarray.random.default_rng(5), numpy.random.default_rng(5)
    for name in ("random", "standard_normal", "random"):
        expected = getattr(theirs, name)(size=(50, 21)).astype("f4")
        assert_same(getattr(ours, name)(size=(50, 21)), expected)
        out = clarray.empty((4, 3), order="F")
        assert getattr(ours, name)(out=out) is out
        assert_same(out, getattr(theirs, name)(out=numpy.empty((4, 3), order="F")).astype("f4"))
    assert ours.bit_generator.state == theirs.bit_generator.state


@pytest.mark.parametrize(("kind", "position"), [("PCG64", 14817372), ("PCG64DXSM", 22501864)])
def test_a_uniform_draw_never_rounds_up_to_one(kind, position, fallback_allowed):
    def bits():
        return getattr(numpy.random, kind)(0).advance(position)

    assert numpy.float32(numpy.random.Generator(bits()).random()) == 1
    assert clarray.random.Generator(bits()).random(2)[0].item() == 1 - 2**-24


def test_a_parameter_beyond_float32_is_drawn_with_by_numpy():
    draws = clarray.random.default_rng(0, parallel=True).beta(1e-300, 1e-300, 99)
    assert set(draws.tolist()) == {0, 1}


def test_small_concentrations_do_not_underflow_together():
    draws = clarray.random.default_rng(0, parallel=True).dirichlet([0.1, 0.001], 100_000)
    assert numpy.isfinite(draws.to_numpy()).all()


def test_each_device_keeps_its_own_precision(other):
    here, there = clarray.arange(3), clarray.arange(3, device=other)
    for _ in range(2):  # the second time by the rules that the first has left
        assert [(x / 3).dtype for x in (here, there)] == ["f4", "f8"]
        assert [clarray.sqrt(x).dtype for x in (there, here)] == ["f8", "f4"]
    assert (there / 3).tolist() == [0, 1 / 3, 2 / 3]
    assert there.astype("f8").dtype == clarray.zeros(2, "f8", device=other).dtype == "f8"
    assert clarray.__array_namespace_info__().default_dtypes(device=other)["real floating"] == "f8"
    with other, pytest.raises(TypeError, match="does not support"):
        here.astype("f8")


def test_moving_between_devices(other):
    wide = clarray.asarray([0.1, 2**30 + 1], device=other)
    narrow = numpy.array([0.1, 2**30 + 1], "f4")
    assert_same(wide.to_device(clarray.zeros(1).device), narrow)
    assert_same(pickle.loads(pickle.dumps(wide)), narrow)
    whole = clarray.asarray([2**30 + 1])
    assert clarray.astype(whole, "f8", device=other).tolist() == [2**30 + 1]
    assert clarray.asarray(whole, "f8", device=other).tolist() == [2**30 + 1]
