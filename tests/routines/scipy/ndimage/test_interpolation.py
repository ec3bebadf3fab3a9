import numpy
import pytest

from tests.routines.scipy.ndimage.inputs import MODES, strided
from tests.routines.scipy.support import agrees, is_scipys
from tests.support import sample

ORDERS = [0, 1, 3]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("order", ORDERS)
def test_every_mode_and_order(mode, order):
    options = {"order": order, "mode": mode, "cval": -2.5, "ulps": 8}
    for shape in [(19, 37), (1, 5), (2, 3)]:
        x = strided(shape)
        agrees("ndimage.shift", x, (-21.5, 2.3), **options)
        agrees("ndimage.zoom", x, (2, 0.7), grid_mode=mode not in ("constant", "wrap"), **options)
        agrees("ndimage.rotate", x, 33, **options)
        agrees("ndimage.affine_transform", x, [[4, 0.5], [-3, 7]], -30, (9, 11), **options)
        agrees("ndimage.affine_transform", x, [0.5, -2], (1, 3), prefilter=False, **options)
        if order:  # halves lie on the samples and between them, inside and far outside
            agrees(
                "ndimage.map_coordinates", x, numpy.round(sample((2, 9, 33)) * 40) / 2, **options
            )


@pytest.mark.parametrize("order", [1, 3])
def test_integers_round_and_saturate_as_scipys_do(schedules, order):
    x = (sample((141, 263), "u1") > 50) * numpy.uint8(255)
    for mode in ("mirror", "grid-wrap", "nearest"):
        agrees("ndimage.shift", x, (0.5, 0), order=order, mode=mode)
    agrees("ndimage.zoom", x, 1.5, order=order)


def test_other_dtypes():
    agrees("ndimage.shift", sample(41, "i2"), 0.5, order=1)
    agrees("ndimage.zoom", sample((9, 11), "?"), 2.5, order=0)
    agrees("ndimage.shift", sample((9, 11), "c16"), 1.3, cval=2j, ulps=8)
    agrees("ndimage.shift", sample((9, 11), "f4"), 1.3, numpy.zeros((9, 11)), order=2, ulps=8)


def test_other_ranks(schedules):
    x = strided((5, 19, 7))
    for axes in [(0, 1), (-1, 0), (1, 2)]:
        agrees("ndimage.rotate", x, -70, axes, reshape=axes[0] == 0, ulps=8)
    homogeneous = numpy.eye(4) + numpy.vstack([sample((3, 4)) / 9, numpy.zeros(4)])
    agrees("ndimage.affine_transform", x, homogeneous, order=1, ulps=8)
    agrees("ndimage.affine_transform", x[0], [[0.5], [0.2]], output_shape=(30,), order=1, ulps=8)
    agrees("ndimage.zoom", x, 1)


def test_values_that_are_not_finite():
    x, places = sample((9, 11)), numpy.array([[1, numpy.nan, 2], [2, 1, numpy.nan]])
    for mode in MODES:
        agrees("ndimage.map_coordinates", x, places, order=1, mode=mode, cval=5)
    x[4, 4] = numpy.nan
    agrees("ndimage.shift", x, 1, order=1)
    is_scipys("ndimage.shift", x, 1)


@pytest.mark.parametrize(
    ("name", "args", "options"),
    [
        ("shift", (1,), {"order": 5}),
        ("shift", (1,), {"order": 6}),
        ("shift", ([1, 2, 3],), {}),
        ("shift", (1,), {"mode": "edge"}),
        ("zoom", (2,), {"grid_mode": True}),
        ("zoom", (0,), {}),
        ("rotate", (30, (0, 2)), {}),
        ("map_coordinates", ([[1]],), {}),
        ("map_coordinates", ([1, 2],), {}),
        ("affine_transform", (numpy.ones((3, 3)),), {}),
    ],
)
def test_what_is_left_to_scipy(name, args, options, fallback_allowed):
    is_scipys(f"ndimage.{name}", sample((4, 5)), *args, **options)
