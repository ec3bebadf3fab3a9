import numpy
import pytest

import clarray
from tests.abilities import with_float64
from tests.support import check, check_raises, sample


@pytest.mark.parametrize("length", [-1, 0, 1, with_float64(2), 11, numpy.uint8(12)])
def test_windows(length):
    for name in ("bartlett", "hanning", "hamming", "blackman"):
        check(lambda np, name=name: getattr(np, name)(length), ulps=4)
    check(lambda np: np.kaiser(length, 8.6), ulps=16)


def test_sinc():
    check(lambda np, x: (np.sinc(x), np.sinc(np.arange(3)), np.sinc(x[0] * 0)), sample(9), ulps=4)
    for dtype in ("?", "i1", "f4", "c8"):
        check(
            lambda np, x: np.sinc(x.T), numpy.arange(0, 3, 0.25).reshape(3, 4).astype(dtype), ulps=8
        )
    assert clarray.sinc(clarray.arange(-2, 3)).tolist() == [0, 0, 1, 0, 0]


def test_i0():
    check(lambda np: (np.i0([np.nan, np.inf, 800]), np.i0(0), np.i0(np.arange(3))), ulps=4)
    check_raises(lambda np: np.i0([1j]))
