#!/usr/bin/env python3
"""Time Fourier transforms of several kinds under a baseline and under clarray, in one run.

transforms.py --baseline cupy
transforms.py --baseline numpy     about a sixteenth of the size
"""

import argparse
import os
import sys

from scoreboard import Backend, agree

# The function, the input's dtype, and its shape for a divisor k of 1 or 4.
CASES = {
    "square": ("fft2", "c8", lambda k: (4096 // k, 4096 // k)),
    "square_double": ("fft2", "c16", lambda k: (2048 // k, 2048 // k)),
    "square_decimal": ("fft2", "c8", lambda k: (3000 // k, 3000 // k)),
    "square_real": ("rfft2", "f4", lambda k: (4096 // k, 4096 // k)),
    "cube": ("fftn", "c8", lambda k: (256, 256 // k, 256 // k)),
    "rows": ("fft", "c8", lambda k: (16384 // k**2, 1024)),
    "long": ("fft", "c8", lambda k: (2**24 // k**2,)),
    "long_real": ("rfft", "f8", lambda k: (2**24 // k**2,)),
    "prime": ("fft", "c16", lambda k: (1_000_003 if k == 1 else 62_501,)),
    "short": ("fft", "c16", lambda k: (1000,)),
}


def builder(function, dtype, shape):
    def build(np, rand, k):
        signal = rand(*shape(k), dtype=dtype) - 0.5
        return lambda: getattr(np.fft, function)(signal)

    return build


def main():
    os.environ.setdefault("CLARRAY_PLACEMENT", "device")
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("only", nargs="*", help=f"of {', '.join(CASES)} (default: all)")
    parser.add_argument("--baseline", choices=["numpy", "cupy"], default="numpy")
    options = parser.parse_args()
    backends = Backend(options.baseline), Backend("clarray")
    divisor = 4 if options.baseline == "numpy" else 1
    for name in options.only or CASES:
        base, ours = (x.measure(builder(*CASES[name]), divisor, repeats=7) for x in backends)
        if not agree(ours.result, base.result):
            sys.exit(f"{name}: the result differs")
        print(
            f"{name:16} {options.baseline} {base.describe('')}  clarray {ours.describe('')}"
            f"  {base.warm / ours.warm:6.2f}x",
            flush=True,
        )


if __name__ == "__main__":
    main()
