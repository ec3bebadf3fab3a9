"""clarray.special against SciPy. tests/test_accuracy.py has the values of its ufuncs."""

import pickle
import sys

import numpy
import pytest

import clarray
from clarray._array.special import SPECIAL
from clarray._meta.settings import settings
from tests.support import DTYPES, assert_same, held, sample, to_device

scipy = pytest.importorskip("scipy")
scipy_special = pytest.importorskip("scipy.special")


@pytest.mark.parametrize("name", SPECIAL)
def test_dtypes(name):
    ours, theirs = getattr(clarray.special, name), getattr(scipy_special, name)
    same_order = numpy.lib.NumpyVersion(scipy.__version__) >= "1.18.0"  # of loops
    for dtype in [x for x in DTYPES if x[0] != "c"]:
        host = numpy.ones(2, dtype)
        for other in (host, 2, 2.5, numpy.float32(2))[: 1 if ours.nin == 1 else None]:
            others = (other,) * (ours.nin - 1)
            expected = held(theirs(host, *others).dtype)
            assert theirs(to_device(host), *others).dtype == expected
            if same_order or (host.itemsize >= 4 and ours.nin == 1):
                assert ours(to_device(host), *others).dtype == expected


@pytest.mark.needs("float64")
def test_parameters_beyond_those_of_the_survey():
    sizes = 10.0 ** numpy.array([-300, -30, -9, -1, 1, 4, 7, 9, 12])
    a, b, deviations = numpy.ix_(sizes, sizes, [-6, -2.5, -0.1, 0, 0.7, 2.9, 4])
    limit, mean = abs(a + deviations * numpy.sqrt(a)), a / (a + b)
    share = (mean + deviations * numpy.sqrt(mean * (1 - mean) / (a + b + 1))).clip(0, 1)
    small = sizes[:6]
    for name, *hosts in [
        ("gammainc", a, b),
        ("gammaincc", a, b),
        ("gammaincc", a, limit[..., 1:]),  # SciPy's own is 1% off far below a large mean
        ("betainc", a[1:7], b[:, 1:7], share[1:7, 1:7]),
        ("betainc", a[7], b[:, 8], share[7, 8]),
        ("beta", small[:, None], small),
        ("betaln", small[:, None], small),
    ]:
        got = getattr(clarray.special, name)(*(clarray.asarray(x) for x in hosts))
        expected = getattr(scipy_special, name)(*hosts)
        numpy.testing.assert_allclose(got, expected, rtol=1e-9, atol=1e-305, err_msg=name)


def test_scipys_ufuncs_run_on_the_device_and_fuse(fused):
    host = sample((5, 7)).T
    x = to_device(host)

    def body(x):
        return scipy_special.xlogy(scipy_special.expit(x), 2 + scipy_special.erf(x)) * x

    with clarray.profile() as counts:
        clarray.synchronize(result := body(x))
        assert type(scipy_special.digamma(x)) is clarray.ndarray
    assert (counts.launches, counts.bytes_to_host, counts.fallbacks) == (1, 0, [])
    assert_same(result, body(host), ulps=8)


def test_arguments_of_a_ufunc():
    host = sample((3, 4))
    for name in ("expit", "xlogy"):
        assert pickle.loads(pickle.dumps(SPECIAL[name])) is getattr(clarray.special, name)

    def body(special, x):
        special.expit(x[0], out=x[1], where=x[2] > 0)
        with numpy.errstate(all="raise"):
            pole = special.logit(x * 0)
        single = special.expit(x, dtype="f4").astype("f8").round(3)
        return x, pole, single, special.xlogy.outer(x[0], abs(x[1])), special.expit(x.sum())

    assert_same(body(clarray.special, to_device(host)), body(scipy_special, host.copy()), ulps=8)
    assert type(clarray.special.expit(0)) is numpy.float64 and clarray.special.expit(0) == 0.5
    assert_same(clarray.special.expit([0, 0]), numpy.array([0.5, 0.5]))
    for bad in ({"out": clarray.zeros((3, 4), int)}, {"dtype": int}):
        with pytest.raises(TypeError):
            clarray.special.expit(to_device(host), **bad)
    with pytest.raises(TypeError):
        clarray.special.expit(to_device(host + 1j))


def test_complex_arguments_go_to_scipy(monkeypatch):
    host = sample(5, "c16")
    assert_same(scipy_special.erf(to_device(host)), scipy_special.erf(host))
    with pytest.raises(NotImplementedError):
        clarray.special.erf(to_device(host))
    monkeypatch.setattr(settings, "fallback", "ignore")
    assert_same(clarray.special.erf(to_device(host)), scipy_special.erf(host))
    monkeypatch.setitem(sys.modules, "scipy.special", None)
    with pytest.raises(TypeError, match="needs SciPy"):
        clarray.special.erf(to_device(host))
    assert clarray.special.expit(clarray.zeros(1)).tolist() == [0.5]


def same_as_scipy(name, *hosts, **options):
    with numpy.errstate(all="ignore"):
        expected = getattr(scipy_special, name)(*hosts, **options)
    options = {key: to_device(value) for key, value in options.items()}
    assert_same(getattr(clarray.special, name)(*map(to_device, hosts), **options), expected, ulps=8)


@pytest.mark.parametrize("name", ["logsumexp", "softmax", "log_softmax"])
def test_sums_of_exponentials(name):
    host = sample((4, 5, 6)) * 300
    for axis in (None, 0, -1, (0, 2)):
        same_as_scipy(name, host.T, axis=axis)
    inf = numpy.inf
    edges = numpy.array([[-inf, -inf], [inf, 1], [-inf, 1], [numpy.nan, 1], [inf, -inf], [3, 3]])
    same_as_scipy(name, edges, axis=1)
    for other in (sample(9, "f4"), sample(9, "i8"), numpy.array(2.0), [1.0, 2.0]):
        same_as_scipy(name, other)
    with pytest.raises(numpy.exceptions.AxisError):
        getattr(clarray.special, name)(to_device(host), axis=3)


@pytest.mark.needs("float64")
def test_logsumexp_with_weights_and_signs(host_scalars):
    a, b = sample((6, 5)), sample(5, seed=1)
    a[0, 1], b[1] = numpy.inf, 0
    for return_sign in (False, True):
        same_as_scipy("logsumexp", a, axis=1, b=b, return_sign=return_sign, keepdims=True)
        same_as_scipy("logsumexp", [1.0, 1.0], b=[1, -1], return_sign=return_sign)
        same_as_scipy("logsumexp", numpy.ones((0, 3)), axis=0, return_sign=return_sign)
        same_as_scipy("logsumexp", sample((3, 4), "c16"), axis=0, return_sign=return_sign)
    same_as_scipy("logsumexp", sample(4, "f4"), b=2.0)
    same_as_scipy("logsumexp", [0.0, -40.0])  # 4e-18, not 0
    assert type(clarray.special.logsumexp(a[1])) is numpy.float64
