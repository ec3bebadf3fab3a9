"""Choosing the host on purpose."""

import numpy
import pytest

import clarray
from clarray._array.host_choice import host_is_allowed, host_is_free, on_host
from clarray._runtime.devices import backend_of
from tests.support import assert_same, sample, to_device

HOST = sample((6, 6))


@pytest.fixture(params=["mapped", "copied"])
def route(request, monkeypatch):
    monkeypatch.setattr(backend_of(), "is_cpu", request.param == "mapped")
    return request.param


def test_never_chosen_when_fallback_is_an_error():
    assert not host_is_allowed() and not host_is_free(backend_of())


def test_results_come_back_counted_and_without_a_warning(route, recwarn):
    a = to_device(HOST)
    with clarray.profile() as counted:
        result = on_host("linalg.slogdet", numpy.linalg.slogdet, (a + 1)[::-1, ::-1])
    assert [entry.function for entry in counted.fallbacks] == ["linalg.slogdet"]
    assert (counted.bytes_to_host == 0) == (route == "mapped")
    assert not recwarn
    assert float(result.logabsdet) == numpy.linalg.slogdet((HOST + 1)[::-1, ::-1]).logabsdet


def test_out_is_filled(route):
    a, out = to_device(HOST), clarray.empty((6, 6), order="F")
    assert on_host("add", numpy.add, a, a.T, out=out) is out
    assert_same(out, HOST + HOST.T)


def test_an_error_leaves_the_arrays_usable(route):
    a = to_device(numpy.zeros((3, 3)))
    with pytest.raises(numpy.linalg.LinAlgError):
        on_host("linalg.inv", numpy.linalg.inv, a)
    a[0] += 1
    assert float(a.sum()) == 3
