"""Finds the cells in a noisy volume with SciPy: denoise, threshold, clean up, label, measure."""

import argparse

import numpy as np
from scipy import ndimage


def scan(size, cells):
    """Bright balls in a dim volume, with noise and dead voxels."""
    rng = np.random.default_rng(1)
    volume = np.zeros((size, size, size), np.float32)
    z, y, x = np.ogrid[-8:9, -8:9, -8:9]
    for a, b, c in rng.integers(0, size - 17, (cells, 3)):
        ball = z**2 + y**2 + x**2 <= rng.uniform(4, 8) ** 2
        volume[a : a + 17, b : b + 17, c : c + 17][ball] = rng.uniform(0.8, 1.2)
    volume += 0.3 * rng.standard_normal(volume.shape, np.float32)
    volume[rng.random(volume.shape, np.float32) < 0.01] = 5
    return volume


def segmented(volume):
    smooth = ndimage.gaussian_filter(ndimage.median_filter(volume, 3), 1)
    solid = ndimage.binary_fill_holes(ndimage.binary_opening(smooth > 0.5, iterations=2))
    return ndimage.label(solid)


def report(volume, labels, count):
    index = np.arange(1, count + 1)
    sizes = ndimage.sum_labels(labels > 0, labels, index)
    brightness = ndimage.mean(volume, labels, index)
    depth = ndimage.distance_transform_edt(labels)
    print(f"{count} regions of {sizes.min():.0f} to {sizes.max():.0f} voxels")
    print(f"mean brightness {brightness.mean():.4f}, largest inscribed radius {depth.max():.4f}")
    largest = index[np.argsort(-sizes, kind="stable")[:3]]
    for number, centre in zip(largest, ndimage.center_of_mass(depth, labels, largest), strict=True):
        print(f"region {number} lies at", ", ".join(f"{place:.2f}" for place in centre))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=256)
    options = parser.parse_args()

    volume = scan(options.size, cells=options.size**3 // 25_000)
    report(volume, *segmented(volume))
