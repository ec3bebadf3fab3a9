"""The counter-based draws, against scipy.stats. Seeds are fixed, so no test fails by chance."""

import itertools

import numpy
import pytest
from scipy import stats

import clarray
from clarray._algorithms import rng as kernels
from clarray._runtime.devices import backend_of
from tests.abilities import require, with_float64
from tests.support import sample

COUNT = 200_003
SIGNIFICANCE = 1e-3


@pytest.fixture
def rng():
    """A parallel generator, whose draws must all be made on the device."""
    with clarray.profile() as profile:
        yield clarray.random.default_rng(12, parallel=True)
    assert not profile.fallbacks


def assert_continuous(draws, distribution):
    values = draws.to_numpy().ravel().astype(float)
    assert stats.kstest(values, distribution.cdf).pvalue > SIGNIFICANCE
    levels = distribution.cdf(values)
    for lag in (1, 2):
        assert stats.pearsonr(levels[lag:], levels[:-lag]).pvalue > SIGNIFICANCE


def assert_discrete(draws, distribution):
    values = numpy.asarray(draws).ravel()
    low, high = distribution.support()
    assert low <= values.min() and values.max() <= high
    edges = numpy.unique(distribution.ppf(numpy.linspace(0.001, 0.999, 60)))
    edges = edges[distribution.cdf(edges) < 1 - 1e-12]
    counts = numpy.bincount(numpy.searchsorted(edges, values), minlength=len(edges) + 1)
    expected = numpy.diff([0, *distribution.cdf(edges), 1]) * values.size
    assert stats.chisquare(counts, expected).pvalue > SIGNIFICANCE


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize(
    ("name", "args", "distribution"),
    [
        ("random", (), stats.uniform()),
        ("standard_normal", (), stats.norm()),
        ("standard_exponential", (), stats.expon()),
        ("standard_gamma", (0.3,), stats.gamma(0.3)),
        ("standard_gamma", (7.5,), stats.gamma(7.5)),
    ],
)
def test_standard_distributions(name, args, distribution, dtype, rng, schedules):
    draws = getattr(rng, name)(*args, size=COUNT, dtype=dtype)
    assert (draws.shape, draws.dtype) == ((COUNT,), dtype)
    assert_continuous(draws, distribution)


@pytest.mark.parametrize(
    ("name", "args", "distribution"),
    [
        ("uniform", (-2, 5), stats.uniform(-2, 7)),
        ("normal", (3, 0.5), stats.norm(3, 0.5)),
        ("exponential", (4,), stats.expon(0, 4)),
        ("gamma", (1, 2), stats.gamma(1, 0, 2)),
        with_float64("gamma", (0.02, 3), stats.gamma(0.02, 0, 3)),
        ("gamma", (1e6,), stats.gamma(1e6)),
        ("beta", (2, 5), stats.beta(2, 5)),
        with_float64("beta", (0.5, 0.3), stats.beta(0.5, 0.3)),
        with_float64("beta", (0.05, 30), stats.beta(0.05, 30)),
    ],
)
def test_continuous_distributions(name, args, distribution, rng):
    assert_continuous(getattr(rng, name)(*args, size=COUNT), distribution)


@pytest.mark.parametrize(
    ("name", "args", "distribution"),
    [
        *[("poisson", (mean,), stats.poisson(mean)) for mean in (0.1, 9.9, 10, 37.5, 1e4, 1e9)],
        *[
            ("binomial", args, stats.binom(*args))
            for args in [(1, 0.3), (19, 0.5), (20, 0.5), (100, 0.93), (500, 0.7), (10**9, 0.25)]
        ],
        ("binomial", (10**12, 3e-12), stats.poisson(3)),
        ("integers", (-3, 4), stats.randint(-3, 4)),
        ("integers", (0, 3 * 2**48), stats.randint(0, 3 * 2**48)),
        ("choice", (11,), stats.randint(0, 11)),
    ],
)
def test_discrete_distributions(name, args, distribution, rng):
    if name in ("poisson", "binomial"):
        require("float64")  # NumPy draws them otherwise
    draws = getattr(rng, name)(*args, size=COUNT)
    assert draws.dtype == "i8"
    assert_discrete(draws, distribution)


def test_the_normal_tails(rng):
    beyond = int((abs(rng.standard_normal(4_000_000)) > 4).sum())
    assert stats.binomtest(beyond, 4_000_000, 2 * stats.norm.sf(4)).pvalue > SIGNIFICANCE


@pytest.mark.parametrize("dtype", ["i1", "u1", "i4", "i8", "u8"])
def test_integers_cover_a_whole_dtype(dtype, rng):
    info = numpy.iinfo(dtype)
    for draws in (
        rng.integers(info.min, info.max, COUNT, dtype, endpoint=True),
        rng.integers(info.min, info.max + 1, COUNT, dtype),
    ):
        assert draws.dtype == dtype
        assert_discrete(draws.to_numpy().view("u1"), stats.randint(0, 256))


def test_booleans(rng):
    assert_discrete(
        rng.integers(2, size=COUNT, dtype=bool).to_numpy().view("u1"), stats.randint(0, 2)
    )


