"""Finds the edges in a noisy picture: grey, blur, Sobel, and a threshold by Otsu's method."""

import argparse

import numpy as np


def test_card(size):
    y, x = np.mgrid[-1 : 1 : size * 1j, -1 : 1 : size * 1j]
    rings = np.sin(14 * np.hypot(x, y)) > 0
    colours = np.stack([200 * rings, 100 * (x + 1), 100 * (y + 1)], axis=-1)
    noise = np.random.default_rng(1).normal(0, 12, colours.shape)
    return np.clip(colours + noise, 0, 255).astype(np.uint8)


def filtered(image, down, across):
    """A separable filter."""
    height, width = image.shape
    padded = np.pad(image, len(down) // 2, mode="reflect")
    rows = sum(weight * padded[i : i + height] for i, weight in enumerate(down))
    return sum(weight * rows[:, i : i + width] for i, weight in enumerate(across))


def otsu(image):
    counts, edges = np.histogram(image, bins=256)
    share = np.cumsum(counts)[:-1] / image.size
    moments = np.cumsum(counts * np.arange(256)) / image.size
    spread = (moments[-1] * share - moments[:-1]) ** 2 / (share * (1 - share))
    return edges[spread.argmax() + 1]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=3000)
    parser.add_argument("--save", metavar="FILE", help="save the edges (needs Pillow)")
    options = parser.parse_args()

    grey = test_card(options.size) @ np.array([0.299, 0.587, 0.114])
    binomial = [1 / 16, 4 / 16, 6 / 16, 4 / 16, 1 / 16]
    smooth = filtered(grey, binomial, binomial)
    slope, band = [-1, 0, 1], [1, 2, 1]
    strength = np.hypot(filtered(smooth, slope, band), filtered(smooth, band, slope))
    threshold = otsu(strength)
    edges = np.where(strength > threshold, 255, 0).astype(np.uint8)
    print(f"threshold {threshold:.4f}, {np.count_nonzero(edges)} of {edges.size} pixels are edges")
    if options.save:
        from PIL import Image

        Image.fromarray(edges).save(options.save)
