"""The cases of scipy_calls.py. A module's `CASES` maps names to `build(np, sp, rand, k)`.

`sp` is the SciPy that goes with `np`, and the rest is as in programs.py. `build` returns the
function to time.
"""
