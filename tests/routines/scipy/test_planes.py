"""`signal.convolve2d` and `correlate2d`."""

import numpy
import pytest

from tests.routines.scipy.ndimage.inputs import strided
from tests.routines.scipy.support import agrees, is_scipys
from tests.support import sample

NAMES = ["signal.convolve2d", "signal.correlate2d"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("boundary", ["fill", "wrap", "symm"])
def test_modes_and_boundaries(schedules, name, mode, boundary):
    x, weights = strided((9, 141)), sample((4, 3))
    agrees(name, x, weights, mode, boundary, 1.5, ulps=8)
    agrees(name, weights, x[:, :8], mode, boundary, ulps=8)


@pytest.mark.parametrize("name", NAMES)
def test_dtypes(name):
    agrees(name, sample((9, 35), "u1"), sample((3, 2), "i1"), fillvalue=-7)
    agrees(name, sample((9, 35), "c16"), sample((3, 2), "c16"), fillvalue=2j, ulps=8)
    agrees(name, sample((3, 2), "c16"), sample((9, 35)), "valid", ulps=8)


def test_what_is_left_to_scipy():
    x = sample((4, 5))
    for args in [(x, x.T, "valid"), (x, x[0]), (x, x, "most"), (x > 0, x > 0)]:
        is_scipys(NAMES[0], *args)
    is_scipys(NAMES[0], x, x, fillvalue=1j)
    is_scipys(NAMES[0], x, x, fillvalue=numpy.ones(2))
