"""Linear filters add in SciPy's order, so they are compared to the bit."""

import numpy
import pytest

import clarray
from tests.routines.scipy.ndimage.inputs import MODES, SHAPES, strided
from tests.routines.scipy.support import agrees, is_scipys, on_device, scipy
from tests.support import assert_same, sample, to_device


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_mode_and_rank(schedules, mode, shape):
    x, edges = strided(shape), {"mode": mode, "cval": -2.5}
    weights = sample((4, 3, 2)[: x.ndim], seed=1)
    for name in ("correlate", "convolve"):
        agrees(f"ndimage.{name}", x, weights, origin=-1, **edges)
        for axis in range(x.ndim):
            agrees(f"ndimage.{name}1d", x, sample(6), axis, origin=2, **edges)
    agrees("ndimage.gaussian_filter", x, 1.5, [0, 1, 2][: x.ndim], **edges)
    agrees("ndimage.uniform_filter", x, [5, 2, 3][: x.ndim], origin=-1, **edges, ulps=32)


def test_integers_are_truncated_after_each_pass(schedules):
    x = sample((37, 141), "u1") + 150
    x[:20, :70] = 255  # where the last bit of the sum decides between 254 and 255
    for sigma in (0.6, 1, 2.3):
        agrees("ndimage.gaussian_filter", x, sigma)
    agrees("ndimage.uniform_filter", x, 7)
    agrees("ndimage.sobel", x)  # which wraps
    agrees("ndimage.correlate", x, [[0.3, -2], [1e-20, 1]], mode="constant", cval=3)


def test_a_constant_that_the_input_cannot_hold():
    agrees(
        "ndimage.correlate1d", sample(40, "u1"), [1, 1, 1], output=float, mode="constant", cval=-0.5
    )


def test_derivatives():
    x, modes = strided((9, 11, 35)), ["wrap", "constant", "mirror"]
    for name in ("sobel", "prewitt"):
        agrees(f"ndimage.{name}", x, 1, mode=modes)
    agrees("ndimage.laplace", x, mode=modes)
    agrees("ndimage.gaussian_laplace", x, [1, 0.5], axes=(2, 0), truncate=2)
    agrees("ndimage.gaussian_gradient_magnitude", x, 0.8, mode=modes, radius=2)
    agrees("ndimage.gaussian_filter1d", x, 1.2, 0, 3, radius=14)


def test_the_sign_of_a_zero_slope(schedules):
    x = -numpy.ones((33, 40))
    ours = on_device(lambda: clarray.scipy.ndimage.sobel(to_device(x)))
    assert_same(clarray.signbit(ours), numpy.signbit(scipy.ndimage.sobel(x)))


def test_axes():
    x = sample((4, 5, 3, 6))
    for name in ("correlate", "convolve"):
        agrees(f"ndimage.{name}", x, sample((2, 4)), origin=(1, -1), axes=(-1, 0))
    agrees("ndimage.gaussian_filter", x, (1, 0), axes=(2, 1))
    agrees("ndimage.gaussian_filter", x, 0)
    agrees("ndimage.uniform_filter1d", x, 4, 1, ulps=8)


def test_long_windows(schedules):
    x = sample((150, 140))
    for sigma in (8, 9, 50):  # which fills a GPU's tile, exceeds it, and exceeds the lines
        agrees("ndimage.gaussian_filter", x, sigma)


def test_complex_input():
    agrees("ndimage.gaussian_filter", sample((9, 35), "c16"), 1, mode="constant", cval=1 - 2j)


def test_output():
    x = sample((9, 35))
    expected = scipy.ndimage.gaussian_filter(x, 1)
    same, wide, host = to_device(x), clarray.zeros((9, 70)), numpy.zeros((9, 35))
    for source, output in [(same, same), (to_device(x), wide[:, ::2]), (to_device(x), host)]:
        assert clarray.scipy.ndimage.gaussian_filter(source, 1, output=output) is output
        numpy.testing.assert_array_equal(clarray.asnumpy(output), expected)
    assert not wide[:, 1::2].any()
    agrees("ndimage.gaussian_filter", x, 1, output=numpy.zeros_like(x))
    agrees("ndimage.correlate1d", x * 20, [1, 2], output="i2")


def test_values_that_are_not_finite(schedules):
    x = sample((33, 40))
    x[3, 5], x[20, 9] = numpy.nan, numpy.inf
    agrees("ndimage.gaussian_filter", x, 1)
    agrees("ndimage.correlate", x, [[0, 1], [1, 0]])
    is_scipys("ndimage.uniform_filter", x, 3)
    is_scipys("ndimage.uniform_filter1d", x[10:], 3)


@pytest.mark.parametrize(
    ("name", "args", "options"),
    [
        ("correlate", ([1, 2],), {}),
        ("correlate", ([[1, 2]],), {"origin": 1}),
        ("correlate", ([[1, 2]],), {"mode": ["wrap", "wrap"]}),
        ("correlate", ([[1j, 2]],), {}),
        ("correlate1d", ([],), {}),
        ("correlate1d", ([1], 2), {}),
        ("gaussian_filter", ([1, 2, 3],), {}),
        ("gaussian_filter", (1,), {"mode": "edge"}),
        ("gaussian_filter", (1,), {"radius": -1}),
        ("gaussian_filter", (1,), {"axes": (0, 0)}),
        ("gaussian_filter", (1,), {"output": numpy.zeros(3)}),
        ("gaussian_filter", (1,), {"output": "f2"}),
        ("uniform_filter1d", (0,), {}),
    ],
)
def test_what_is_left_to_scipy(name, args, options):
    is_scipys(f"ndimage.{name}", sample((4, 5)), *args, **options)
