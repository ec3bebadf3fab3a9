import ctypes

import numpy
import pytest

import clarray
from clarray.lib.stride_tricks import as_strided, sliding_window_view
from tests.support import check, check_raises, sample


@pytest.mark.parametrize(("window", "axis"), [((2, 3), None), (2, 0), ((2, 2), (1, 1))])
def test_sliding_windows_are_views(window, axis):
    def body(np, a):
        windows = np.lib.stride_tricks.sliding_window_view(a[::-1], window, axis)
        a[1] = 0
        return windows, windows.flags.writeable

    check(body, sample((4, 5)))


def test_windows_can_be_writeable():
    a = clarray.zeros(4)
    sliding_window_view(a, 2, writeable=True)[1] = 1
    assert a.tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("shape", "strides"),
    [(None, None), ((2, 2), None), ((3, 4), (8, -8)), ((2, 3), (0, 16)), ((3,), (3,))],
)
def test_as_strided(shape, strides):
    check(lambda np, a: np.lib.stride_tricks.as_strided(a[3:], shape, strides), sample(9, "i8"))


@pytest.mark.parametrize(("shape", "strides"), [((8,), (8,)), ((4,), (-8,)), ((2,), (49,))])
def test_as_strided_refuses_to_leave_the_buffer(shape, strides):
    with pytest.raises(ValueError, match="outside"):
        as_strided(clarray.zeros(9)[2:], shape, strides)


def test_a_host_array_is_viewed_where_it_is():
    host = numpy.zeros(4)
    as_strided(host, (2,), (16,))[:] = 1
    assert host.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("requirements", [None, "F", ["c", "OWNDATA"], "WAE"])
def test_require(requirements):
    def body(np, a):
        sources = a, a.T, a[:, ::2], np.broadcast_to(a, (2, 3))
        results = [np.require(x, None, requirements) for x in sources]
        return [
            (x, x is y, x.flags.fnc, x.flags.writeable)
            for x, y in zip(results, sources, strict=True)
        ]

    check(body, sample((2, 3)).copy())


def test_asarray_chkfinite():
    check(lambda np: np.asarray_chkfinite([1, 2], float))
    check_raises(lambda np: np.asarray_chkfinite([1, np.inf]))


def test_errors():
    check_raises(lambda np: np.require([1], None, "CF"))
    check_raises(lambda np: np.lib.stride_tricks.sliding_window_view(np.ones(2), 3))


def test_host_memory_can_be_written_and_pointed_to():
    a = clarray.arange(3) + 1
    a.data[0] = 7
    address = a.ctypes.data
    a += 1
    assert a.tolist() == list((ctypes.c_int64 * 3).from_address(address)) == [8, 3, 4]
