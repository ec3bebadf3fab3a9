"""Transfers, profiles and the choice of a device."""

import numpy
import pytest

import clarray
from clarray._meta.settings import IS_COMPILED
from clarray._runtime import backend as backend_module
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


@pytest.mark.skipif(not IS_COMPILED, reason="only C can launch without pyopencl")
def test_launches_without_an_event_are_waited_for(monkeypatch, fused):
    backend = backend_of()
    if "cl_khr_icd" not in backend.device._handle.platform.extensions:
        pytest.skip("the driver is not an installable one")
    x = clarray.zeros(5000, "i4")
    x[1:] += 1
    clarray.synchronize()
    watched, enqueue = [], backend_module._enqueue
    monkeypatch.setattr(backend_module, "_enqueue", lambda *a: watched.append(1) or enqueue(*a))
    monkeypatch.setattr(backend, "launches_per_event", 16)
    monkeypatch.setattr(backend._direct, "room", 15)
    for _ in range(3000):
        x[1:] += 1
    assert len(watched) == 3000 // 16 and len(backend._backlog.commands) <= 64
    clarray.synchronize()
    assert not backend._direct.unwatched and x.tolist() == [0] + [3001] * 4999


def test_a_gpu_reads_small_results_through_pinned_memory(monkeypatch):
    backend = backend_of()
    x = clarray.arange(9000, dtype="i4") * 3
    clarray.synchronize(x)
    monkeypatch.setattr(backend, "is_cpu", False)
    first, second = x[5:9].to_numpy(), x[:2].to_numpy()
    assert backend._landing is not None
    assert (first.tolist(), second.tolist()) == ([15, 18, 21, 24], [0, 3])
