"""Transfers, the kernel cache and profiles."""

import os

import numpy

import clarray
from clarray._codegen.body import Source
from clarray._runtime import cache, staging
from clarray._runtime.compiler import Compiler
from clarray._runtime.devices import backend_of


def test_staged_transfers(monkeypatch):
    backend = backend_of()
    monkeypatch.setattr(backend, "is_cpu", False)
    host = numpy.arange((staging._LANES + 2) * staging.CHUNK // 4 + 1001, dtype="u4")
    assert numpy.array_equal(clarray.asarray(host)[3:].to_numpy(), host[3:])


def test_programs_come_from_the_disk_cache_unless_it_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("CLARRAY_CACHE_DIR", str(tmp_path))
    backend, built = backend_of(), []
    original = Compiler._build_source
    monkeypatch.setattr(Compiler, "_build_source", lambda *a: built.append(1) or original(*a))

    def load():
        compiler = Compiler(backend._context, backend.device._handle)
        assert compiler.program(Source, "k", "kernel void k(global int *x) { *x = 1; }").main
        return len(built)

    assert (load(), load()) == (1, 1)
    (file,) = (path for path in cache.folder().rglob("*") if path.is_file())
    file.write_bytes(file.read_bytes()[:-9])
    assert (load(), load()) == (2, 2)


def test_the_disk_cache_drops_its_oldest_entries(tmp_path, monkeypatch):
    monkeypatch.setenv("CLARRAY_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "_MAX_BYTES", 2000)
    for k in range(1500):
        cache.save(str(k), bytes(68))
        os.utime(cache._path(str(k)), (k, k))
    assert cache.load("0") is None and cache.load("1499") == bytes(68)
    assert len(list((tmp_path / "kernels").iterdir())) < 1000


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
