"""Device arrays given to code that expects NumPy's."""

import hashlib
import io
import json
import pickle
import types
import zlib

import numpy
import pytest

import clarray
from clarray._meta.settings import settings
from tests.support import DTYPES, check, sample, to_device


class Tagged(clarray.ndarray):
    def __new__(cls, values, tag):
        array = clarray.asarray(values).view(cls)
        array.tag = tag
        return array

    def __getitem__(self, key):
        return clarray.ndarray.__getitem__(self, key)

    def __array_finalize__(self, source):
        clarray.ndarray.__array_finalize__(self, source)
        self.tag = getattr(source, "tag", None)


@pytest.mark.parametrize("dtype", DTYPES)
def test_whatever_takes_bytes_takes_an_array(dtype):
    def body(np, a):
        file, view = io.BytesIO(), memoryview(a)
        file.write(a)
        digests = hashlib.sha256(a).digest(), zlib.crc32(a)
        return file.getvalue(), digests, bytes(a), bytearray(a), view.shape, view.format

    check(body, sample((3, 4), dtype))


def test_the_bytes_of_any_view_are_in_c_order():
    host = sample((3, 4)).T
    assert hashlib.md5(to_device(host)).digest() == hashlib.md5(host.tobytes()).digest()
    assert memoryview(to_device(host)).tolist() == host.tolist()


def test_a_write_through_the_buffer_fails():
    a = clarray.zeros(2, "u1")
    with pytest.raises(TypeError, match="read-only"):
        memoryview(a)[0] = 1
    with pytest.raises(TypeError, match="read-write"):
        io.BytesIO(b"ab").readinto(a)


def test_an_exported_copy_lives_as_long_as_its_user():
    a = clarray.asarray(host := sample(100))
    holder = types.SimpleNamespace(__array_interface__=a.__array_interface__)
    copies = [numpy.frombuffer(a, host.dtype), numpy.asarray(holder), numpy.asarray(a)]
    del holder
    overwriters = [numpy.zeros_like(host) for _ in range(20)]
    for copy in copies:
        assert numpy.array_equal(copy, host) and not copy.flags.writeable
        assert not any(numpy.shares_memory(copy, other) for other in overwriters)
    with pytest.raises((BufferError, SystemError)):
        numpy.ndarray(100, buffer=a)
    with pytest.raises(TypeError, match="cannot be the buffer"):
        clarray.ndarray(100, buffer=a)


def test_pandas_takes_a_mask():
    pandas = pytest.importorskip("pandas")

    def body(np, x):
        frame, mask = pandas.DataFrame({"a": x, "big": x > 1}), x > 0
        frame["positive"] = mask
        chosen = [frame[mask], frame.loc[mask, "a"], frame.iloc[mask], frame.a[mask]]
        chosen += [frame.a.where(mask), frame.big & mask, pandas.Series(mask), frame.index[mask]]
        frame.loc[mask, "a"] = 0
        return [str(item) for item in (*chosen, frame, frame.dtypes, pandas.unique(frame.big))]

    check(body, sample(6))


def test_numpy_takes_one_copy_and_may_refuse_it():
    a = clarray.asarray(sample(100))
    with clarray.profile() as counters:
        assert numpy.array(a).flags.writeable
    assert counters.bytes_to_host == a.nbytes
    with pytest.raises(ValueError, match="without a copy"):
        numpy.asarray(a, copy=False)


@pytest.mark.parametrize(("shape", "dtype"), [((5, 7), "u1"), ((5, 7, 3), "u1"), ((5, 7), "f4")])
def test_pillow(shape, dtype):
    image = pytest.importorskip("PIL.Image")
    for host in sample(shape, dtype), sample(shape, dtype).swapaxes(0, 1):
        check(lambda np, a: np.asarray(image.fromarray(a)), host)


@pytest.mark.needs("float64")
def test_json_takes_host_scalars(host_scalars):
    check(lambda np, a: json.dumps({"mean": a.mean(), "first": a[0]}), numpy.arange(4.0))


def test_a_subclass_is_numpys_and_owns_what_it_was_made_from():
    a = Tagged([1.0, 2.0, 3.0], "metres")
    a[0] = 5
    assert isinstance(a, numpy.ndarray) and isinstance(a, clarray.ndarray)
    assert issubclass(Tagged, clarray.ndarray)
    total = a[:2] + clarray.ones(2)
    assert (type(total), total.tag, total.tolist()) == (Tagged, "metres", [6, 3])
    assert type(clarray.ndarray.__new__(Tagged, (2,))) is Tagged
    assert type(a.view(clarray.ndarray)) is numpy.ndarray
    assert type(clarray.ndarray.copy(clarray.ones(2))) is clarray.ndarray
    assert type(pickle.loads(pickle.dumps(a))) is Tagged


def test_a_host_view_refuses_writes_while_the_device_array_lives():
    a = clarray.ones(3)
    view = a.view(Tagged)
    with pytest.raises(ValueError, match="read-only"):
        view[0] = 2
    del a
    view[0] = 2
    assert view.tolist() == [2, 1, 1]


def test_host_arrays_are_instances_only_in_a_script(monkeypatch):
    host = numpy.zeros(2)
    assert not isinstance(host, clarray.ndarray)
    monkeypatch.setattr(settings, "running_script", True)
    assert isinstance(host, clarray.ndarray) and not isinstance([0], clarray.ndarray)
    assert clarray.add(clarray.ones(2), 1, out=host) is host and host.tolist() == [2, 2]
