"""A seeded script gives NumPy's numbers, and generators behave as NumPy's do."""

import copy
import pickle
import warnings

import numpy
import pandas
import pytest
import scipy.optimize
import scipy.sparse
import scipy.stats

import clarray
from clarray._meta.settings import settings
from tests.abilities import has
from tests.support import assert_same, check, check_raises, sample

CALLS = [
    lambda np, rng: rng.random(5),
    lambda np, rng: rng.random(1, np.float32),
    lambda np, rng: rng.random((3, 3), "f4"),
    lambda np, rng: rng.random(4, dtype="f4"),
    lambda np, rng: rng.random(0),
    lambda np, rng: rng.random(()),
    lambda np, rng: rng.random(out=np.empty((3, 4), order="F")),
    lambda np, rng: rng.random((2, 3), "f4", np.empty((2, 3), "f4")),
    lambda np, rng: rng.random(),
    lambda np, rng: rng.uniform(-3, 7.5, (2, 5)),
    lambda np, rng: rng.uniform(np.asarray([0.0, 1.5]), [[2], [3], [4]]),
    lambda np, rng: rng.uniform(np.asarray([0.0, 1.5]).max(), 4, 3),
    lambda np, rng: rng.integers(100, size=3, dtype="u4"),
    lambda np, rng: rng.integers(10),
    lambda np, rng: rng.normal(np.asarray([1.0, 2.0]), 3),
    lambda np, rng: rng.standard_normal(3, "f4"),
    lambda np, rng: rng.gamma(2.0, size=4),
    lambda np, rng: rng.multivariate_normal(np.zeros(2), np.eye(2), 3),
    lambda np, rng: rng.choice(9, 4, replace=False),
    lambda np, rng: rng.choice(np.asarray(sample(9)), (2, 2), False, shuffle=False),
    lambda np, rng: rng.choice(np.asarray(sample((2, 3))), 5, p=[0.2, 0.3, 0.5], axis=1),
    lambda np, rng: rng.choice(np.asarray(sample((4, 3)))),
    lambda np, rng: rng.choice(np.asarray(sample(4))),
    lambda np, rng: rng.choice(["a", "b", "c"], 4),
    lambda np, rng: rng.permutation(7),
    lambda np, rng: rng.permutation(np.asarray(sample((3, 6))), axis=-1),
    lambda np, rng: rng.permuted(np.asarray(sample((3, 6))), axis=1),
    lambda np, rng: shuffled(rng, np.asarray(sample(11))[::-2]),
    lambda np, rng: shuffled(rng, np.asarray(sample((3, 5))), axis=1),
    lambda np, rng: shuffled(rng, [1, 2, 3, 4]),
    lambda np, rng: rng.bytes(5),
]

LEGACY_CALLS = [
    lambda np, rng: rng.rand(2, 3),
    lambda np, rng: rng.rand(),
    lambda np, rng: rng.randn(3),
    lambda np, rng: rng.randn(),
    lambda np, rng: rng.randint(5, 50, 4),
    lambda np, rng: rng.random_sample(2),
    lambda np, rng: rng.uniform(5, 1, 3),
    lambda np, rng: rng.poisson(np.asarray([1.0, 30.0])),
    lambda np, rng: rng.choice(np.asarray(sample(9)), 3, False),
    lambda np, rng: rng.permutation(np.asarray(sample((5, 2)))),
    lambda np, rng: shuffled(rng, np.asarray(sample(6))),
    lambda np, rng: shuffled(rng, np.asarray(sample((4, 2)))),
]


def shuffled(rng, x, **options):
    rng.shuffle(x, **options)
    return x


def mixed(calls):
    return [calls[k] for k in numpy.random.default_rng(1).permutation(4 * len(calls)) % len(calls)]


@pytest.mark.parametrize("bits", ["PCG64", "Philox"])
def test_mixed_calls_keep_numpys_stream_and_state(bits, schedules):
    ours, theirs = (np.random.Generator(getattr(np.random, bits)(5)) for np in (clarray, numpy))
    for call in mixed(CALLS):
        assert_same(call(clarray, ours), call(numpy, theirs))
        numpy.testing.assert_equal(ours.bit_generator.state, theirs.bit_generator.state)


