"""Filters, resampling and regions, on a 4096 x 4096 image or a 256^3 volume."""

import functools

import numpy
import scipy.ndimage


def image(k):
    return 4096 // k, 4096 // k


def volume(k):
    return 256 // k, 256 // k, 256


@functools.cache
def clouds(shape, sigma):
    """Smooth noise from the host, with mean 0 and deviation 1. A quarter of each axis repeats."""
    noise = numpy.random.default_rng(0).random([extent // 4 for extent in shape], "f4")
    smooth = scipy.ndimage.gaussian_filter(noise, sigma, mode="wrap")
    return numpy.tile((smooth - smooth.mean()) / smooth.std(), [4] * len(shape))


def of_noise(name, shape, *args, **options):
    def build(np, sp, rand, k):
        function, x = getattr(sp.ndimage, name), rand(*shape(k), dtype="f4")
        return lambda: function(x, *args, **options)

    return build


def of_picture(name, *args, **options):
    """CuPy has float32 positions for such an image, and so agrees only if it is smooth."""

    def build(np, sp, rand, k):
        function, x = getattr(sp.ndimage, name), np.asarray(clouds(image(k), 16) + 8)
        return lambda: function(x, *args, mode="nearest", **options)

    return build


def of_blobs(name, shape):
    def build(np, sp, rand, k):
        function, mask = getattr(sp.ndimage, name), np.asarray(clouds(shape(k), 3) > 0.5)
        return lambda: function(mask)[0] if name == "label" else function(mask)

    return build


def correlate(np, sp, rand, k):
    function, x, weights = sp.ndimage.correlate, rand(*image(k), dtype="f4"), rand(5, 5, dtype="f4")
    return lambda: function(x, weights)


def convolve2d(np, sp, rand, k):
    function, x, weights = sp.signal.convolve2d, rand(*image(k), dtype="f4"), rand(9, 9, dtype="f4")
    return lambda: function(x, weights, "same")


def warp(np, sp, rand, k):
    function, x = sp.ndimage.map_coordinates, rand(*image(k), dtype="f4")
    places = np.asarray(numpy.indices(x.shape, "f4") + 3 * clouds(image(k), 16))
    return lambda: function(x, places, order=1)


def region_means(np, sp, rand, k):
    labels, count = scipy.ndimage.label(clouds(volume(k), 2) > 1.5)
    function, x = sp.ndimage.mean, rand(*volume(k))
    labels, index = np.asarray(labels), np.arange(1, count + 1)
    return lambda: function(x, labels, index)


def cdist(np, sp, rand, k):
    a, b = rand(8192 // k, 32), rand(8192 // k, 32)
    if np.__name__ == "cupy":
        # Its own cdist needs another library. This is what its users write without that.
        return lambda: np.sqrt((a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T)
    function = sp.spatial.distance.cdist
    return lambda: function(a, b)


CASES = {
    "gaussian_image": of_noise("gaussian_filter", image, 3),
    "gaussian_volume": of_noise("gaussian_filter", volume, 2),
    "uniform_filter": of_noise("uniform_filter", image, 15),
    "sobel": of_noise("sobel", image),
    "correlate_5x5": correlate,
    "convolve2d_9x9": convolve2d,
    "maximum_filter": of_noise("maximum_filter", image, 9),
    "median_image": of_noise("median_filter", image, 5),
    "median_volume": of_noise("median_filter", volume, 3),
    "binary_opening": of_blobs("binary_opening", volume),
    "zoom_cubic": of_picture("zoom", 1.5),
    "rotate_linear": of_picture("rotate", 30, order=1),
    "map_coordinates": warp,
    "label": of_blobs("label", volume),
    "region_means": region_means,
    "distance_transform": of_blobs("distance_transform_edt", image),
    "cdist": cdist,
}
