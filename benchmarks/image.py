#!/usr/bin/env python3
"""Time clarray.image beside the same operators written for a baseline, in one run.

    image.py --baseline cupy
    image.py --baseline numpy      smaller images

Each operator is written both with array operations and with `ndimage`. The baseline's time is the
better of the two, and every result is compared with clarray's.
"""

import argparse
import functools
import importlib
import sys

import numpy
from scoreboard import Backend

import clarray

LEVELS, CROP, BOXES = 5, 112, 512


def positions(np, boxes, shape):
    """The rows and the columns at which each box is sampled."""
    steps = np.linspace(0, 1, CROP, dtype="f4")
    starts, ends = boxes[:, :2, None], boxes[:, 2:, None]
    along = starts + (ends - starts) * steps
    return along[:, 0] * (shape[1] - 1), along[:, 1] * (shape[2] - 1)


def crop_by_indexing(np, ndimage, images, boxes, index):
    y, x = positions(np, boxes, images.shape)
    y, x, index = y[:, :, None], x[:, None, :], index[:, None, None]
    height, width = images.shape[1:3]
    inside = (y >= 0) & (y <= height - 1) & (x >= 0) & (x <= width - 1)
    top, left = np.floor(y).clip(0, height - 2), np.floor(x).clip(0, width - 2)
    down, across = (y - top)[..., None], (x - left)[..., None]
    top, left = top.astype("i4"), left.astype("i4")
    upper, lower = (
        images[index, row, left] * (1 - across) + images[index, row, left + 1] * across
        for row in (top, top + 1)
    )
    return np.where(inside[..., None], upper + (lower - upper) * down, np.float32(0))


def crop_by_ndimage(np, ndimage, images, boxes, index):
    y, x = positions(np, boxes, images.shape)
    grid = np.stack(
        np.broadcast_arrays(index.astype("f4")[:, None, None], y[..., None], x[:, None])
    )
    planes = [images[..., channel] for channel in range(images.shape[3])]
    return np.stack([ndimage.map_coordinates(x, grid, "f4", order=1) for x in planes], axis=-1)


def halve_by_slices(np, ndimage, image):
    for _ in range(2):
        x = np.concatenate([image[:1], image[:1], image, image[-1:], image[-1:]])
        image = x[:-4:2] + x[4::2] + 4 * (x[1:-3:2] + x[3:-1:2]) + 6 * x[2:-2:2]
        image = image.swapaxes(0, 1)
    return image


def halve_by_ndimage(np, ndimage, image):
    weights = np.asarray([1, 4, 6, 4, 1], "f4")
    image = ndimage.correlate1d(image, weights, 0, mode="nearest")[::2]
    return ndimage.correlate1d(image, weights, 1, mode="nearest")[:, ::2]


def enlarge(np, image, shape):
    for extent in shape[:2]:
        x = np.concatenate([image[:1], image, image[-1:]])
        image = np.empty_like(x, shape=(2 * len(image), *image.shape[1:]))
        image[::2], image[1::2] = x[:-2] + x[2:] + 6 * x[1:-1], 4 * (x[1:-1] + x[2:])
        image = image[:extent].swapaxes(0, 1)
    return image


def round_trip(halve, np, ndimage, image):
    """Gives the finest level as well, since wrong levels could still add up to the image."""
    is_float = image.dtype.kind == "f"

    def scaled(sums, bits):
        return sums * 0.5**bits if is_float else ((sums + (1 << bits - 1)) >> bits).view("i2")

    def unsigned(x):
        return x if is_float else x.view("u2")  # 256 times a uint8 fits

    low, levels = image if is_float else image.astype("i2"), []
    for _ in range(LEVELS):
        fine, low = low, scaled(halve(np, ndimage, unsigned(low)), 8)
        levels.append(fine - scaled(enlarge(np, unsigned(low), fine.shape), 6))
    for level in reversed(levels):
        low = level + scaled(enlarge(np, unsigned(low), level.shape), 6)
    return low.astype(image.dtype, copy=False), levels[0]


def our_round_trip(image):
    levels, low = clarray.image.laplacian_pyramid(image, LEVELS)
    return clarray.image.laplacian_reconstruct(levels, low), levels[0]


def cases(side):
    """For each name: the host inputs, clarray's function, and the baseline's versions."""
    rng = numpy.random.default_rng(0)
    boxes, index = rng.random((BOXES * side // 4096, 4), "f4"), rng.integers(0, 16, BOXES)
    trips = [functools.partial(round_trip, x) for x in (halve_by_slices, halve_by_ndimage)]
    for dtype in ("uint8", "float32"):
        image = rng.integers(0, 256, (side, side, 3), "u1").astype(dtype)
        yield (
            f"crop_resize {dtype}",
            (image.reshape(16, side // 4, side // 4, 3), boxes, index[: len(boxes)]),
            lambda *args: (clarray.image.crop_resize(*args, (CROP, CROP)),),
            [lambda *args, f=f: (f(*args),) for f in (crop_by_indexing, crop_by_ndimage)],
        )
        yield f"pyramid {dtype}", (image,), our_round_trip, trips


def measure(backend, function, hosts):
    """The warm time of `function`, and its results on the host."""
    arrays = [backend.np.asarray(host) for host in hosts]
    timing = backend.measure(lambda *_: lambda: function(*arrays)[0], 1, repeats=7)
    return timing.warm, [backend.to_host(x) for x in function(*arrays)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--baseline", choices=["numpy", "cupy"], default="numpy")
    baseline, subject = Backend(parser.parse_args().baseline), Backend("clarray")
    on_gpu = baseline.name == "cupy"
    ndimage = importlib.import_module("cupyx.scipy.ndimage" if on_gpu else "scipy.ndimage")
    for name, hosts, function, versions in cases(4096 if on_gpu else 1024):
        ours, results = measure(subject, function, hosts)
        times = []
        for version in versions:
            run = functools.partial(version, baseline.np, ndimage)
            time, expected = measure(baseline, run, hosts)
            times.append(time)
            for got, wanted in zip(results, expected, strict=True):
                # Positions are rounded to float32, between pixels that differ by up to 255.
                if got.dtype != wanted.dtype or abs(got.astype("f4") - wanted).max() > 0.2:
                    sys.exit(f"{name}: the results differ")
        print(
            f"{name:20} {baseline.name} arrays {times[0] * 1e3:8.3f} ms, ndimage"
            f" {times[1] * 1e3:8.3f} ms  clarray {ours * 1e3:8.3f} ms  {min(times) / ours:6.2f}x",
            flush=True,
        )


if __name__ == "__main__":
    main()