@pytest.mark.parametrize(
    "make",
    [
        lambda np: np.random.RandomState(3),
        lambda np: np.random.RandomState(np.random.PCG64(3)),
        lambda np: np.random.seed(3) or np.random,
        lambda np: numpy.random.seed(3) or np.random,
        lambda np: np.random.RandomState(np.asarray([1, 2])),
    ],
)
def test_legacy_streams(make):
    def body(np):
        rng = make(np)
        return [call(np, rng) for call in mixed(LEGACY_CALLS)]

    check(body)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("size", [8193, 1_000_003])
def test_long_uniform_streams_are_made_on_the_device(size, dtype, schedules):
    def body(np):
        rng = np.random.default_rng(2**70 + 1)
        return rng.random(size, dtype), rng.random(size, dtype), rng.uniform(-1e3, 0.1, size)

    with clarray.profile() as profile:
        check(body)
    assert not profile.fallbacks and not profile.bytes_to_device


def test_other_seeded_draws_are_counted_and_not_warned(monkeypatch):
    monkeypatch.setattr(settings, "fallback", "warn")
    with clarray.profile() as profile, warnings.catch_warnings(action="error"):
        clarray.random.default_rng(0).normal(size=100)
    assert [fallback.function for fallback in profile.fallbacks] == ["random.normal"]


def test_shuffling_moves_no_values_to_the_host():
    rows = clarray.asarray(sample((10, 1000)))
    with clarray.profile() as profile:
        clarray.random.default_rng(0).shuffle(rows)
    assert not profile.bytes_to_host


@pytest.mark.parametrize("seed", [None, 1])
def test_single_draws_are_numpys_types(seed):
    def types(rng):
        draws = rng.random(), rng.normal(1, 2), rng.integers(5), rng.poisson(3), rng.choice([1, 2])
        return [*map(type, draws), type(rng.random(dtype="f4")), type(rng.choice(4))]

    assert types(clarray.random.default_rng(seed)) == types(numpy.random.default_rng(seed))


def test_seed_reaches_real_numpy():
    clarray.random.seed(11)
    assert numpy.random.rand() == numpy.random.RandomState(11).rand()


def test_a_host_out_is_filled_and_returned():
    out = numpy.empty(4)
    assert clarray.random.default_rng(1).random(out=out) is out
    assert (out == numpy.random.default_rng(1).random(4)).all()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
@pytest.mark.parametrize("seed", [None, 4])
@pytest.mark.parametrize("make", [clarray.random.default_rng, clarray.random.RandomState])
def test_copies_continue_the_stream(make, seed, clone):
    rng = make(seed)
    rng.normal()  # a RandomState keeps the second value of the pair
    twin = clone(rng)
    assert type(twin) is type(rng)
    assert_same(twin.normal(size=9), rng.normal(size=9).to_numpy())


def test_spawn_and_wrapping():
    check(lambda np: [child.normal(size=3) for child in np.random.default_rng(8).spawn(2)])
    check(lambda np: np.random.default_rng(numpy.random.default_rng(8)).random(3))
    check(lambda np: np.random.default_rng(np.asarray([7, 8])[1]).random(3))
    rng = clarray.random.default_rng(8)
    assert clarray.random.default_rng(rng) is rng
    assert copy.copy(rng).bit_generator is rng.bit_generator


def test_a_restored_state_brings_its_kind_of_stream():
    rng = clarray.random.default_rng()
    unseeded = rng.bit_generator.state
    first = rng.normal(size=5).to_numpy()
    rng.bit_generator.state = numpy.random.PCG64(6).state
    assert_same(rng.normal(size=5), numpy.random.default_rng(6).normal(size=5))
    other = clarray.random.default_rng(0)
    other.bit_generator.state = unseeded
    assert_same(other.normal(size=5), first)

    legacy = clarray.random.RandomState()
    legacy.set_state(numpy.random.RandomState(6).get_state())
    assert_same(legacy.randn(5), numpy.random.RandomState(6).randn(5))
    assert type(legacy.get_state()[1]) is numpy.ndarray


@pytest.mark.parametrize("kind", ["default_rng", "RandomState"])
@pytest.mark.parametrize(
    "use",
    [
        lambda rng: scipy.stats.norm.rvs(size=5, random_state=rng),
        lambda rng: scipy.stats.truncnorm.rvs(-1, 2, size=5, random_state=rng),
        lambda rng: scipy.stats.special_ortho_group.rvs(3, random_state=rng),
        lambda rng: scipy.stats.bootstrap([sample(9)], numpy.mean, random_state=rng).standard_error,
        lambda rng: scipy.sparse.random(5, 5, 0.3, random_state=rng).toarray(),
        lambda rng: (
            scipy.optimize.differential_evolution(sum, [(0, 1)] * 2, maxiter=2, seed=rng).population
        ),
        lambda rng: pandas.DataFrame({"a": range(9)}).sample(4, random_state=rng).to_numpy(),
    ],
)
def test_scipy_and_pandas_use_our_generators(use, kind):
    got, expected = (use(getattr(np.random, kind)(2)) for np in (clarray, numpy))
    assert type(got) is type(expected)
    numpy.testing.assert_array_equal(got, expected)


