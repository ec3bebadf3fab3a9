"""Distributions that are formulas of others, against SciPy's. Every stream has a fixed seed."""

import numpy
import pytest
from scipy import stats

import clarray
from tests.abilities import require
from tests.support import check, check_raises

COUNT = 20_000
UNLIKELY = 1e-3

CONTINUOUS = [
    ("lognormal", (1, 0.5), stats.lognorm(0.5, scale=numpy.e)),
    ("standard_cauchy", (), stats.cauchy()),
    ("standard_t", (2.5,), stats.t(2.5)),
    ("chisquare", (0.7,), stats.chi2(0.7)),
    ("noncentral_chisquare", (0.7, 3), stats.ncx2(0.7, 3)),
    ("f", (3, 7), stats.f(3, 7)),
    ("noncentral_f", (3, 7, 2), stats.ncf(3, 7, 2)),
    ("gumbel", (1, 2), stats.gumbel_r(1, 2)),
    ("laplace", (1, 2), stats.laplace(1, 2)),
    ("logistic", (1, 2), stats.logistic(1, 2)),
    ("pareto", (3,), stats.lomax(3)),
    ("power", (3,), stats.powerlaw(3)),
    ("weibull", (1.5,), stats.weibull_min(1.5)),
    ("rayleigh", (2,), stats.rayleigh(scale=2)),
    ("wald", (3, 2), stats.invgauss(1.5, scale=2)),
    ("triangular", (-1, 0, 3), stats.triang(0.25, -1, 4)),
]
DISCRETE = [
    ("geometric", (0.2,), stats.geom(0.2)),
    ("logseries", (0.9,), stats.logser(0.9)),
    ("negative_binomial", (2.5, 0.3), stats.nbinom(2.5, 0.3)),
]


def drawn(name, *parameters, size=COUNT):
    if name in ("noncentral_chisquare", "noncentral_f", "negative_binomial"):
        require("float64")  # NumPy draws them otherwise
    with clarray.profile() as counters:
        values = getattr(clarray.random.default_rng(1, parallel=True), name)(*parameters, size=size)
    assert not counters.fallbacks
    return values.to_numpy()


def follows(counts, law):
    """By a chi-squared test on about ten classes."""
    assert counts.dtype == "i8"
    edges = numpy.unique(law.ppf(numpy.linspace(0.1, 0.9, 9)))
    observed = numpy.bincount(numpy.searchsorted(edges, counts), minlength=len(edges) + 1)
    expected = numpy.diff(law.cdf(edges), prepend=0, append=1) * len(counts)
    return stats.chisquare(observed, expected).pvalue > UNLIKELY


@pytest.mark.parametrize(("name", "parameters", "law"), CONTINUOUS, ids=[x[0] for x in CONTINUOUS])
def test_continuous(name, parameters, law):
    assert stats.kstest(drawn(name, *parameters), law.cdf).pvalue > UNLIKELY


@pytest.mark.parametrize(("name", "parameters", "law"), DISCRETE, ids=[x[0] for x in DISCRETE])
def test_discrete(name, parameters, law):
    assert follows(drawn(name, *parameters), law)


@pytest.mark.needs("float64")
def test_parameters_broadcast_and_may_be_at_their_limits():
    trials = drawn("geometric", [1, 0.5, 1e-300], size=(COUNT // 4, 3))
    assert (trials[:, 0] == 1).all() and (trials[:, 2] == 2**63 - 1).all()
    assert follows(trials[:, 1], stats.geom(0.5))
    assert drawn("weibull", 0, size=3).tolist() == [0, 0, 0]
    assert drawn("logseries", 0, size=3).tolist() == [1, 1, 1]


def test_a_draw_raises_no_floating_point_error():
    rng = clarray.random.default_rng(1, parallel=True)
    with numpy.errstate(all="raise"):
        assert rng.weibull(0, 2).tolist() == rng.lognormal(-800, 1, 2).tolist() == [0, 0]
        assert sorted(rng.choice(4, 2, False, [0.5, 0, 0.5, 0]).tolist()) == [0, 2]


def test_numpy_draws_what_is_beyond_a_formula():
    values = clarray.random.default_rng(1, parallel=True).noncentral_chisquare(3, 1e20, 3)
    assert values.tolist() == pytest.approx([1e20] * 3)
    assert clarray.random.RandomState().negative_binomial(3, 0, 2).shape == (2,)


def test_only_a_generator_takes_a_concentration_of_zero():
    assert drawn("dirichlet", [0, 2], size=1).tolist() == [[0, 1]]
    check_raises(lambda np: np.random.RandomState().dirichlet([0, 2], 1))


@pytest.mark.needs("float64")
def test_dirichlet():
    shares = drawn("dirichlet", [0.5, 2, 3], size=COUNT // 4)
    numpy.testing.assert_allclose(shares.sum(1), 1)
    assert stats.kstest(shares[:, 1], stats.beta(2, 3.5).cdf).pvalue > UNLIKELY


@pytest.mark.needs("float64")
def test_multinomial():
    counts = drawn("multinomial", 50, [0.2, 0, 0.5, 0.3])
    assert (counts.sum(1) == 50).all() and not counts[:, 1].any()
    assert follows(counts[:, 2], stats.binom(50, 0.5))
    assert follows(counts[:, 3], stats.binom(50, 0.3))


@pytest.mark.needs("float64")
def test_multivariate_normal():
    points = drawn("multivariate_normal", [1, -2], [[2, 1.5], [1.5, 3]], size=(100, 100))
    assert points.shape == (100, 100, 2)
    along = points.reshape(-1, 2) @ [1, -1]
    assert stats.kstest(along, stats.norm(3, numpy.sqrt(2)).cdf).pvalue > UNLIKELY


def test_a_seeded_stream_is_still_numpys():
    check(lambda np: np.random.default_rng(3).lognormal(size=5))


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.chisquare([1, 0]),
        lambda rng: rng.triangular([0, 2, 0], [1, 1, 3], 4),
        lambda rng: rng.laplace([1, 2], 1, 3),
        lambda rng: rng.dirichlet([1, -1], 3),
        lambda rng: rng.multinomial(3, [0.9, 0.9, 0.1], 3),
        lambda rng: rng.multivariate_normal([0, 0], [[1, 2], [2, 1]], 3, check_valid="raise"),
    ],
)
def test_errors(draw):
    check_raises(lambda np: draw(np.random.default_rng()))
