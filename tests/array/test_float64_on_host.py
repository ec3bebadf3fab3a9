"""By default, the host does the float64 work of a device that has none."""

import warnings

import numpy
import pytest

import clarray
from clarray._array import precision
from clarray._meta.settings import settings
from tests.abilities import has

if has("float64"):
    pytest.skip("the device has float64", allow_module_level=True)

N = 2**21


@pytest.fixture(autouse=True, params=["auto", "device"])
def by_default(request, monkeypatch):
    monkeypatch.setattr(settings, "narrows_float64", False)
    monkeypatch.setattr(settings, "placement", request.param)
    monkeypatch.setattr(precision, "_warned", set())


@pytest.mark.parametrize(
    "body",
    [
        lambda np, i: np.diff(1.7e9 + np.arange(N)),
        lambda np, i: i / 3,
        lambda np, i: i.astype("f8").cumsum(),
        lambda np, i: (i + 2**40).mean(keepdims=True),
        lambda np, i: np.linspace(0, 1, N) * np.ones(N, "f4"),
        lambda np, i: np.where(i > 5, 0.1, i),
        lambda np, i: np.fft.rfft(i),
        lambda np, i: (i * 1).view("f8") * 2.0**1000,
        lambda np, i: np.random.default_rng(0).random(N),
        lambda np, i: np.add(i, 0.5, out=np.zeros(N)),
    ],
)
def test_results_are_numpys_exactly(body):
    host = numpy.arange(N)
    got, expected = body(clarray, clarray.asarray(host)), body(numpy, host)
    assert type(got) is clarray.ndarray and got.dtype == expected.dtype
    assert numpy.array_equal(got.to_numpy(), expected)


def test_other_work_stays_on_the_device_and_the_trade_is_named_once():
    x = clarray.asarray(numpy.ones(N, "f4"))
    with warnings.catch_warnings(record=True, action="always") as caught:
        with clarray.profile() as counters:
            clarray.synchronize(x * 2 + 1, x.astype(int) + 1)
        assert counters.launches and not counters.bytes_to_host and not caught
        for _ in range(2):
            x.astype(float) + 1
    assert ["CLARRAY_FLOAT64=narrow" in str(x.message) for x in caught] == [True]
