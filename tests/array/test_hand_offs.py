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


def test_a_write_through_the_buffer_lands():
    def body(np, a):
        before = a + 0
        memoryview(a)[2] = 1
        io.BytesIO(b"ab").readinto(a)
        return before, a * 2

    check(body, numpy.zeros(3, "u1"))


WAYS_TO_BORROW = {
    "asarray": numpy.asarray,
    "without a copy": lambda a: numpy.asarray(a, copy=False),
    "__array__": lambda a: a.__array__(),
    "frombuffer": lambda a: numpy.frombuffer(a, a.dtype),
    "interface": lambda a: numpy.asarray(
        types.SimpleNamespace(__array_interface__=a.__array_interface__, owner=a)
    ),
    "buffer=": lambda a: numpy.ndarray(a.shape, a.dtype, a),
    "our buffer=": lambda a: clarray.ndarray(a.shape, a.dtype, a),
    "data": lambda a: numpy.asarray(a.data),
    "dlpack": numpy.from_dlpack,
    "slice of a loan": lambda a: numpy.asarray(a)[::-1][::-1],
    "subclass": lambda a: a.view(Tagged),
    "records": lambda a: a.view([("x", a.dtype)])["x"],
    "masked": numpy.ma.array,
    "matrix": lambda a: numpy.asarray(clarray.asmatrix(a))[0],
    "nditer": lambda a: clarray.nditer(a, op_flags=["readwrite"]).itviews[0],
    "objects": lambda a: clarray.array([a, a[:1]], object)[0],
}


@pytest.mark.parametrize("placement", ["device", "auto"])
@pytest.mark.parametrize("borrow", WAYS_TO_BORROW.values(), ids=WAYS_TO_BORROW)
def test_both_sides_see_each_others_writes(borrow, placement, monkeypatch):
    if borrow is numpy.from_dlpack and not borrow(numpy.ones(1)).flags.writeable:
        pytest.skip("this NumPy imports by DLPack only for reading")
    a = clarray.arange(4) * 2
    monkeypatch.setattr(settings, "placement", placement)
    theirs = borrow(a)
    earlier = a + 1
    theirs[0] = 9
    a[1:] += a[:-1]
    a *= 2
    assert theirs.tolist() == a.tolist() == [18, 22, 12, 20]
    assert earlier.tolist() == [1, 3, 5, 7]


def test_a_loan_ends_with_its_last_holder():
    a = clarray.arange(4) * 2
    tail = numpy.asarray(a)[1:]
    with clarray.profile() as while_lent:
        a += 1
        clarray.synchronize()
    del tail
    with clarray.profile() as afterwards:
        a += 1
        clarray.synchronize()
    assert (while_lent.launches, afterwards.launches) == (0, 1)
    assert a.tolist() == [2, 4, 6, 8]


def test_lent_memory_outlives_its_array():
    theirs = numpy.asarray(clarray.asarray(host := sample(100)))
    overwriters = [numpy.zeros_like(host) for _ in range(20)]
    assert numpy.array_equal(theirs, host)
    assert not any(numpy.shares_memory(theirs, other) for other in overwriters)


def test_views_of_numpys_array_and_other_memory_are_aliases():
    host, memory = numpy.zeros((2, 2), "c8"), bytearray(2)
    clarray.imag(host)[0, 0] = 1
    clarray.reshape(host, 4)[1] = 2
    clarray.transpose(host)[0, 1] = 3
    clarray.asarray(memory)[1] = 4
    clarray.asarray(host)[1, 1] = 5  # the one conversion that copies
    assert (host.tolist(), memory[1]) == ([[1j, 2], [3, 0]], 4)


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


def test_numpys_copy_takes_one_download():
    a = clarray.asarray(sample(100))
    with clarray.profile() as counters:
        assert not numpy.shares_memory(numpy.array(a), numpy.asarray(a))
    assert counters.bytes_to_host == a.nbytes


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


def test_host_arrays_are_instances_only_in_a_script(monkeypatch):
    host = numpy.zeros(2)
    assert not isinstance(host, clarray.ndarray)
    monkeypatch.setattr(settings, "running_script", True)
    assert isinstance(host, clarray.ndarray) and not isinstance([0], clarray.ndarray)
    assert clarray.add(clarray.ones(2), 1, out=host) is host and host.tolist() == [2, 2]


def test_kernels_that_numpy_lacks_take_lent_arrays():
    a = clarray.ones((4, 4), "f4")
    theirs = numpy.asarray(a)
    double = "kernel void double_it(global float *x) { x[get_global_id(0)] *= 2; }"
    clarray.opencl.Kernel(double, "double_it")(16, None, a)
    clarray.opencl.elementwise("x", "x + 1")(a, out=a)
    assert theirs.tolist() == [[3] * 4] * 4
    assert clarray.image.gaussian_pyramid(a, 1)[1].tolist() == [[3] * 2] * 2
    with pytest.raises(BufferError):
        clarray.opencl.to_pyopencl(a)
