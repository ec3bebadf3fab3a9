"""Pyramids against their definition, in plain NumPy."""

from itertools import pairwise

import numpy
import pytest

import clarray
from clarray.image import gaussian_pyramid, laplacian_pyramid, laplacian_reconstruct
from tests.support import assert_same, sample, to_device

FILTER = numpy.outer([1, 4, 6, 4, 1], [1, 4, 6, 4, 1]) / 256
DETAIL = {"u1": "i2", "i2": "i4", "u4": "i8", "f2": "f4", "f4": "f4", "f8": "f8"}


def blurred(padded):
    """Over the first two axes, without their borders of two."""
    windows = numpy.lib.stride_tricks.sliding_window_view(padded, (5, 5), (0, 1))
    return (windows * FILTER).sum((-2, -1))


def rounded(values, dtype):
    return values if dtype.kind == "f" else numpy.floor(values + 0.5)


def padded(image, width, **mode):
    return numpy.pad(image, [(width, width)] * 2 + [(0, 0)] * (image.ndim - 2), **mode)


def halved(image, value):
    mode = {"mode": "edge"} if value is None else {"constant_values": value}
    return rounded(blurred(padded(image, 2, **mode))[::2, ::2], image.dtype).astype(image.dtype)


def enlarged(image, shape):
    wider = padded(image, 1, mode="edge")
    sparse = numpy.zeros((2 * len(wider), 2 * wider.shape[1], *image.shape[2:]))
    sparse[::2, ::2] = wider
    return rounded(4 * blurred(sparse)[: shape[0], : shape[1]], image.dtype)


def full_range(shape, dtype):
    if dtype[0] == "f":
        return sample(shape, dtype)
    limits = numpy.iinfo(dtype)
    return numpy.random.default_rng(0).integers(limits.min, limits.max, shape, dtype, True)


@pytest.mark.parametrize("dtype", DETAIL)
@pytest.mark.parametrize("value", [None, 3])
def test_values_and_the_round_trip(dtype, value):
    border = {} if value is None else {"border": "constant", "border_value": value}
    for shape in [(67, 45, 3), (32, 18), (1, 7), (2, 1, 1)]:
        image = full_range(shape, dtype)
        images = gaussian_pyramid(to_device(image), 4, **border)
        levels, low = laplacian_pyramid(to_device(image), 4, **border)
        assert_same((images[0], low), (image, images[4].to_numpy()))
        hosts = [x.to_numpy() for x in images]
        for level, (fine, coarse) in zip(levels, pairwise(hosts), strict=True):
            detail = (fine - enlarged(coarse, fine.shape)).astype(DETAIL[dtype])
            assert (level.dtype, coarse.dtype) == (detail.dtype, image.dtype)
            for got, expected in [(coarse, halved(fine, value)), (level.to_numpy(), detail)]:
                tolerance = 8 * numpy.finfo(got.dtype).eps if dtype[0] == "f" else 0
                numpy.testing.assert_allclose(got, expected, rtol=0, atol=tolerance, strict=True)
        assert_same(laplacian_reconstruct(levels, low), image, ulps=2)


@pytest.mark.parametrize(
    ("border", "mode"), [("reflect", "symmetric"), ("mirror", "reflect"), ("wrap", "wrap")]
)
def test_the_borders_of_ndimage(border, mode):
    for shape in [(19, 12, 3), (1, 2), (2, 3)]:
        image = full_range(shape, "u1")
        expected = rounded(blurred(padded(image, 2, mode=mode))[::2, ::2], image.dtype)
        assert_same(gaussian_pyramid(to_device(image), 1, border)[1], expected.astype("u1"))


def test_batches_and_views():
    batch = full_range((3, 21, 10, 4), "u1").transpose(0, 2, 1, 3)[1:]
    levels, low = laplacian_pyramid(to_device(batch), 2)
    for k, image in enumerate(batch):
        own_levels, own_low = laplacian_pyramid(image, 2)
        expected = [x.to_numpy() for x in (*own_levels, own_low)]
        assert_same([x[k] for x in (*levels, low)], expected)
        assert_same(laplacian_reconstruct([x[k] for x in levels], low[k]), image)
    assert_same(laplacian_reconstruct(levels, low), batch)
    assert laplacian_reconstruct(*laplacian_pyramid(batch[:, :0], 2)).shape == (2, 0, 21, 4)


def test_changed_levels_saturate():
    image = full_range((9, 9), "u1")
    (level,), low = laplacian_pyramid(image, 1)
    expected = (image + 2 * level.to_numpy()).clip(0, 255).astype("u1")
    assert_same(laplacian_reconstruct([level * 3], low), expected)


@pytest.mark.parametrize("dtype", ["i2", "u4"])
def test_the_most_extreme_levels_saturate(dtype):
    limits, widest = numpy.iinfo(dtype), numpy.iinfo(DETAIL[dtype])
    level = numpy.array([[widest.min, widest.max]], widest.dtype)
    for value in (limits.min, limits.max):
        image = laplacian_reconstruct([level], numpy.full((1, 1), value, dtype))
        assert image.tolist() == [[limits.min, limits.max]]


def test_no_result_is_its_input():
    image = clarray.ones((4, 4))
    results = *gaussian_pyramid(image, 0), laplacian_pyramid(image, 0)[1]
    results += (laplacian_reconstruct([], image),)
    image += 1
    assert_same(results, [numpy.ones((4, 4))] * 3)


def test_errors():
    image = clarray.ones((8, 8), "u1")
    for error, args in [
        (ValueError, (image[0], 1)),
        (ValueError, (image, -1)),
        (ValueError, (image, 1, "edge")),
        (ValueError, (image, 1, "replicate", 5)),
        (ValueError, (image, 1, "constant", 256)),
        (ValueError, (image, 1, "constant", 0.5)),
        (TypeError, (image, 1.0)),
        (TypeError, (image.astype("i8"), 1)),
        (TypeError, (image > 0, 1)),
    ]:
        with pytest.raises(error):
            laplacian_pyramid(*args)
    levels, low = laplacian_pyramid(image, 2)
    with pytest.raises(ValueError, match="shape"):
        laplacian_reconstruct(levels[::-1], low)
    with pytest.raises(TypeError):
        laplacian_reconstruct([level * 0.5 for level in levels], low)
