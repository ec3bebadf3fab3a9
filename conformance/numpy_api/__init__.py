"""Runners that hold clarray against the installed NumPy. See docs/numpy-conformance.md."""

import os

# As under `clarray run`. With fallback forbidden, NumPy cannot pass a check in our place.
os.environ.setdefault("CLARRAY_SCALARS", "host")
os.environ["CLARRAY_FALLBACK"] = "error"
