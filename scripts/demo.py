"""Sets up .venv, then runs a plain NumPy example under NumPy and under clarray."""

import subprocess
import sys
import time

from environment import PYTHON, ROOT, prepare

EXAMPLE = "examples/reaction_diffusion.py"


def timed(label: str, *arguments: str) -> float:
    print(f"\n$ {label}", flush=True)
    start = time.perf_counter()
    if status := subprocess.call([PYTHON, *arguments], cwd=ROOT):
        sys.exit(status)
    return time.perf_counter() - start


if __name__ == "__main__":
    prepare()
    show_device = "import clarray; print('Device:', clarray.zeros(0).device.name)"
    subprocess.run([PYTHON, "-c", show_device], cwd=ROOT, check=True)
    numpy_time = timed(f"python {EXAMPLE}", EXAMPLE)
    clarray_time = timed(f"clarray run {EXAMPLE}", "-m", "clarray", "run", EXAMPLE)
    print(
        f"\nNumPy {numpy_time:.1f} s, clarray {clarray_time:.1f} s "
        f"({numpy_time / clarray_time:.1f}x), start-up and kernel builds included"
    )
