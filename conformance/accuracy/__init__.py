"""The worst error of each inexact elementwise function. See docs/accuracy.md."""

import os

# With fallback forbidden, NumPy cannot be measured in our place.
os.environ["CLARRAY_FALLBACK"] = "error"
os.environ["CLARRAY_PLACEMENT"] = "device"
