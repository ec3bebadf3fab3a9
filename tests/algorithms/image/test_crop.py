"""crop_resize against `scipy.ndimage.map_coordinates`."""

import numpy
import pytest

import clarray
from clarray.image import crop_resize
from tests.support import assert_same, sample, to_device

ndimage = pytest.importorskip("scipy.ndimage")

# Whole, reversed, partly and wholly outside, a point, and an ordinary one.
BOXES = numpy.array(
    [
        [0, 0, 1, 1],
        [1, 1, 0, 0],
        [-0.31, 0.52, 0.73, 1.41],
        [2, 2, 3, 3],
        [1, 1, 1, 1],
        [0.83, 0.11, 0.27, 0.64],
    ],
    "f4",
)
INDEX = numpy.array([0, 2, 1, 0, 1, 2])


def reference(images, size, method, outside):
    def positions(start, end, count, extent):
        start, end = float(start) * (extent - 1), float(end) * (extent - 1)
        return numpy.linspace(start, end, count) if count > 1 else [(start + end) / 2]

    crops = []
    for (y0, x0, y1, x1), image in zip(BOXES, images[INDEX].astype("f8"), strict=True):
        rows = positions(y0, y1, size[0], image.shape[0])
        columns = positions(x0, x1, size[1], image.shape[1])
        grid = numpy.meshgrid(rows, columns, indexing="ij")
        options = {"order": int(method == "bilinear"), "mode": "constant", "cval": outside}
        planes = numpy.moveaxis(image, 2, 0)
        crops.append(numpy.dstack([ndimage.map_coordinates(x, grid, **options) for x in planes]))
    return numpy.array(crops, "f4")


@pytest.mark.parametrize(
    ("dtype", "method"),
    [*[(x, "bilinear") for x in ("u1", "i8", "?", "f2", "f4", "f8")], ("u1", "nearest")],
)
def test_values(dtype, method):
    views = sample((3, 23, 30, 3), dtype), sample((2, 30, 24, 3), dtype).T[:, :0:-1]
    for images in (*views, sample((3, 1, 1, 1), dtype)):
        for size in [(42, 52), (4, 1), (1, 6)]:
            got = crop_resize(to_device(images), BOXES, to_device(INDEX), size, method, -7)
            # A float32 position among 30 pixels is off by up to 30 epsilons.
            assert_same(got, reference(images, size, method, -7), 64 * (method == "bilinear"))


def test_the_whole_box_at_the_same_size_is_the_image():
    images = sample((1, 50, 99, 2), "f4")
    images[0, 3, 4] = numpy.nan, numpy.inf
    got = crop_resize(images, [[0, 0, 1, 1], [1, 0, 0, 1], [numpy.nan] * 4], [0, 0, 0], (50, 99))
    assert_same(got, numpy.stack([images[0], images[0, ::-1], numpy.zeros_like(images[0])]))


def test_no_boxes():
    assert crop_resize(sample((1, 4, 4, 3)), numpy.zeros((0, 4)), [], (2, 5)).shape == (0, 2, 5, 3)


@pytest.mark.parametrize(
    ("error", "change"),
    [
        (IndexError, {"box_index": INDEX + 1}),
        (IndexError, {"box_index": [0, 0, 0, 0, 0, -1]}),
        (TypeError, {"box_index": INDEX * 1.0}),
        (TypeError, {"images": sample((3, 4, 4, 1), "c8")}),
        (TypeError, {"images": [["a"]]}),
        (TypeError, {"size": (2.5, 2)}),
        (ValueError, {"box_index": [0]}),
        (ValueError, {"boxes": BOXES[:, :3]}),
        (ValueError, {"images": sample((3, 4, 4))}),
        (ValueError, {"images": sample((3, 0, 4, 1))}),
        (ValueError, {"size": (0, 2)}),
        (ValueError, {"size": (2, 2**31)}),
        (ValueError, {"method": "cubic"}),
    ],
)
def test_errors(error, change):
    good = {
        "images": clarray.ones((3, 4, 4, 1)),
        "boxes": BOXES,
        "box_index": INDEX,
        "size": (2, 2),
    }
    with pytest.raises(error):
        crop_resize(**good | change)
