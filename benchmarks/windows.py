#!/usr/bin/env python3
"""Time convolutions and poolings that are written with sliding windows, beside a baseline.

    windows.py --baseline cupy
    windows.py --baseline numpy einsum max     an eighth of the batch; some of the cases

Both libraries run the same code, on 32 images of 56 x 56 pixels and 64 float32 channels unless a
case makes its own. Times are as in scoreboard.py. Exits 1 if a result differs.
"""

import argparse
import sys

from scoreboard import Backend, agree

BATCH, SIDE, CHANNELS = 32, 56, 64


def windows(np, x, side, axes=(1, 2)):
    return np.lib.stride_tricks.sliding_window_view(x, (side, side), axes)


def layer(function, *weights, channels_first=False):
    def build(np, rand, divisor):
        pixel = (CHANNELS, SIDE, SIDE) if channels_first else (SIDE, SIDE, CHANNELS)
        arrays = [rand(BATCH // divisor, *pixel, dtype="f4")]
        arrays += [rand(*weights, dtype="f4")] if weights else []
        return lambda: function(np, *arrays)

    return build


def one_filter(function):
    def build(np, rand, divisor):
        image, weights = rand(4096 // divisor, 4096, dtype="f4"), rand(5, 5, dtype="f4")
        return lambda: function(np, windows(np, image, 5, (0, 1)), weights)

    return build


def columns_product(np, x, w):
    columns = windows(np, x, 3).transpose(0, 1, 2, 4, 5, 3).reshape(-1, 9 * CHANNELS)
    return columns @ w.reshape(-1, CHANNELS)


def flat_windows_max(np, x):
    tiles = windows(np, x, 2)[:, ::2, ::2]
    return tiles.reshape(*tiles.shape[:4], 4).max(-1)


FILTERS = 3, 3, CHANNELS, CHANNELS
CASES = {
    "einsum": layer(
        lambda np, x, w: np.einsum("nhwcij,ijco->nhwo", windows(np, x, 3), w), *FILTERS
    ),
    "tensordot": layer(
        lambda np, x, w: np.tensordot(windows(np, x, 3), w, ((4, 5, 3), (0, 1, 2))), *FILTERS
    ),
    "channels_first": layer(
        lambda np, x, w: np.einsum("nchwij,ocij->nohw", windows(np, x, 3, (2, 3)), w),
        *FILTERS[::-1],
        channels_first=True,
    ),
    "strided": layer(
        lambda np, x, w: np.einsum("nhwcij,ijco->nhwo", windows(np, x, 3)[:, ::2, ::2], w), *FILTERS
    ),
    "columns": layer(columns_product, *FILTERS),
    "depthwise": layer(lambda np, x, w: (windows(np, x, 3) * w).sum((-2, -1)), CHANNELS, 3, 3),
    "filter_einsum": one_filter(lambda np, tiles, w: np.einsum("hwij,ij->hw", tiles, w)),
    "filter_sum": one_filter(lambda np, tiles, w: (tiles * w).sum((-2, -1))),
    "max": layer(lambda np, x: windows(np, x, 2)[:, ::2, ::2].max((-2, -1))),
    "max_channels_first": layer(
        lambda np, x: windows(np, x, 2, (2, 3))[:, :, ::2, ::2].max((-2, -1)), channels_first=True
    ),
    "reshaped_max": layer(
        lambda np, x: x.reshape(-1, SIDE // 2, 2, SIDE // 2, 2, CHANNELS).max((2, 4))
    ),
    "flat_windows_max": layer(flat_windows_max),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--baseline", choices=["numpy", "cupy"], default="numpy")
    parser.add_argument("--repeats", type=int, default=15)
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    baseline, subject = Backend(options.baseline), Backend("clarray")
    divisor, failed = 8 if baseline.name == "numpy" else 1, False
    for name in options.cases:
        theirs, ours = (
            x.measure(CASES[name], divisor, options.repeats) for x in (baseline, subject)
        )
        agrees = agree(ours.result, theirs.result)
        failed |= not agrees
        print(
            f"{name:19} {baseline.name} {theirs.warm * 1e3:8.3f} ms  clarray {ours.warm * 1e3:8.3f}"
            f" ms {theirs.warm / ours.warm:7.2f}x{'' if agrees else '  DIFFERS'}",
            flush=True,
        )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