def test_scipy_takes_a_parallel_generator_as_rng():
    points = scipy.stats.qmc.LatinHypercube(1, rng=clarray.random.default_rng()).random(8)
    assert sorted((points[:, 0] * 8).astype(int)) == list(range(8))


def test_an_installed_library_that_imports_clarray_gets_device_arrays():
    rng = clarray.random.default_rng(0)
    for name, np in (("on_device", clarray), ("on_host", numpy)):
        module = {"__name__": name, "__file__": f"/env/site-packages/{name}.py"}
        code = compile("rng.random(3)", module["__file__"], "eval")
        assert type(eval(code, module | {"np": np, "rng": rng})) is np.ndarray


@pytest.mark.parametrize("seed", [None, 1])
@pytest.mark.parametrize(
    "call",
    [
        lambda np, rng: rng.random(-1),
        lambda np, rng: rng.random(2.5),
        lambda np, rng: rng.random(3, "i4"),
        lambda np, rng: rng.random(out=np.empty(4, "f4" if has("float64") else "f2")),
        lambda np, rng: rng.random(out=np.empty(8)[::2]),
        lambda np, rng: rng.random(3, out=np.empty(4)),
        lambda np, rng: rng.random(3, colour=1),
        lambda np, rng: rng.uniform(1, 0, 3),
        lambda np, rng: rng.uniform(0, np.asarray([1, np.inf])),
        lambda np, rng: rng.uniform(np.zeros(3), 1, 4),
        lambda np, rng: rng.uniform(np.zeros((2, 3)), 1, 3),
        lambda np, rng: rng.normal(0, -1, 3),
        lambda np, rng: rng.normal(0, np.asarray([1.0, -1.0])),
        lambda np, rng: rng.normal(0, np.asarray([np.nan, -1.0])),
        lambda np, rng: rng.normal(1j, 1, 3),
        lambda np, rng: rng.exponential(-1, 3),
        lambda np, rng: rng.gamma(-1, 1, 3),
        lambda np, rng: rng.standard_gamma(np.asarray([-1.0, 1.0])),
        lambda np, rng: rng.beta(0, 1, 3),
        lambda np, rng: rng.poisson(1e30, 3),
        lambda np, rng: rng.poisson(np.asarray([1, np.nan])),
        lambda np, rng: rng.binomial(-1, 0.5, 3),
        lambda np, rng: rng.binomial(3, np.asarray([0.5, 1.5])),
        lambda np, rng: rng.binomial(np.asarray([2.5]), 0.5),
        lambda np, rng: rng.integers(3, 3, 2),
        lambda np, rng: rng.integers(0, 257, 2, "u1"),
        lambda np, rng: rng.integers(-1, 5, 2, "u1"),
        lambda np, rng: rng.integers(np.asarray([0, 9]), np.asarray([10, 9])),
        lambda np, rng: rng.integers(5, size=2, dtype=float),
        lambda np, rng: rng.choice(0, 2),
        lambda np, rng: rng.choice(3, 4, False),
        lambda np, rng: rng.choice(3, 2, p=[0.5, 0.5]),
        lambda np, rng: rng.choice(2, 2, p=np.asarray([0.5, 0.6])),
        lambda np, rng: rng.choice(2, 2, p=np.asarray([1.5, -0.5])),
        lambda np, rng: rng.choice(np.ones(2), 2, False, [1, 0]),
        lambda np, rng: rng.choice(np.ones(2), 2, axis=1),
        lambda np, rng: rng.permutation(np.ones(())),
        lambda np, rng: rng.shuffle(np.broadcast_to(np.ones(1), 3)),
    ],
)
def test_errors_leave_the_state_alone(call, seed):
    generators = []

    def body(np):
        rng = np.random.default_rng(seed)
        generators.append((rng, rng.bit_generator.state))
        call(np, rng)

    check_raises(body)
    rng, before = generators[-1]
    assert rng.bit_generator.state == before
