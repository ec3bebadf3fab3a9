"""Binary morphology, labels, measurements of regions, and the distance transform."""

import numpy
import pytest

import clarray
from tests.routines.scipy.ndimage.inputs import SHAPES, mask, strided
from tests.routines.scipy.support import agrees, is_scipys, on_device, scipy
from tests.support import assert_same, sample, to_device

BINARY = ["binary_erosion", "binary_dilation", "binary_opening", "binary_closing"]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", BINARY)
def test_binary_morphology(schedules, name, shape):
    x, uneven = (
        mask(shape, 0.85 if name in BINARY[::2] else 0.15),
        ~mask((2, 3, 2)[: len(shape)], 0.3),
    )
    agrees(f"ndimage.{name}", x[::-1])
    agrees(f"ndimage.{name}", x, uneven, 2, origin=-1, border_value=1, brute_force=True)
    agrees(f"ndimage.{name}", x, iterations=3, mask=mask(shape, 0.8, seed=1))
    agrees(f"ndimage.{name}", x, [1, 1, 0], axes=0, output=numpy.zeros(shape, "u1"))


def test_solid_boxes_and_iterating_until_nothing_changes(schedules):
    seeds = mask((37, 141), 0.003)
    agrees("ndimage.binary_dilation", seeds, numpy.ones((8, 9)), origin=(1, -2))
    agrees("ndimage.binary_erosion", ~seeds * 0.5, numpy.ones((8, 9)), border_value=1)
    for name, x in zip(BINARY, (~seeds, seeds), strict=False):
        agrees(f"ndimage.{name}", x, mask((9, 11), 0.7))
    agrees("ndimage.binary_dilation", seeds, iterations=0, mask=mask(seeds.shape, 0.5, seed=1))
    is_scipys("ndimage.binary_dilation", numpy.arange(300) == 0, iterations=0)


def spiral(size):
    """One long, winding component."""
    y, x = numpy.indices((size, size)) - size // 2
    return (numpy.hypot(y, x) + numpy.arctan2(y, x) * 3 / numpy.pi) % 6 < 3


@pytest.mark.parametrize("shape", [*SHAPES, (1, 1), (150, 301), (3, 4, 5, 6)])
def test_labels_have_scipys_numbers(schedules, shape):
    uneven = mask((3,) * len(shape), 0.2)
    for share in (0, 0.3, 0.6, 1):
        for structure in (None, numpy.ones_like(uneven), uneven | numpy.flip(uneven)):
            agrees("ndimage.label", mask(shape, share), structure)


def test_labels_and_holes(schedules):
    agrees("ndimage.label", spiral(301).T)
    agrees("ndimage.label", strided((9, 35), "i2") // 60, output="i8")
    for x in (mask((37, 141), 0.55), mask((7, 9, 35), 0.75), spiral(51)):
        agrees("ndimage.binary_fill_holes", x)
        agrees("ndimage.binary_fill_holes", x, numpy.ones((3,) * x.ndim))
    x, output = mask((9, 35)), clarray.zeros((9, 35), "i4")
    count = on_device(lambda: clarray.scipy.ndimage.label(to_device(x), output=output))
    assert_same((output, count), scipy.ndimage.label(x))


@pytest.mark.parametrize("shape", SHAPES[:3])
def test_measurements(schedules, shape):
    labels, count = scipy.ndimage.label(mask(shape, 0.4))
    values = abs(strided(shape)) + 1
    for index in (numpy.arange(1, count + 1), [3, 0, count + 5, 3], range(2, 4), 2, None):
        for name in ("sum_labels", "mean", "center_of_mass"):
            with numpy.errstate(invalid="ignore"):
                agrees(f"ndimage.{name}", values, labels, index, ulps=64)


def test_measurements_of_integers_and_of_the_whole():
    x = sample((9, 35), "u1")
    agrees("ndimage.sum", x)
    agrees("ndimage.mean", x)
    agrees("ndimage.center_of_mass", x)
    agrees("ndimage.sum_labels", x, x[0] > 50, numpy.array([[1, 0], [0, 2]]))
    agrees("ndimage.sum_labels", x, x > 200, [1])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("share", [0.5, 0.995])
def test_distance_transform(schedules, shape, share):
    x = mask(shape, share)
    x.flat[5] = False
    agrees("ndimage.distance_transform_edt", x, return_indices=True)
    agrees("ndimage.distance_transform_edt", x.T, [0.7, 1.9, 1][: x.ndim], ulps=2)
    agrees("ndimage.distance_transform_edt", x, 0.5, False, True)


def test_distances_into_an_array():
    x, distances = mask((9, 35), 0.9), clarray.zeros((9, 35))
    transform = clarray.scipy.ndimage.distance_transform_edt
    assert on_device(lambda: transform(to_device(x), distances=distances)) is None
    assert_same(distances, scipy.ndimage.distance_transform_edt(x))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("binary_erosion", {"structure": [1, 1]}),
        ("binary_erosion", {"iterations": 1.5}),
        ("binary_dilation", {"mask": numpy.ones(3)}),
        ("label", {"structure": numpy.ones((2, 2))}),
        ("label", {"structure": numpy.tri(3)}),
        ("label", {"output": "i1"}),
        ("mean", {"labels": numpy.ones(7), "index": [1]}),
        ("sum_labels", {"labels": numpy.ones(40), "index": [1]}),
        ("distance_transform_edt", {"return_distances": False}),
        ("distance_transform_edt", {"distances": numpy.zeros((40, 40), "f4")}),
    ],
)
def test_what_is_left_to_scipy(name, options):
    is_scipys(f"ndimage.{name}", numpy.indices((40, 40)).sum(0) % 2 == 0, **options)


def test_a_distance_transform_without_a_zero():
    is_scipys("ndimage.distance_transform_edt", numpy.ones((4, 5), bool))