@pytest.mark.needs("float64")
def test_parameters_broadcast(rng):
    size, pair = (COUNT // 4, 2), clarray.asarray([2, 40])
    for k, value in enumerate([2, 40]):
        assert_continuous(rng.normal(pair, [[3]], size)[:, k], stats.norm(value, 3))
        assert_continuous(rng.gamma(pair, pair, size)[:, k], stats.gamma(value, 0, value))
        assert_continuous(rng.beta(3, pair, size)[:, k], stats.beta(3, value))
        assert_discrete(rng.poisson(pair, size)[:, k], stats.poisson(value))
        assert_discrete(rng.binomial(pair, 0.4, size)[:, k], stats.binom(value, 0.4))
        assert_discrete(rng.integers(-pair, pair, size)[:, k], stats.randint(-value, value))
        assert_discrete(rng.integers(-5, pair, size, "i1")[:, k], stats.randint(-5, value))
        assert_discrete(rng.integers(pair, 50, size)[:, k], stats.randint(value, 50))
    assert rng.exponential(clarray.ones((3, 1))).shape == (3, 1)


@pytest.mark.needs("float64")
def test_degenerate_parameters(rng):
    assert rng.gamma([0, numpy.inf]).tolist() == [0, numpy.inf]
    assert numpy.isnan(rng.gamma(numpy.nan, size=2).to_numpy()).all()
    assert rng.poisson(0, 3).tolist() == [0, 0, 0]
    assert rng.binomial([0, 50, 50], [0.5, 0, 1]).tolist() == [0, 0, 50]
    assert rng.integers(7, 8, 2).tolist() == [7, 7]
    assert_discrete(rng.beta(1e-310, 3e-310, COUNT), stats.bernoulli(0.25))


def test_philox_known_answer(rng):
    """The first test vector of Random123: a key and a counter of zeros."""

    class Zeros:
        def random_raw(self, count):
            return numpy.zeros(count, "u8")

    out = clarray.empty(4, "f4")
    kernels.fill_plain(out, Zeros(), "uniform", 0, 2**24)
    assert out.tolist() == [x >> 8 for x in (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8)]


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_the_series_are_accurate(dtype):
    """One seed gives each method the same bits, so the uniform draws tell what the others are."""
    u, exponential, normal = (
        getattr(clarray.random.default_rng(1, parallel=True), name)(10_000, dtype).to_numpy()
        for name in ("random", "standard_exponential", "standard_normal")
    )
    eps, exponential = numpy.finfo(dtype).eps, exponential.astype("g")
    assert abs(numpy.exp(-exponential) - u).max() < 2 * eps
    radius = numpy.hypot(normal[::2], normal[1::2], dtype="g")
    assert abs(radius / numpy.sqrt(2 * exponential[::2]) - 1).max() < 8 * eps


@pytest.mark.needs("float64")
def test_a_seed_repeats_on_either_schedule(monkeypatch):
    runs = []
    for gpu_schedules in (False, True):
        monkeypatch.setattr(backend_of(), "gpu_schedules", gpu_schedules)
        rng = clarray.random.default_rng(3, parallel=True)
        draws = [rng.normal(size=20_001), rng.normal(size=20_001), rng.poisson(50, 20_001)]
        runs.append([x.tolist() for x in draws] + [x.random(3).tolist() for x in rng.spawn(2)])
    assert runs[0] == runs[1]
    assert not set(runs[0][0]) & set(runs[0][1]) and runs[0][3] != runs[0][4]


def test_unseeded_generators_stay_on_the_device_and_differ():
    with clarray.profile() as profile:
        generators = [clarray.random.default_rng(), clarray.random.RandomState()]
        generators += [*generators[0].spawn(1), clarray.random.RandomState()]
        draws = [tuple(rng.standard_normal(4).tolist()) for rng in generators]
        legacy = generators[1]
        others = legacy.rand(2, 3), legacy.randn(2, 3), legacy.randint(9, size=(2, 3))
        others += legacy.standard_gamma(2, (2, 3)), legacy.choice(sample(5), (2, 3))
    assert len(set(draws)) == 4 and not profile.fallbacks
    assert [(x.shape, x.dtype.kind) for x in others] == [((2, 3), kind) for kind in "ffiff"]


def test_parallel_needs_a_seed():
    with pytest.raises(TypeError, match="needs a seed"):
        clarray.random.default_rng(numpy.random.PCG64(1), parallel=True)


def test_permutations_are_equally_likely(rng):
    orders = list(itertools.permutations(range(3)))
    drawn = [orders.index(tuple(rng.permutation(3).tolist())) for _ in range(300)]
    assert_discrete(drawn, stats.randint(0, 6))
    long = rng.permutation(5000).to_numpy()
    assert sorted(long) == list(range(5000))
    assert stats.pearsonr(long, numpy.arange(5000)).pvalue > SIGNIFICANCE


def test_shuffle_moves_whole_slices_within_a_view(rng):
    host = numpy.arange(120.0).reshape(3, 40)
    table = clarray.asarray(host)
    rng.shuffle(table[:2], axis=1)
    got = table.to_numpy()
    assert (got[0] != host[0]).any() and sorted(got[0]) == list(host[0])
    assert (got[1] == got[0] + 40).all() and (got[2] == host[2]).all()


@pytest.mark.needs("float64")
def test_choice_with_probabilities(rng):
    p = [0.1, 0, 0.6, 0.3, 0]
    draws = rng.choice([10, 11, 12, 13, 14], COUNT, p=p).to_numpy()
    assert set(draws) == {10, 12, 13}
    assert_discrete(draws, stats.rv_discrete(values=(range(10, 15), p)))


@pytest.mark.needs("float64")
def test_choice_without_replacement(rng):
    assert len(set(rng.choice(100, (6, 10), replace=False).to_numpy().ravel())) == 60
    p = [0.5, 0.3, 0.2, 0]
    pairs = list(itertools.permutations(range(3), 2))
    drawn = [pairs.index(tuple(rng.choice(4, 2, False, p).tolist())) for _ in range(300)]
    chances = [p[a] * p[b] / (1 - p[a]) for a, b in pairs]
    assert_discrete(drawn, stats.rv_discrete(values=(range(6), chances)))
