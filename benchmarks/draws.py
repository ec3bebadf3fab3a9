#!/usr/bin/env python3
"""Time random draws under a baseline and under clarray, in one run.

    draws.py --baseline cupy       2^27 draws
    draws.py --baseline numpy      2^23 draws

The numbers differ between libraries, so each result is checked by its mean and deviation. The
baseline's time is the better of its Generator and its legacy function.
"""

import argparse
import math
import os
import sys

from scoreboard import Backend

UNIFORM, NORMAL = (0.5, math.sqrt(1 / 12)), (0, 1)
# The method, its dtype, the seed, and the mean and deviation.
CASES = {
    "uniform": ("random", "f8", None, UNIFORM),
    "uniform_seeded": ("random", "f8", 1, UNIFORM),
    "normal": ("standard_normal", "f8", None, NORMAL),
    "uniform_f32": ("random", "f4", None, UNIFORM),
    "uniform_seeded_f32": ("random", "f4", 1, UNIFORM),
    "normal_f32": ("standard_normal", "f4", None, NORMAL),
}


def measure(backend, draw, count, dtype, moments):
    """The warm time of `draw`, once its values are seen to have the right `moments`."""
    options = {} if dtype == "f8" else {"dtype": backend.np.float32}
    timing = backend.measure(lambda *_: lambda: draw(count, **options), 1, repeats=7)
    values = timing.result[:: max(1, count >> 20) | 1].astype("f8")
    errors = values.mean() - moments[0], values.std() - moments[1]
    if timing.result.shape != (count,) or max(map(abs, errors)) > 6 / math.sqrt(values.size):
        sys.exit(f"{backend.name} drew from the wrong distribution")
    return timing.warm


def main():
    os.environ.setdefault("CLARRAY_PLACEMENT", "device")
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("only", nargs="*", help=f"of {', '.join(CASES)} (default: all)")
    parser.add_argument("--baseline", choices=["numpy", "cupy"], default="numpy")
    options = parser.parse_args()
    baseline, subject = Backend(options.baseline), Backend("clarray")
    count = 2**27 if baseline.name == "cupy" else 2**23
    for name in options.only or CASES:
        method, dtype, seed, moments = CASES[name]
        sources = [baseline.np.random.default_rng(seed)]
        if dtype == "f8" or baseline.name == "cupy":
            sources.append(baseline.np.random)
        base = min(measure(baseline, getattr(x, method), count, dtype, moments) for x in sources)
        draw = getattr(subject.np.random.default_rng(seed), method)
        ours = measure(subject, draw, count, dtype, moments)
        print(
            f"{name:20} {baseline.name} {base * 1e3:8.3f} ms  clarray {ours * 1e3:8.3f} ms"
            f"  {base / ours:6.2f}x",
            flush=True,
        )


if __name__ == "__main__":
    main()
