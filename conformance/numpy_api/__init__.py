"""Runners that hold clarray against the installed NumPy. See docs/numpy-conformance.md."""

import os
import sys

# As under `clarray run`. With fallback forbidden, NumPy cannot pass a check in our place.
# Once clarray has read its settings, as in the tests, these would only leak to child processes.
if "clarray" not in sys.modules:
    os.environ.setdefault("CLARRAY_SCALARS", "host")
    os.environ["CLARRAY_FALLBACK"] = "error"
    os.environ["CLARRAY_PLACEMENT"] = "device"
