"""What crosses between the host and the device, and how it is counted."""

import gc

import numpy
import pandas
import pytest

import clarray
from clarray._array.gateway import call_numpy
from clarray._meta.settings import settings
from tests.support import assert_same, sample


def fallback(name):
    return lambda *args, **kwargs: call_numpy(name, getattr(numpy, name), args, kwargs)


def test_real_numpy_dispatches_to_the_device():
    host = sample((3, 4))
    array = clarray.asarray(host)
    with clarray.profile() as counters:
        results = [
            numpy.sum(array, 0),
            numpy.negative(array),
            host * array,
            numpy.add.reduce(array),
        ]
        results.append(numpy.ones(2, like=array))
    assert counters.bytes_to_host == 0
    assert_same(results, [host.sum(0), -host, host * host, host.sum(0), numpy.ones(2)], ulps=2)


def test_host_inputs_are_copied_at_the_call():
    host = numpy.ones(3)
    result = clarray.zeros(3) + host
    host[:] = 5
    assert result.tolist() == [1, 1, 1]


def test_host_targets_are_written_and_returned():
    host = alias = numpy.ones(3)
    host += clarray.arange(3)
    assert host is alias and host.tolist() == [1, 2, 3]
    assert clarray.sum(clarray.ones((2, 3)), 0, out=host) is host and host.tolist() == [2, 2, 2]


def test_foreign_operands_go_to_numpy():
    array = clarray.arange(3.0)
    masked, series = numpy.ma.array([1.0, 2, 9], mask=[0, 0, 1]), pandas.Series([1, numpy.nan, 3])
    assert clarray.mean(masked) == 1.5 and clarray.mean(series) == 2
    for result in (array + masked, masked + array, clarray.add(array, masked)):
        assert result.tolist() == [1, 3, None]
    for result in (array + series, series + array, clarray.add(array, series)):
        assert type(result) is pandas.Series and result[2] == 5


def test_other_dtypes_stay_on_the_host():
    for result in (clarray.array(["a"]), clarray.zeros(2, "M8[s]"), clarray.ones(2).astype(object)):
        assert type(result) is numpy.ndarray


def test_the_users_memory_stays_on_the_host(tmp_path, monkeypatch):
    memory = bytearray(8)
    clarray.frombuffer(memory, "u1")[0] = 7
    assert memory[0] == 7
    clarray.save(tmp_path / "a.npy", clarray.arange(3))
    mapped = clarray.load(tmp_path / "a.npy", mmap_mode="r+")
    clarray.asarray(mapped)[0] = 9
    assert_same(clarray.load(tmp_path / "a.npy"), numpy.array([9, 1, 2]))
    host = numpy.zeros(4)
    assert type(clarray.asarray(host)) is clarray.ndarray
    monkeypatch.setattr(settings, "running_script", True)
    assert clarray.asarray(host) is host and clarray.reshape(host, (2, 2)).base is host


def test_fallback_modes(monkeypatch):
    array = clarray.arange(3)
    with pytest.raises(NotImplementedError, match="CLARRAY_FALLBACK=error"):
        call_numpy("example", numpy.negative, (array,), {})
    monkeypatch.setattr(settings, "fallback", "warn")
    with clarray.profile() as counters, pytest.warns(UserWarning, match="example") as caught:
        for _ in range(2):
            call_numpy("example", numpy.negative, (array,), {})
    assert [warning.filename for warning in caught] == [__file__]
    assert [entry.function for entry in counters.fallbacks] == ["example"] * 2
    assert counters.fallbacks[0].line.startswith(__file__)
    assert (counters.bytes_to_host, counters.bytes_to_device) == (24, 0)


def test_fallback_writes_back_and_keeps_views(fallback_allowed):
    array = clarray.arange(12).reshape(3, 4)
    earlier = array * 1
    fallback("fill_diagonal")(array[:, 1:], -1)
    left, _ = fallback("hsplit")(array, 2)
    left[2] = 0
    assert array.tolist() == [[0, -1, 2, 3], [4, 5, -1, 7], [0, 0, 10, -1]]
    assert earlier.tolist() == numpy.arange(12).reshape(3, 4).tolist()
    assert fallback("cumsum")(array[0], out=(out := array[1])) is out
    assert array[1].tolist() == [0, -1, 1, 4]


def test_every_public_name_of_numpy_exists():
    assert [name for name in numpy.__all__ if not hasattr(clarray, name)] == []


def test_a_loan_to_numpy_ends_with_its_call(fallback_allowed):
    array = clarray.arange(3)
    gc.disable()
    try:
        fallback("cumsum")(array, out=array)
        assert not array._storage.is_lent()
    finally:
        gc.enable()
