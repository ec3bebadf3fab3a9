"""Transfers, profiles and the choice of a device."""

import numpy

import clarray
from clarray._runtime import staging
from clarray._runtime.devices import backend_of


def test_staged_transfers(monkeypatch):
    backend = backend_of()
    monkeypatch.setattr(backend, "is_cpu", False)
    host = numpy.arange((staging._LANES + 2) * staging.CHUNK // 4 + 1001, dtype="u4")
    assert numpy.array_equal(clarray.asarray(host)[3:].to_numpy(), host[3:])


def test_profile(fused):
    with clarray.profile() as counters:
        array = clarray.asarray(numpy.ones(10))
        (array * array + array).to_numpy()
    assert (counters.launches, counters.bytes_to_device, counters.bytes_to_host) == (1, 80, 80)
    assert "fused_multiply_add" in str(counters)


def test_choosing_a_device():
    device = clarray.devices()[-1]
    with device:
        assert clarray.ones(2).device == device
    assert clarray.ones(2, device=device).device == device
    assert clarray.asarray([1, 2]).to_device(device).tolist() == [1, 2]
