import numpy
import pytest

import clarray
from tests.support import check, check_raises, sample


@pytest.mark.parametrize("length", [-1, 0, 1, 2, 11, numpy.uint8(12)])
def test_windows(length):
    for name in ("bartlett", "hanning", "hamming", "blackman"):
        check(lambda np, name=name: getattr(np, name)(length), ulps=4)
    check(lambda np: np.kaiser(length, 8.6), ulps=16)


def test_sinc():
    check(lambda np, x: (np.sinc(x), np.sinc(np.arange(3)), np.sinc(x[0] * 0)), sample(9), ulps=4)


@pytest.mark.parametrize(("dtype", "largest"), [("f8", 700), ("f4", 88)])
def test_i0_is_accurate_on_both_sides_of_its_seam(dtype, largest, tier):
    x = numpy.r_[numpy.linspace(-25, 25, 1001), numpy.geomspace(1e-9, largest, 200)].astype(dtype)
    got = clarray.i0(x)
    assert got.dtype == dtype
    numpy.testing.assert_allclose(got, numpy.i0(x.astype("f8")), rtol=8 * numpy.finfo(dtype).eps)


def test_i0_of_other_values():
    check(lambda np: (np.i0([np.nan, np.inf, 800]), np.i0(0), np.i0(np.arange(3))), ulps=4)
    check_raises(lambda np: np.i0([1j]))
